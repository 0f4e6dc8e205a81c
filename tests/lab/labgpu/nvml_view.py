"""The state, as the stand-in NVML reads it."""

from .state import numbers

REASONS = {"gpu_idle": 1, "sw_power_cap": 4, "hw_slowdown": 8, "sw_thermal_slowdown": 0x20}
REASONS.update(hw_thermal_slowdown=0x40, hw_power_brake_slowdown=0x80)
ACTIONS = ("None", "Reset", "Reboot", "Drain P2P", "Drain and Reset", "Recover IMEX Domain")
# The first branch whose NVML has the field for the recovery action.
FIRST_WITH_ACTIONS = 565
GPU_IS_LOST = 15


def serial(gpu):
    return "165%010d" % int(gpu["uuid"][4:12], 16)


def render(version, gpus, fabric_state=0, hangs=False):
    lines = ["driver " + version] if version else []
    lines += ["hang"] * hangs
    for gpu in gpus if version else ():
        values = dict(_values(version, gpu), fabric_state=fabric_state)
        values.update(gpu["nvml"])
        lines += ["gpu"] + ["%s %s" % pair for pair in values.items() if pair[1] is not None]
    return "\n".join(lines) + "\n"


def _values(version, gpu):
    remaps = numbers(gpu["capability"]) >= (8,)
    generation = {"8.0": 3, "16.0": 4, "32.0": 5}[gpu["link_speed"]]
    return {
        "nvmlDeviceGetHandleByIndex_v2": GPU_IS_LOST * (gpu["fault"] == "lost"),
        "bus_id": "0000" + gpu["address"].upper(),
        "pci_id": gpu["device"] << 16 | 0x10DE,
        "name": gpu["name"],
        "uuid": gpu["uuid"],
        "serial": serial(gpu),
        "brand": 14,
        "virtualization": 0,
        "width": gpu["link_width"],
        "max_width": gpu["max_link_width"],
        "generation": generation,
        "max_generation": generation,
        "reasons": sum(REASONS[name] for name in gpu["throttle"]),
        "temperature": gpu["temperature"],
        "utilization": 0,
        "mig": int(gpu["mig"]) if gpu["has_mig"] else None,
        "max_instances": 7,
        "instances": len(gpu["mig_devices"]),
        "remapped": 0 if remaps else None,
        "unrepairable": 0 if remaps else None,
        "links": gpu["nvlinks"],
        "field_3_0": 0,
        "field_4_0": gpu["ecc_errors"],
        "field_5_0": 0,
        "field_6_0": gpu["ecc_errors"],
        "field_94_0": 0,
        **{"field_%d_0" % field: None if remaps else 0 for field in (29, 30, 31)},
        "field_230_0": ACTIONS.index(gpu["recovery_action"]) if numbers(version)[0] >= FIRST_WITH_ACTIONS else None,
    }
