/* Contexts, modules, launches and events. Each new context adds its device's UUID to the file $LABGPU_CUDA_LOG. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"

typedef struct {
    Context *context;
    double at_ms;
    int recorded;
} Event;

enum { JIT_ERROR_LOG = 5, JIT_ERROR_LOG_SIZE = 6, MAX_BLOCK = 1024 };

static Context contexts[MAX_DEVICES], *current;
static int context_count;

int current_context(Context **context)
{
    Device *any;
    TRY(find_device(0, &any));
    *context = current;
    return current ? current->error : INVALID_CONTEXT;
}

void spend(Context *context, double milliseconds)
{
    context->clock_ms += milliseconds * (has_fault(context->device, "slow") ? 3 : 1)
        / (has_fault(context->device, "dull") ? 0.85 : 1);
}

/* For the stand-in NCCL, whose time passes on the same clock. */
double *lab_clock(void) { return &current->clock_ms; }

int cuCtxCreate_v2(Context **context, unsigned flags, int ordinal)
{
    Device *device;
    TRY(find_device(ordinal, &device));
    if (flags > 0xff || context_count == MAX_DEVICES)
        return INVALID_VALUE;
    if (has_fault(device, "busy"))
        return DEVICE_UNAVAILABLE;
    FILE *log = getenv("LABGPU_CUDA_LOG") ? fopen(getenv("LABGPU_CUDA_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", device->uuid);
        fclose(log);
    }
    *context = current = &contexts[context_count++];
    current->device = device;
    return OK;
}

int cuDevicePrimaryCtxRetain(Context **context, int ordinal)
{
    Context *before = current;
    TRY(cuCtxCreate_v2(context, 0, ordinal));
    current = before;
    return OK;
}

static int is_live(const Context *context)
{
    return context >= contexts && context < contexts + context_count && context->device;
}

int cuCtxDestroy_v2(Context *context)
{
    if (!is_live(context))
        return INVALID_CONTEXT;
    context->device = NULL;
    if (context == current)
        current = NULL;
    return OK;
}

int cuCtxGetCurrent(Context **context)
{
    *context = current;
    return OK;
}

int cuCtxSetCurrent(Context *context)
{
    if (context && !is_live(context))
        return INVALID_CONTEXT;
    current = context;
    return OK;
}

int cuCtxEnablePeerAccess(Context *peer, unsigned flags)
{
    Context *context;
    TRY(current_context(&context));
    if (flags || !is_live(peer) || peer->device == context->device)
        return INVALID_VALUE;
    return context->peers[peer - contexts]++ ? PEER_ACCESS_ALREADY_ENABLED : OK;
}

int cuCtxSynchronize(void)
{
    Context *context;
    TRY(current_context(&context));
    if (has_fault(context->device, "hang"))
        sleep(3600);
    return OK;
}

int cuModuleLoadDataEx(Module **module, const char *text, unsigned count, int *options, void **values)
{
    Context *context;
    char *log = NULL;
    size_t log_size = 0;

    TRY(current_context(&context));
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == JIT_ERROR_LOG)
            log = values[i];
        else if (options[i] == JIT_ERROR_LOG_SIZE)
            log_size = (size_t)values[i];
        else
            return INVALID_VALUE;
    }
    *module = calloc(1, sizeof **module);
    /* Like a driver of 2018, whatever its version: the interpreter knows no tensor cores. */
    if (strstr(text, "mma"))
        return UNSUPPORTED_PTX_VERSION;
    TRY(parse_ptx(text, *module, log, log ? log_size : 0));
    if (atoi(library_version) < 450 && (*module)->version > 65)
        return UNSUPPORTED_PTX_VERSION;
    if ((*module)->target > context->device->major * 10 + context->device->minor)
        return INVALID_PTX;
    for (int i = 0; i < (*module)->kernel_count; i++)
        (*module)->kernels[i].context = context;
    return OK;
}

int cuModuleGetFunction(Kernel **kernel, Module *module, const char *name)
{
    Context *context;
    TRY(current_context(&context));
    for (int i = 0; i < module->kernel_count; i++)
        if (!strcmp(module->kernels[i].name, name)) {
            *kernel = &module->kernels[i];
            return OK;
        }
    return NOT_FOUND;
}

/* Grids have one dimension here. As on a GPU, a kernel's fault shows in the next call and not in this one. */
int cuLaunchKernel(Kernel *kernel, unsigned blocks, unsigned grid_y, unsigned grid_z, unsigned threads,
                   unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters, void **extra)
{
    Context *context;
    TRY(current_context(&context));
    if (!kernel || kernel->context != context || stream)
        return INVALID_HANDLE;
    if (!blocks || blocks > INT32_MAX || !threads || threads > MAX_BLOCK || shared > 48 << 10 || extra || !parameters)
        return INVALID_VALUE;
    if (grid_y != 1 || grid_z != 1 || block_y != 1 || block_z != 1)
        return INVALID_VALUE;
    if (has_fault(context->device, "crash"))
        raise(SIGSEGV);
    context->error = run_kernel(kernel, blocks, threads, parameters);
    return OK;
}

int cuEventCreate(Event **event, unsigned flags)
{
    *event = calloc(1, sizeof **event);
    return flags ? INVALID_VALUE : current_context(&(*event)->context);
}

int cuEventRecord(Event *event, void *stream)
{
    Context *context;
    TRY(current_context(&context));
    if (event->context != context || stream)
        return INVALID_HANDLE;
    event->at_ms = context->clock_ms;
    event->recorded = 1;
    return OK;
}

int cuEventElapsedTime(float *milliseconds, Event *start, Event *end)
{
    if (!start->recorded || !end->recorded || start->context != end->context)
        return INVALID_HANDLE;
    *milliseconds = end->at_ms - start->at_ms;
    return OK;
}
