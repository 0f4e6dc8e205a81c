/* A stand-in for libnccl.so.2, written from NCCL's nccl.h and its log. Ranks really meet and sum, over TCP through rank 0.
 * Time passes on the stand-in libcuda's clock, at the slowest rank's modelled rate. It reads /run/labgpu/nccl:
 *
 *   port NAME GBPS    a working port, and the rate at which it really carries data
 *   fault hang|error|wrong|sockets    between nodes only. With sockets it opens no port
 */
#include <arpa/inet.h>
#include <dlfcn.h>
#include <netdb.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS, CUDA_ERROR, SYSTEM_ERROR, INVALID_ARGUMENT = 4, REMOTE_ERROR = 6, UINT32 = 3, SUM = 0, MIN = 3, MAX_RANKS = 64 };
#define WITHIN_A_NODE 100.0
#define OVER_SOCKETS 1.0

typedef struct { char internal[128]; } UniqueId;
typedef struct { uint32_t address; int mixed; double rate; } Greeting;
typedef struct { int rank, ranks, sockets[MAX_RANKS]; Greeting all; } Comm;

static int listener = -1;
static char fault[16];

static void say(const char *format, ...)
{
    char path[512], *pid;
    snprintf(path, sizeof path - 16, "%s", getenv("NCCL_DEBUG_FILE") ? getenv("NCCL_DEBUG_FILE") : "/dev/stdout");
    if ((pid = strstr(path, "%p")))
        sprintf(pid, "%d", getpid());
    FILE *log = getenv("NCCL_DEBUG") ? fopen(path, "a") : NULL;
    va_list arguments;
    va_start(arguments, format);
    if (log)
        fprintf(log, "lab:%d:%d [0] NCCL ", getpid(), getpid()), vfprintf(log, format, arguments), fputc('\n', log), fclose(log);
    va_end(arguments);
}

static uint32_t own_address(void)
{
    char name[64];
    gethostname(name, sizeof name);
    return *(uint32_t *)gethostbyname(name)->h_addr_list[0];
}

/* GB/s through the ports that NCCL_IB_HCA leaves. A ring is as slow as its slowest rail. */
static double port_rate(void)
{
    FILE *file = fopen("/run/labgpu/nccl", "r");
    const char *chosen = getenv("NCCL_IB_HCA");
    char line[128], name[64];
    double gbps, slowest = 1e9, count = 0;
    while (file && fgets(line, sizeof line, file)) {
        sscanf(line, "fault %15s", fault);
        if (sscanf(line, "port %63s %lf", name, &gbps) == 2 && (!chosen || !strcmp(chosen + (*chosen == '='), name)))
            count++, slowest = gbps < slowest ? gbps : slowest;
    }
    return strcmp(fault, "sockets") ? 0.95 * count * slowest / 8 : 0;
}

static int put(int socket, const void *data, size_t size) { return send(socket, data, size, MSG_NOSIGNAL) != (ssize_t)size; }
static int get(int socket, void *data, size_t size) { return recv(socket, data, size, MSG_WAITALL) != (ssize_t)size; }

int ncclGetUniqueId(UniqueId *id)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {own_address()}};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (void *)&address, size) || listen(listener, MAX_RANKS) || getsockname(listener, (void *)&address, &size))
        return SYSTEM_ERROR;
    memset(id, 0, sizeof *id);
    memcpy(id->internal + 8, &address, sizeof address);
    return SUCCESS;
}

int ncclCommInitRank(Comm **made, int ranks, UniqueId id, int rank)
{
    if (rank < 0 || rank >= ranks || ranks > MAX_RANKS || (!rank && listener < 0))
        return INVALID_ARGUMENT;
    double ports = port_rate();
    Comm *comm = *made = calloc(1, sizeof *comm);
    Greeting other;
    *comm = (Comm){rank, ranks, {0}, {own_address(), 0, ports ? ports : OVER_SOCKETS}};
    say("INFO NCCL version 2.28.3+stand-in");
    say("INFO Using network %s", ports ? "IB" : "Socket");
    if (rank) {
        comm->sockets[0] = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(comm->sockets[0], (void *)(id.internal + 8), sizeof(struct sockaddr_in)))
            return SYSTEM_ERROR;
        if (put(comm->sockets[0], &comm->all, sizeof other) || get(comm->sockets[0], &comm->all, sizeof other))
            return REMOTE_ERROR;
    }
    for (int i = 1; !rank && i < ranks; i++) {
        if (get(comm->sockets[i] = accept(listener, NULL, NULL), &other, sizeof other))
            return REMOTE_ERROR;
        comm->all.mixed |= other.address != comm->all.address;
        comm->all.rate = other.rate < comm->all.rate ? other.rate : comm->all.rate;
    }
    for (int i = 1; !rank && i < ranks; i++)
        put(comm->sockets[i], &comm->all, sizeof other);
    if (ranks > 1)
        say("INFO Channel 00/0 : %d[0] -> %d[0] %s", rank, (rank + 1) % ranks,
            !comm->all.mixed ? "via P2P/CUMEM" : ports ? "[send] via NET/IB/0/GDRDMA" : "[send] via NET/Socket/0");
    return SUCCESS;
}

int ncclAllReduce(uint64_t source, uint64_t target, size_t count, int type, int operation, Comm *comm, void *stream)
{
    void *cuda = dlopen("libcuda.so.1", RTLD_NOW);
    int (*download)(void *, uint64_t, size_t) = dlsym(cuda, "cuMemcpyDtoH_v2");
    int (*upload)(uint64_t, void *, size_t) = dlsym(cuda, "cuMemcpyHtoD_v2");
    double *(*clock)(void) = dlsym(cuda, "lab_clock"), started = *clock();
    size_t size = 4 * count;
    uint32_t own[count], other[count];

    if (type != UINT32 || (operation != SUM && operation != MIN) || stream)
        return INVALID_ARGUMENT;
    if (comm->all.mixed && !strcmp(fault, "hang"))
        sleep(3600);
    if (comm->all.mixed && !strcmp(fault, "error"))
        return say("WARN NET/IB: Got completion from peer with status=IBV_WC_RETRY_EXC_ERR(12)"), REMOTE_ERROR;
    if (download(own, source, size))
        return CUDA_ERROR;
    own[count - 1] += comm->all.mixed && !strcmp(fault, "wrong") && operation == SUM;
    if (comm->rank && (put(comm->sockets[0], own, size) || get(comm->sockets[0], own, size)))
        return REMOTE_ERROR;
    for (int i = 1; !comm->rank && i < comm->ranks; i++) {
        if (get(comm->sockets[i], other, size))
            return REMOTE_ERROR;
        for (size_t word = 0; word < count; word++)
            own[word] = operation == SUM ? own[word] + other[word] : other[word] < own[word] ? other[word] : own[word];
    }
    for (int i = 1; !comm->rank && i < comm->ranks; i++)
        put(comm->sockets[i], own, size);
    if (upload(target, own, size))
        return CUDA_ERROR;
    double rate = comm->all.mixed ? comm->all.rate : WITHIN_A_NODE;
    *clock() = started + 1e-9 + 2e-6 * size * (comm->ranks - 1) / comm->ranks / rate;
    return SUCCESS;
}

int ncclCommDestroy(Comm *comm) { return free(comm), SUCCESS; }

const char *ncclGetErrorString(int code)
{
    return code == REMOTE_ERROR ? "remote process exited or there was a network error" : "unhandled system error";
}
