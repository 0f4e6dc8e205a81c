"""What the stand-in nvidia-smi prints."""

import sys
import time

from .nvml_view import FIRST_WITH_ACTIONS, serial
from .state import Exit, fabric_is_up, jobs_on, numbers, working_gpus

# An H100's, for every model.
DEFAULT_CLOCKS = ("2619", "1980")
MIN_POWER = 60
JOB_MEMORY = 512
MAX_CUDA = {
    410: "10.0",
    418: "10.1",
    440: "10.2",
    450: "11.0",
    455: "11.1",
    460: "11.2",
    465: "11.3",
    470: "11.4",
    495: "11.5",
    510: "11.6",
    515: "11.7",
    520: "11.8",
    525: "12.0",
    530: "12.1",
    535: "12.2",
    545: "12.3",
    550: "12.4",
    555: "12.5",
    560: "12.6",
    570: "12.8",
    575: "12.9",
    580: "13.0",
    590: "13.1",
    595: "13.2",
    610: "13.3",
    615: "13.4",
    620: "13.5",
}


def version(state):
    return state["modules"]["nvidia"]["version"]


def max_cuda(state):
    return MAX_CUDA[max(branch for branch in MAX_CUDA if branch <= numbers(version(state))[0])]


def bus_id(gpu):
    return "0000" + gpu["address"].upper()


def banner(state):
    return "| NVIDIA-SMI {0}    Driver Version: {0}    CUDA Version: {1} |".format(version(state), max_cuda(state))


def as_list(state, gpus):
    lines = []
    for gpu in gpus:
        lines.append("GPU {0}: {name} (UUID: {uuid})".format(working_gpus(state).index(gpu), **gpu))
        for index, unit in enumerate(gpu["mig_devices"]):
            lines.append("  MIG {profile:<11} Device {0:2}: (UUID: {uuid})".format(index, **unit))
    return "\n".join(lines)


def as_nvlinks(state, gpus, errors):
    lines = []
    for gpu in (gpu for gpu in gpus if gpu["nvlinks"]):
        lines.append("GPU {0}: {name} (UUID: {uuid})".format(working_gpus(state).index(gpu), **gpu))
        for link, up in enumerate(gpu["nvlinks"]):
            said = [kind + " Errors: 0" for kind in ("Replay", "Recovery", "CRC")] if errors else ["25 GB/s"]
            lines += ["\t Link %d: %s" % (link, text) for text in (said if up == "1" else ["<inactive>"])]
    return "".join(line + "\n" for line in lines)


def as_text(state, gpus):
    """A few of the lines of `nvidia-smi -q`."""
    lines = ["==============NVSMI LOG==============", "Driver Version : " + version(state)]
    for gpu in gpus:
        lines += ["GPU " + bus_id(gpu), "    Serial Number : " + serial(gpu), "    GPU UUID : " + gpu["uuid"]]
    return "\n".join(lines)


def _enabled(flag):
    return "Enabled" if flag else "Disabled"


def fields(state, gpu):
    """One GPU's values under their --query-gpu names."""
    device = "nvidia%d" % gpu["minor"]
    daemon = any(holder["name"] == "nvidia-persiste" and device in holder["devices"] for holder in state["holders"])
    used = JOB_MEMORY * len(jobs_on(state, gpu))
    mig = _enabled(gpu["mig"]) if gpu["has_mig"] else "N/A"
    memory_clock, graphics_clock = gpu["application_clocks"] or DEFAULT_CLOCKS
    return {
        "index": working_gpus(state).index(gpu),
        "count": len(working_gpus(state)),
        "name": gpu["name"],
        "uuid": gpu["uuid"],
        "serial": serial(gpu),
        "pci.bus_id": bus_id(gpu),
        "pci.device_id": "0x%04X10DE" % gpu["device"],
        "compute_cap": gpu["capability"],
        "compute_mode": gpu["compute_mode"],
        "driver_version": version(state),
        "vbios_version": gpu["vbios"],
        "persistence_mode": _enabled(gpu["persistence"] or daemon),
        "memory.total": "%d MiB" % gpu["memory"],
        "memory.used": "%d MiB" % used,
        "memory.free": "%d MiB" % (gpu["memory"] - used),
        "utilization.gpu": "%d %%" % (100 if used else 0),
        "temperature.gpu": gpu["temperature"],
        "power.draw": "50.00 W",
        "power.limit": "%.2f W" % gpu["power_limit"],
        "power.default_limit": "%.2f W" % gpu["max_power"],
        "power.max_limit": "%.2f W" % gpu["max_power"],
        "power.min_limit": "%.2f W" % MIN_POWER,
        "clocks.applications.memory": memory_clock + " MHz",
        "clocks.applications.graphics": graphics_clock + " MHz",
        "clocks.default_applications.memory": DEFAULT_CLOCKS[0] + " MHz",
        "clocks.default_applications.graphics": DEFAULT_CLOCKS[1] + " MHz",
        "mig.mode.current": mig,
        "mig.mode.pending": mig if gpu["mig_pending"] is None else _enabled(gpu["mig_pending"]),
        "ecc.mode.current": _enabled(gpu["ecc"]),
        "ecc.mode.pending": _enabled(gpu["ecc_pending"]),
        "ecc.errors.uncorrected.volatile.total": gpu["ecc_errors"],
        "ecc.errors.corrected.volatile.total": 0,
        "pcie.link.width.current": gpu["link_width"],
        "pcie.link.width.max": gpu["max_link_width"],
    }


def as_csv(state, gpus, options):
    if "--query-gpu" in options:
        names, rows, blank = options["--query-gpu"], [fields(state, gpu) for gpu in gpus], fields(state, gpus[0])
    else:
        names = options["--query-compute-apps"]
        blank = {
            "pid": 0,
            "name": "",
            "process_name": "",
            "used_memory": "%d MiB" % JOB_MEMORY,
            "uuid": "",
            "pci.bus_id": "",
        }
        rows = [
            dict(
                blank,
                pid=job["pid"],
                name=job["name"],
                process_name=job["name"],
                uuid=gpu["uuid"],
                **{"pci.bus_id": bus_id(gpu)},
            )
            for gpu in gpus
            for job in jobs_on(state, gpu)
        ]
    aliases = {"gpu_name": "name", "gpu_uuid": "uuid", "gpu_bus_id": "pci.bus_id", "used_gpu_memory": "used_memory"}
    names = [aliases.get(name.strip(), name.strip()) for name in names.split(",")]
    for name in names:
        if name not in blank or (name == "compute_cap" and numbers(version(state)) < (510,)):
            raise Exit('Field "%s" is not a valid field to query.\n' % name, 2, sys.stdout)

    def unit(value):
        return next((unit for unit in (" MiB", " W", " %", " MHz") if str(value).endswith(unit)), "")

    def cell(value):
        text = "[N/A]" if value == "N/A" else str(value)
        return text[: len(text) - len(unit(value))] if "nounits" in options["--format"] else text

    lines = [[cell(row[name]) for name in names] for row in rows]
    if "noheader" not in options["--format"]:
        lines.insert(0, [name + (" [%s]" % unit(blank[name])[1:] if unit(blank[name]) else "") for name in names])
    return "".join(", ".join(line) + "\n" for line in lines)


def _element(name, value, depth):
    indent = "\t" * depth
    if isinstance(value, list):
        return "".join(_element(name, item, depth) for item in value)
    if isinstance(value, dict):
        value = "\n" + "".join(_element(key, item, depth + 1) for key, item in value.items()) + indent
    return "%s<%s>%s</%s>\n" % (indent, name, value, name.split()[0])


def _fabric(state):
    if not state["nvswitches"]:
        return {"state": "N/A", "status": "N/A"}
    if fabric_is_up(state["fabric_seconds"]):
        return {"state": "Completed", "status": "Success"}
    return {"state": "In Progress", "status": "N/A"}


def _gpu(state, gpu):
    value = fields(state, gpu)
    modern = numbers(version(state)) >= (535,)
    reason = "clocks_event_reason" if modern else "clocks_throttle_reason"
    reasons = "gpu_idle sw_power_cap hw_slowdown hw_thermal_slowdown hw_power_brake_slowdown sw_thermal_slowdown"
    errors = {
        "sram_correctable": 0,
        "sram_uncorrectable": 0,
        "dram_correctable": 0,
        "dram_uncorrectable": gpu["ecc_errors"],
    }
    instances = [
        {"index": index, "gpu_instance_id": unit["id"], "compute_instance_id": 0,
         "fb_memory_usage": {"total": "%d MiB" % unit["memory"], "used": "0 MiB"}}
        for index, unit in enumerate(gpu["mig_devices"])
    ]  # fmt: skip
    jobs = [
        {"gpu_instance_id": "N/A", "compute_instance_id": "N/A", "pid": job["pid"], "type": "C",
         "process_name": job["name"], "used_memory": "%d MiB" % JOB_MEMORY}
        for job in jobs_on(state, gpu)
    ]  # fmt: skip
    return {
        "product_name": gpu["name"],
        "product_architecture": gpu["architecture"],
        "persistence_mode": value["persistence_mode"],
        "mig_mode": {"current_mig": value["mig.mode.current"], "pending_mig": value["mig.mode.pending"]},
        "mig_devices": {"mig_device": instances} if instances else "None",
        "serial": value["serial"],
        "uuid": gpu["uuid"],
        "minor_number": gpu["minor"],
        "vbios_version": gpu["vbios"],
        "gpu_virtualization_mode": {"virtualization_mode": "None"},
        **({"gpu_recovery_action": gpu["recovery_action"]} if numbers(version(state))[0] >= FIRST_WITH_ACTIONS else {}),
        "pci": {
            "pci_device_id": value["pci.device_id"][2:],
            "pci_bus_id": bus_id(gpu),
            "pci_gpu_link_info": {
                "link_widths": {
                    "max_link_width": "%dx" % gpu["max_link_width"],
                    "current_link_width": "%dx" % gpu["link_width"],
                }
            },
        },
        reason + "s": {
            "%s_%s" % (reason, name): "Active" if name in gpu["throttle"] else "Not Active" for name in reasons.split()
        },
        "fb_memory_usage": {key: value["memory." + key] for key in ("total", "used", "free")},
        "compute_mode": gpu["compute_mode"],
        "utilization": {"gpu_util": value["utilization.gpu"]},
        "ecc_mode": {"current_ecc": value["ecc.mode.current"], "pending_ecc": value["ecc.mode.pending"]},
        "ecc_errors": {"volatile": errors, "aggregate": errors},
        "remapped_rows": {"remapped_row_unc": 0, "remapped_row_pending": "No", "remapped_row_failure": "No"},
        "clocks": {"sm_clock": value["clocks.applications.graphics"]},
        "temperature": {"gpu_temp": "%d C" % gpu["temperature"]},
        "gpu_power_readings" if modern else "power_readings": {
            "power_draw": value["power.draw"],
            "current_power_limit" if modern else "power_limit": value["power.limit"],
            "default_power_limit": value["power.default_limit"],
            "min_power_limit": value["power.min_limit"],
            "max_power_limit": value["power.max_limit"],
        },
        "fabric": _fabric(state),
        "processes": {"process_info": jobs},
    }


def as_xml(state, gpus):
    log = {
        "timestamp": time.ctime(),
        "driver_version": version(state),
        "cuda_version": max_cuda(state),
        "attached_gpus": len(working_gpus(state)),
    }
    log.update({'gpu id="%s"' % bus_id(gpu): _gpu(state, gpu) for gpu in gpus})
    head = '<?xml version="1.0" ?>\n<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">\n'
    return head + _element("nvidia_smi_log", log, 0)
