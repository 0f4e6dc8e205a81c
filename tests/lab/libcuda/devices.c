/* cuInit and the device queries. The node's state is read from $LABGPU_CUDA, or else /run/labgpu/cuda:
 *
 *   driver VERSION    the loaded module; without this line there is none
 *   uvm 0|1           whether nvidia-uvm is loaded
 *   init CODE         what cuInit returns, such as 802 while Fabric Manager is down
 *   gpu UUID PCI_ADDRESS MAJOR MINOR MEMORY_MIB FAULT NAME...
 *
 * FAULT is none, wrong (one thread miscalculates), memory (a stuck bit), slow, dull (15% slow), crash, hang, or
 * busy (held in exclusive mode).
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"

static Device listed[MAX_DEVICES], *visible[MAX_DEVICES];
static int listed_count, visible_count;
static pid_t initialised_by;

int has_fault(const Device *device, const char *fault) { return !strcmp(device->fault, fault); }

static int is_mig(const Device *device) { return !strncmp(device->uuid, "MIG-", 4); }

static int read_state(void)
{
    const char *path = getenv("LABGPU_CUDA");
    FILE *file = fopen(path ? path : "/run/labgpu/cuda", "r");
    char line[512], driver[32] = "";
    int uvm = 0, forced = OK;

    listed_count = 0;
    while (file && fgets(line, sizeof line, file) && listed_count < MAX_DEVICES) {
        Device *device = &listed[listed_count];
        sscanf(line, "driver %31s", driver);
        sscanf(line, "uvm %d", &uvm);
        sscanf(line, "init %d", &forced);
        listed_count += 7 == sscanf(line, "gpu %95s %31s %d %d %zu %15s %127[^\n]", device->uuid, device->address,
                                    &device->major, &device->minor, &device->memory_mib, device->fault, device->name);
    }
    if (file)
        fclose(file);
    if (!*driver)
        return NO_DEVICE;
    if (strcmp(driver, library_version))
        return SYSTEM_DRIVER_MISMATCH;
    return uvm ? forced : UNKNOWN;
}

static Device *named(const char *word)
{
    char *end;
    long index = strtol(word, &end, 10);

    if (!*end)
        return index >= 0 && index < listed_count ? &listed[index] : NULL;
    for (int i = 0; i < listed_count; i++)
        if (!strncmp(listed[i].uuid, word, strlen(word)))
            return &listed[i];
    return NULL;
}

/* The list ends at the first name that is no device. A process that can see a MIG instance sees nothing else. */
static void choose_visible(void)
{
    const char *wanted = getenv("CUDA_VISIBLE_DEVICES");
    char *words = strdup(wanted ? wanted : "");

    visible_count = 0;
    for (int i = 0; !wanted && i < listed_count; i++)
        visible[visible_count++] = &listed[i];
    for (char *word = strtok(words, ","); word && named(word) && visible_count < MAX_DEVICES; word = strtok(NULL, ","))
        visible[visible_count++] = named(word);
    free(words);
    for (int i = 0; i < visible_count; i++)
        if (is_mig(visible[i])) {
            visible[0] = visible[i];
            visible_count = 1;
        }
}

int cuInit(unsigned flags)
{
    if (flags)
        return INVALID_VALUE;
    if (initialised_by) /* CUDA does not survive a fork. */
        return initialised_by == getpid() ? OK : NOT_INITIALIZED;
    TRY(read_state());
    choose_visible();
    if (!visible_count)
        return NO_DEVICE;
    initialised_by = getpid();
    return OK;
}

int find_device(int ordinal, Device **device)
{
    if (initialised_by != getpid())
        return NOT_INITIALIZED;
    if (ordinal < 0 || ordinal >= visible_count)
        return INVALID_DEVICE;
    *device = visible[ordinal];
    return OK;
}

int cuDeviceGetCount(int *count)
{
    *count = visible_count;
    return initialised_by == getpid() ? OK : NOT_INITIALIZED;
}

int cuDeviceGet(int *handle, int ordinal)
{
    Device *device;
    *handle = ordinal;
    return find_device(ordinal, &device);
}

int cuDeviceGetName(char *name, int size, int ordinal)
{
    Device *device;
    TRY(find_device(ordinal, &device));
    snprintf(name, size, "%s", device->name);
    return OK;
}

int cuDeviceGetPCIBusId(char *address, int size, int ordinal)
{
    Device *device;
    unsigned domain, bus, slot;
    TRY(find_device(ordinal, &device));
    sscanf(device->address, "%x:%x:%x", &domain, &bus, &slot);
    snprintf(address, size, "%04X:%02X:%02X.0", domain, bus, slot);
    return OK;
}

int instance_uuid(unsigned char *bytes, int ordinal)
{
    Device *device;
    TRY(find_device(ordinal, &device));
    const char *digits = device->uuid + (strncmp(device->uuid, "MIG-GPU-", 8) ? 4 : 8);
    for (int i = 0; i < 16; i++, digits += 2) {
        digits += *digits == '-';
        if (sscanf(digits, "%2hhx", &bytes[i]) != 1)
            return UNKNOWN;
    }
    return OK;
}

/* For a MIG instance this gives the UUID of its GPU, which is not one that a process can select. */
int cuDeviceGetUuid(unsigned char *bytes, int ordinal)
{
    TRY(instance_uuid(bytes, ordinal));
    if (is_mig(visible[ordinal]))
        bytes[15] ^= 0xff;
    return OK;
}

/* One small multiprocessor, so that work which is sized to the GPU suits an interpreter. */
int cuDeviceGetAttribute(int *value, int attribute, int ordinal)
{
    Device *device;
    TRY(find_device(ordinal, &device));
    switch (attribute) {
    case 16: *value = 1; return OK;                                 /* multiprocessors */
    case 18: *value = 0; return OK;                                 /* shares the host's memory */
    case 20: *value = has_fault(device, "busy") ? 3 : 0; return OK; /* compute mode */
    case 39: *value = 64; return OK;                                /* threads on a multiprocessor */
    case 75: *value = device->major; return OK;
    case 76: *value = device->minor; return OK;
    }
    return INVALID_VALUE;
}

int cuDeviceCanAccessPeer(int *can, int ordinal, int peer)
{
    Device *device;
    TRY(find_device(ordinal, &device));
    TRY(find_device(peer, &device));
    *can = ordinal != peer;
    return OK;
}

int cuGetErrorName(int code, const char **name)
{
#define NAMED(error) case error: *name = "CUDA_ERROR_" #error; return OK;
    switch (code) {
    NAMED(INVALID_VALUE) NAMED(OUT_OF_MEMORY) NAMED(NOT_INITIALIZED) NAMED(STUB_LIBRARY) NAMED(DEVICE_UNAVAILABLE)
    NAMED(NO_DEVICE) NAMED(INVALID_DEVICE) NAMED(INVALID_CONTEXT) NAMED(INVALID_PTX) NAMED(UNSUPPORTED_PTX_VERSION)
    NAMED(INVALID_HANDLE) NAMED(NOT_FOUND) NAMED(ILLEGAL_ADDRESS) NAMED(PEER_ACCESS_ALREADY_ENABLED)
    NAMED(MISALIGNED_ADDRESS) NAMED(LAUNCH_FAILED) NAMED(SYSTEM_NOT_READY) NAMED(SYSTEM_DRIVER_MISMATCH) NAMED(UNKNOWN)
    }
    *name = NULL;
    return INVALID_VALUE;
}
