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
        **_settings(gpu),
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


def _settings(gpu):
    from .smi_mig import PROFILES
    from .smi_report import DEFAULT_CLOCKS, MIN_POWER

    clocks = gpu["application_clocks"] or DEFAULT_CLOCKS
    values = {
        "major": numbers(gpu["capability"])[0],
        "persistence": int(gpu["persistence"]),
        "compute_mode": {"Default": 0, "Prohibited": 2, "Exclusive_Process": 3}[gpu["compute_mode"]],
        "power_limit": round(gpu["power_limit"] * 1000),
        "min_power": round(MIN_POWER * 1000),
        "max_power": gpu["max_power"] * 1000,
        "application_clock_2": clocks[0],
        "application_clock_0": clocks[1],
        "ecc": int(gpu["ecc"]),
        "ecc_pending": int(gpu["ecc_pending"]),
        "mig_pending": int(gpu["mig"] if gpu["mig_pending"] is None else gpu["mig_pending"]),
    }
    for number, (name, size, _memory, starts, kind, slices) in PROFILES.items() if gpu["has_mig"] else ():
        values["kind_%d" % kind] = number
        values["profile_" + number] = "%d %d %s %s" % (slices, size, name, "".join(map(str, starts)))
    for unit in gpu["mig_devices"] + gpu["mig_bare"]:
        values["instance_%d" % unit["id"]] = "%s %d %d" % (
            unit["profile_id"],
            unit["start"],
            unit in gpu["mig_devices"],
        )
    return values
