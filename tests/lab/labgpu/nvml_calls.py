"""What the stand-in NVML's setters do, as `labgpu nvml FUNCTION GPU NUMBER...`. The exit status is NVML's code."""

from . import smi_mig
from .smi_report import MIN_POWER
from .state import Change, jobs_on, numbers, working_gpus

INVALID_ARGUMENT, NOT_SUPPORTED, IN_USE, INSUFFICIENT_RESOURCES = 2, 3, 19, 23
COMPUTE_MODES = {0: "Default", 2: "Prohibited", 3: "Exclusive_Process"}


def call(function, index, *values):
    with Change() as state:
        gpu = working_gpus(state)[int(index)]
        # As in some guests: success, and no effect.
        return 0 if function in gpu["ignores"] else _set(state, gpu, function, *map(int, values))


def _set(state, gpu, function, first, second):
    if function == "SetPowerManagementLimit" and not MIN_POWER <= first / 1000 <= gpu["max_power"]:
        return INVALID_ARGUMENT
    if function == "SetGpuLockedClocks" and numbers(gpu["capability"]) < (7,):
        return NOT_SUPPORTED
    simple = {
        "SetPowerManagementLimit": {"power_limit": first / 1000},
        "SetPersistenceMode": {"persistence": bool(first)},
        "SetComputeMode": {"compute_mode": COMPUTE_MODES.get(first)},
        "SetEccMode": {"ecc_pending": bool(first)},
        "SetApplicationsClocks": {"application_clocks": [str(first), str(second)]},
        "SetGpuLockedClocks": {"locked_clocks": [first, second]},
        "ResetGpuLockedClocks": {"locked_clocks": None},
    }
    if function in simple:
        gpu.update(simple[function])
        return 0
    if function == "SetMigMode":
        return smi_mig.switch(state, gpu, bool(first))
    return _divide(state, gpu, function, first, second) if gpu["mig"] else NOT_SUPPORTED


def _divide(state, gpu, function, first, second):
    if function == "CreateGpuInstance":
        return 0 if smi_mig.create(gpu, str(first), [second]) else INSUFFICIENT_RESOURCES
    source, target = {"CreateComputeInstance": ("mig_bare", "mig_devices")}.get(function, ("mig_devices", "mig_bare"))
    if function == "DestroyGpuInstance":
        source, target = "mig_bare", None
    units = [unit for unit in gpu[source] if unit["id"] == first]
    if not units or (function.startswith("Destroy") and jobs_on(state, gpu)):
        return IN_USE
    gpu[source].remove(units[0])
    if target:
        gpu[target].append(units[0])
    return 0
