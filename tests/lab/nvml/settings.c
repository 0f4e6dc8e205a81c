/* The stand-in's settings and MIG, as part of nvml.c. labgpu/nvml_calls.py makes each change. */

static int change(Gpu *gpu, const char *function, unsigned first, unsigned second)
{
    char command[128];
    TRY(ready(gpu, function, NULL));
    if (geteuid())
        return 4;
    snprintf(command, sizeof command, "/usr/bin/labgpu nvml %s %d %u %u", function, (int)(gpu - gpus), first, second);
    int status = system(command);
    nvmlShutdown();
    TRY(nvmlInit_v2());
    return WEXITSTATUS(status);
}

static const char *numbered(const Gpu *gpu, const char *prefix, unsigned index)
{
    char name[48];
    snprintf(name, sizeof name, "%s_%u", prefix, index);
    return value(gpu, name);
}

#define PAIR(function, one, other) \
    int function(Gpu *gpu, unsigned *a, unsigned *b) { TRY(ready(gpu, __func__, one)); *a = number(gpu, one), *b = number(gpu, other); return SUCCESS; }
#define SETTER(name) int nvmlDevice##name(Gpu *gpu, unsigned setting) { return change(gpu, #name, setting, 0); }

NUMBER(nvmlDeviceGetPersistenceMode, int, "persistence")
NUMBER(nvmlDeviceGetComputeMode, int, "compute_mode")
NUMBER(nvmlDeviceGetPowerManagementLimit, unsigned, "power_limit")
PAIR(nvmlDeviceGetPowerManagementLimitConstraints, "min_power", "max_power")
PAIR(nvmlDeviceGetEccMode, "ecc", "ecc_pending")
PAIR(nvmlDeviceGetCudaComputeCapability, "major", "minor")
SETTER(SetPersistenceMode)
SETTER(SetComputeMode)
SETTER(SetPowerManagementLimit)
SETTER(SetEccMode)
int nvmlDeviceSetApplicationsClocks(Gpu *gpu, unsigned memory, unsigned graphics) { return change(gpu, "SetApplicationsClocks", memory, graphics); }
int nvmlDeviceSetGpuLockedClocks(Gpu *gpu, unsigned low, unsigned high) { return change(gpu, "SetGpuLockedClocks", low, high); }
int nvmlDeviceResetGpuLockedClocks(Gpu *gpu) { return change(gpu, "ResetGpuLockedClocks", 0, 0); }

int nvmlDeviceGetApplicationsClock(Gpu *gpu, unsigned kind, unsigned *clock)
{
    const char *text = numbered(gpu, "application_clock", kind);
    return text ? *clock = atoi(text), SUCCESS : NOT_SUPPORTED;
}

int nvmlDeviceGetSupportedMemoryClocks(Gpu *gpu, unsigned *count, unsigned *clocks)
{
    *count = 1, clocks[0] = 1593;
    return ready(gpu, __func__, NULL);
}

int nvmlDeviceGetSupportedGraphicsClocks(Gpu *gpu, unsigned memory, unsigned *count, unsigned *clocks)
{
    if (*count < 81)
        return INSUFFICIENT_SIZE;
    for (*count = 0; *count < 81; ++*count)
        clocks[*count] = 1410 - 15 * *count;
    return memory == 1593 ? ready(gpu, __func__, NULL) : NOT_FOUND;
}

#if BRANCH >= 450
typedef struct { unsigned start, size; } Placement;
typedef struct { unsigned id, p2p, slices, instances, engines[6]; u64 memory; } ProfileInfo;
typedef struct { unsigned version, id, p2p, slices, instances, engines[6]; u64 memory; char name[96]; } ProfileInfoV2;
typedef struct { Gpu *gpu; unsigned id, profile; Placement placement; } InstanceInfo;
typedef struct { unsigned id, slices, instances, multiprocessors, engines[5]; } ComputeProfileInfo;
typedef struct { unsigned slices, size; char name[32], starts[16]; } Profile;

/* A handle is a GPU's index and a GPU instance's id. A compute instance always fills its GPU instance. */
#define HANDLE(gpu, id) ((size_t)((gpu) - gpus + 1) << 8 | (id))
#define GPU_OF(handle) (gpus + ((handle) >> 8) - 1)
#define ID_OF(handle) ((handle) & 255)

static int profile_of(Gpu *gpu, unsigned id, Profile *profile)
{
    const char *text = numbered(gpu, "profile", id);
    return text && sscanf(text, "%u %u %31s %15s", &profile->slices, &profile->size, profile->name, profile->starts) ? SUCCESS : NOT_SUPPORTED;
}

static int instance_of(size_t handle, InstanceInfo *info, Profile *profile, unsigned *computes)
{
    const char *text = numbered(GPU_OF(handle), "instance", ID_OF(handle));
    *info = (InstanceInfo){.gpu = GPU_OF(handle), .id = ID_OF(handle)};
    if (!text || sscanf(text, "%u %u %u", &info->profile, &info->placement.start, computes) != 3)
        return INVALID_ARGUMENT;
    TRY(profile_of(info->gpu, info->profile, profile));
    info->placement.size = profile->size;
    return SUCCESS;
}

int nvmlDeviceSetMigMode(Gpu *gpu, unsigned mode, int *activation)
{
    TRY(ready(gpu, __func__, "mig"));
    *activation = change(gpu, "SetMigMode", mode, 0);
    return number(gpu, "mig_pending") == mode ? SUCCESS : *activation;
}

int nvmlDeviceGetGpuInstanceProfileInfo(Gpu *gpu, unsigned kind, ProfileInfo *info)
{
    Profile profile;
    const char *id = numbered(gpu, "kind", kind);
    if (!id || (number(gpu, "profiles_only_under_mig") && !number(gpu, "mig")))
        return kind < 10 ? NOT_SUPPORTED : INVALID_ARGUMENT;
    TRY(profile_of(gpu, atoi(id), &profile));
    *info = (ProfileInfo){.id = atoi(id), .slices = profile.slices, .instances = strlen(profile.starts)};
    return SUCCESS;
}

#if BRANCH >= 510
int nvmlDeviceGetGpuInstanceProfileInfoV(Gpu *gpu, unsigned kind, ProfileInfoV2 *info)
{
    ProfileInfo old;
    Profile profile;
    if (info->version != VERSION_OF(ProfileInfoV2, 2))
        return ARGUMENT_VERSION_MISMATCH;
    TRY(nvmlDeviceGetGpuInstanceProfileInfo(gpu, kind, &old));
    TRY(profile_of(gpu, old.id, &profile));
    info->id = old.id, info->slices = old.slices, info->instances = old.instances;
    snprintf(info->name, sizeof info->name, "MIG %s", profile.name);
    return SUCCESS;
}
#endif

int nvmlDeviceGetGpuInstancePossiblePlacements_v2(Gpu *gpu, unsigned id, Placement *places, unsigned *count)
{
    Profile profile;
    TRY(profile_of(gpu, id, &profile));
    for (*count = 0; profile.starts[*count]; ++*count)
        places[*count] = (Placement){profile.starts[*count] - '0', profile.size};
    return SUCCESS;
}

int nvmlDeviceGetGpuInstances(Gpu *gpu, unsigned profile_id, size_t *handles, unsigned *count)
{
    InstanceInfo info;
    Profile profile;
    unsigned computes;
    *count = 0;
    for (unsigned id = 1; id <= 8; id++)
        if (!instance_of(HANDLE(gpu, id), &info, &profile, &computes) && info.profile == profile_id)
            handles[(*count)++] = HANDLE(gpu, id);
    return number(gpu, "mig") ? SUCCESS : NOT_SUPPORTED;
}

int nvmlGpuInstanceGetInfo(size_t handle, InstanceInfo *info)
{
    Profile profile;
    unsigned computes;
    return instance_of(handle, info, &profile, &computes);
}

int nvmlGpuInstanceGetComputeInstanceProfileInfo(size_t handle, unsigned kind, unsigned engines, ComputeProfileInfo *found)
{
    InstanceInfo info;
    Profile profile;
    unsigned computes, slices = kind < 4 ? kind + 1 : 7;
    TRY(instance_of(handle, &info, &profile, &computes));
    *found = (ComputeProfileInfo){.id = kind, .slices = slices, .multiprocessors = 14 * slices};
    return kind <= 4 && slices <= profile.slices && !engines ? SUCCESS : NOT_SUPPORTED;
}

static int fills(size_t handle, unsigned kind, unsigned *computes)
{
    InstanceInfo info;
    Profile profile;
    return !instance_of(handle, &info, &profile, computes) && profile.slices == (kind < 4 ? kind + 1 : 7);
}

int nvmlGpuInstanceGetComputeInstances(size_t handle, unsigned kind, size_t *handles, unsigned *count)
{
    if (!fills(handle, kind, count))
        *count = 0;
    handles[0] = handle;
    return SUCCESS;
}

int nvmlDeviceCreateGpuInstanceWithPlacement(Gpu *gpu, unsigned id, const Placement *place, size_t *handle)
{
    Profile profile;
    TRY(profile_of(gpu, id, &profile));
    *handle = HANDLE(gpu, place->start + 1);
    return place->size == profile.size ? change(gpu, "CreateGpuInstance", id, place->start) : INVALID_ARGUMENT;
}

int nvmlGpuInstanceCreateComputeInstance(size_t handle, unsigned kind, size_t *made)
{
    unsigned computes;
    *made = handle;
    return fills(handle, kind, &computes) ? change(GPU_OF(handle), "CreateComputeInstance", ID_OF(handle), 0) : NOT_SUPPORTED;
}

int nvmlComputeInstanceDestroy(size_t handle) { return change(GPU_OF(handle), "DestroyComputeInstance", ID_OF(handle), 0); }
int nvmlGpuInstanceDestroy(size_t handle) { return change(GPU_OF(handle), "DestroyGpuInstance", ID_OF(handle), 0); }
#endif
