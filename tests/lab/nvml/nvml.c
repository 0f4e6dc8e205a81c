/* A stand-in for libnvidia-ml.so.1, written from NVIDIA's nvml.h. It reads $LABGPU_NVML, or else /run/labgpu/nvml:
 *
 *   driver VERSION        the loaded module; without this line there is none
 *   hang                  nvmlInit does not return
 *   gpu                   starts a GPU, whose lines follow
 *   NAME VALUE            a value. A function whose value is missing returns NOT_SUPPORTED
 *   FUNCTION CODE         what that function returns for this GPU; `every` stands for all of them
 *
 * A field is called field_ID_SCOPE. BRANCH leaves out the functions that came with later drivers.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SUCCESS, UNINITIALIZED, INVALID_ARGUMENT, NOT_SUPPORTED, NOT_FOUND = 6, INSUFFICIENT_SIZE, DRIVER_NOT_LOADED = 9,
       LIB_RM_VERSION_MISMATCH = 18, ARGUMENT_VERSION_MISMATCH = 25 };
#define TRY(call) do { int code_ = (call); if (code_) return code_; } while (0)
#define VERSION_OF(type, number) (unsigned)(sizeof(type) | (number) << 24)

typedef unsigned long long u64;
typedef struct { int count; struct { char name[48], value[96]; } lines[256]; } Gpu;
typedef struct { char legacy[16]; unsigned domain, bus, device, id, subsystem; char bus_id[32]; } PciInfo;
typedef struct { unsigned id, scope; long long time, latency; int type, code; union { unsigned u; u64 ull; } value; } FieldValue;
typedef struct { unsigned char uuid[16]; int status; unsigned clique; unsigned char state; } Fabric1;
typedef struct { unsigned version; unsigned char uuid[16]; int status; unsigned clique; unsigned char state; unsigned mask; } Fabric2;
typedef struct { Fabric2 head; unsigned char summary; } Fabric3;
typedef struct { unsigned version; u64 parity, sec_ded, corrected, volatiles[3], buckets[5]; unsigned exceeded; } Sram;
typedef struct { unsigned version, channel, tpc; } Repair;
typedef struct { unsigned year; unsigned short month, day, hour, min, sec; unsigned char status; } Expiry;
typedef struct { int code; unsigned state; char info[128], product[128]; unsigned enabled; Expiry expiry; } Feature;
typedef struct { int supported; unsigned count; Feature features[3]; } Features;

static Gpu gpus[16];
static unsigned gpu_count;
static int initialised;

static const char *value(const Gpu *gpu, const char *name)
{
    for (int i = 0; i < gpu->count; i++)
        if (!strcmp(gpu->lines[i].name, name))
            return gpu->lines[i].value;
    return NULL;
}

static u64 number(const Gpu *gpu, const char *name) { return value(gpu, name) ? strtoull(value(gpu, name), NULL, 0) : 0; }

static int ready(const Gpu *gpu, const char *function, const char *name)
{
    if (!initialised)
        return UNINITIALIZED;
    if (gpu < gpus || gpu >= gpus + gpu_count)
        return INVALID_ARGUMENT;
    TRY(number(gpu, function));
    TRY(number(gpu, "every"));
    return !name || value(gpu, name) ? SUCCESS : NOT_SUPPORTED;
}

int nvmlInit_v2(void)
{
    const char *path = getenv("LABGPU_NVML");
    FILE *file = fopen(path ? path : "/run/labgpu/nvml", "r");
    char line[256], driver[32] = "";

    gpu_count = 0;
    while (file && fgets(line, sizeof line, file)) {
        Gpu *gpu = gpus + gpu_count - 1;
        if (!strcmp(line, "hang\n"))
            sleep(900);
        else if (!strcmp(line, "gpu\n"))
            gpus[gpu_count++].count = 0;
        else if (!gpu_count)
            sscanf(line, "driver %31s", driver);
        else
            gpu->count += 2 == sscanf(line, "%47s %95[^\n]", gpu->lines[gpu->count].name, gpu->lines[gpu->count].value);
    }
    if (file)
        fclose(file);
    if (!*driver)
        return DRIVER_NOT_LOADED;
    if (strcmp(driver, DRIVER))
        return LIB_RM_VERSION_MISMATCH;
    initialised = open(path ? "/dev/null" : "/dev/nvidiactl", O_RDONLY);
    return SUCCESS;
}

int nvmlShutdown(void)
{
    if (!initialised)
        return UNINITIALIZED;
    close(initialised);
    return initialised = SUCCESS;
}

const char *nvmlErrorString(int code)
{
    switch (code) {
    case SUCCESS: return "Success";
    case NOT_SUPPORTED: return "Not Supported";
    case DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case 15: return "GPU is lost";
    case 16: return "GPU requires reset";
    case LIB_RM_VERSION_MISMATCH: return "Driver/library version mismatch";
    case 23: return "Insufficient Resources";
    }
    return "Unknown Error";
}

static int copy(char *buffer, unsigned size, const char *text)
{
    return (unsigned)snprintf(buffer, size, "%s", text) < size ? SUCCESS : INSUFFICIENT_SIZE;
}

int nvmlSystemGetDriverVersion(char *buffer, unsigned size) { return initialised ? copy(buffer, size, DRIVER) : UNINITIALIZED; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = gpu_count; return initialised ? SUCCESS : UNINITIALIZED; }

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Gpu **gpu)
{
    *gpu = gpus + index;
    return index < gpu_count ? (int)number(*gpu, __func__) : INVALID_ARGUMENT;
}

int nvmlDeviceGetPciInfo_v3(Gpu *gpu, PciInfo *info)
{
    info->id = number(gpu, "pci_id");
    return copy(info->bus_id, sizeof info->bus_id, value(gpu, "bus_id"));
}

#define TEXT(function, name) \
    int function(Gpu *gpu, char *buffer, unsigned size) { TRY(ready(gpu, __func__, name)); return copy(buffer, size, value(gpu, name)); }
#define NUMBER(function, type, name) \
    int function(Gpu *gpu, type *result) { TRY(ready(gpu, __func__, name)); *result = number(gpu, name); return SUCCESS; }

TEXT(nvmlDeviceGetName, "name")
TEXT(nvmlDeviceGetUUID, "uuid")
TEXT(nvmlDeviceGetSerial, "serial")
NUMBER(nvmlDeviceGetBrand, int, "brand")
NUMBER(nvmlDeviceGetVirtualizationMode, int, "virtualization")
NUMBER(nvmlDeviceGetCurrPcieLinkWidth, unsigned, "width")
NUMBER(nvmlDeviceGetMaxPcieLinkWidth, unsigned, "max_width")
NUMBER(nvmlDeviceGetCurrPcieLinkGeneration, unsigned, "generation")
NUMBER(nvmlDeviceGetMaxPcieLinkGeneration, unsigned, "max_generation")
NUMBER(nvmlDeviceGetCurrentClocksThrottleReasons, u64, "reasons")

int nvmlDeviceValidateInforom(Gpu *gpu) { return ready(gpu, __func__, NULL); }

int nvmlDeviceGetTemperature(Gpu *gpu, int sensor, unsigned *celsius)
{
    TRY(ready(gpu, __func__, "temperature"));
    *celsius = number(gpu, "temperature");
    return sensor ? INVALID_ARGUMENT : SUCCESS;
}

int nvmlDeviceGetUtilizationRates(Gpu *gpu, unsigned rates[2])
{
    TRY(ready(gpu, __func__, "utilization"));
    rates[0] = number(gpu, "utilization"), rates[1] = 0;
    return SUCCESS;
}

int nvmlDeviceGetFieldValues(Gpu *gpu, int count, FieldValue *fields)
{
    TRY(ready(gpu, __func__, NULL));
    for (FieldValue *field = fields; field < fields + count; field++) {
        char name[48];
        snprintf(name, sizeof name, "field_%u_%u", field->id, field->scope);
        field->code = value(gpu, name) ? SUCCESS : NOT_SUPPORTED;
        /* The rest of the union is left as it falls, so that a reader has to go by the type. */
        field->value.ull = ~0ULL;
        field->type = field->id == 230 || field->id == 165 || field->id == 31 ? 1 : 3;
        if (field->type == 1)
            field->value.u = number(gpu, name);
        else
            field->value.ull = number(gpu, name);
    }
    return SUCCESS;
}

int nvmlDeviceGetNvLinkState(Gpu *gpu, unsigned link, int *active)
{
    TRY(ready(gpu, __func__, "links"));
    *active = value(gpu, "links")[link % 36] == '1';
    return link < strlen(value(gpu, "links")) ? SUCCESS : NOT_SUPPORTED;
}

int nvmlDeviceGetGridLicensableFeatures_v4(Gpu *gpu, Features *found)
{
    TRY(ready(gpu, __func__, NULL));
    *found = (Features){value(gpu, "licensed") != NULL, 2, {{.enabled = 0}, {.state = number(gpu, "licensed"), .enabled = 1}}};
    return SUCCESS;
}

#if BRANCH >= 450
NUMBER(nvmlDeviceGetMaxMigDeviceCount, unsigned, "max_instances")

int nvmlDeviceGetMigMode(Gpu *gpu, unsigned *current, unsigned *pending)
{
    TRY(ready(gpu, __func__, "mig"));
    *current = number(gpu, "mig"), *pending = number(gpu, "mig_pending");
    return SUCCESS;
}

int nvmlDeviceGetMigDeviceHandleByIndex(Gpu *gpu, unsigned index, void **instance)
{
    TRY(ready(gpu, __func__, "mig"));
    *instance = gpu->lines;
    return index < number(gpu, "instances") ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetRemappedRows(Gpu *gpu, unsigned *corrected, unsigned *uncorrected, unsigned *pending, unsigned *failed)
{
    TRY(ready(gpu, __func__, "remapped"));
    *corrected = 0, *uncorrected = number(gpu, "remapped");
    *pending = number(gpu, "remap_pending"), *failed = number(gpu, "remap_failed");
    return number(gpu, "instances") ? NOT_SUPPORTED : SUCCESS;
}
#endif

#if BRANCH >= 525
int nvmlDeviceGetGpuFabricInfo(Gpu *gpu, Fabric1 *info)
{
    TRY(ready(gpu, __func__, NULL));
    *info = (Fabric1){.status = number(gpu, "fabric_status"), .clique = 7, .state = number(gpu, "fabric_state")};
    return SUCCESS;
}
#endif

#if BRANCH >= 535
NUMBER(nvmlDeviceGetCurrentClocksEventReasons, u64, "reasons")
#endif

#if BRANCH >= 550
int nvmlDeviceGetGpuFabricInfoV(Gpu *gpu, Fabric3 *info)
{
    unsigned version = info->head.version;
    TRY(ready(gpu, __func__, NULL));
    if (version == VERSION_OF(Fabric3, 3) && BRANCH >= 580)
        info->summary = number(gpu, "fabric_summary");
    else if (version != VERSION_OF(Fabric2, 2))
        return ARGUMENT_VERSION_MISMATCH;
    info->head = (Fabric2){version, {0}, number(gpu, "fabric_status"), 7, number(gpu, "fabric_state"), number(gpu, "fabric_mask")};
    return SUCCESS;
}

int nvmlDeviceGetSramEccErrorStatus(Gpu *gpu, Sram *status)
{
    TRY(ready(gpu, __func__, "remapped"));
    status->parity = number(gpu, "sram_errors"), status->exceeded = number(gpu, "sram_exceeded");
    return status->version == VERSION_OF(Sram, 1) ? SUCCESS : ARGUMENT_VERSION_MISMATCH;
}
#endif

#if BRANCH >= 580
NUMBER(nvmlDeviceGetUnrepairableMemoryFlag_v1, unsigned, "unrepairable")

int nvmlDeviceGetRepairStatus(Gpu *gpu, Repair *status)
{
    TRY(ready(gpu, __func__, "remapped"));
    status->channel = 0, status->tpc = number(gpu, "tpc_repair_pending");
    return status->version == VERSION_OF(Repair, 1) ? SUCCESS : ARGUMENT_VERSION_MISMATCH;
}
#endif

#include "settings.c"
