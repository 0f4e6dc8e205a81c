# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One run of nvidia-smi, and what its XML and its error messages say."""

import re
from typing import Any, Dict, List, Optional
from xml.etree import ElementTree

from ..core.commands import Result
from ..system import kernel, modules, pci
from ..system.host import COLLECTOR_PATIENCE, Host, once

WSL_SMI = "/usr/lib/wsl/lib/nvidia-smi"
# Where the GPU Operator's driver container shows its files.
OPERATOR_ROOT = "/run/nvidia/driver"
OPERATOR_SMI = OPERATOR_ROOT + "/usr/bin/nvidia-smi"
EXIT_INFOROM_CORRUPT = 14
MAX_MESSAGE = 2000

_NO_VALUE = re.compile(
    r"\[?(N/A|Not Supported|Unknown Error|GPU is lost|GPU requires|Insufficient Perm|Requested func)"
)
_SRAM_UNCORRECTABLE = ("sram_uncorrectable", "sram_uncorrectable_parity", "sram_uncorrectable_secded")
_UNCORRECTABLE = ("dram_uncorrectable", "double_bit/total") + _SRAM_UNCORRECTABLE
_CORRECTABLE = ("dram_correctable", "sram_correctable", "single_bit/total")
_POWER = ("gpu_power_readings", "power_readings")
_FABRIC_SIGNS = {
    "unhealthy": ("summary", "Unhealthy"),
    "limited capacity": ("summary", "Limited.*"),
    "degraded bandwidth": ("bandwidth", "Degraded"),
    "route recovery": ("route_recovery_in_progress", "True"),
    "unhealthy route": ("route_unhealthy", "True"),
    "access timeout": ("access_timeout_recovery", "True"),
    "incorrect configuration": ("incorrect_configuration", "(?!None|False).+"),
}
# nvidia-smi prints process names as they are, so a bare & or a control character can break its XML.
_PROCESS_NAME = re.compile(r"(?<=<process_name>).{0,4096}?(?=</process_name>)")
_NOT_XML_TEXT = re.compile(r"[<>\x00-\x1f\ufffe\uffff]|&(?!(?:amp|lt|gt|quot|apos);)")


@once
def query(host: Host) -> Dict[str, Any]:
    """`state` is the fact nvidia_driver.smi; `report` is the parsed XML, or None."""
    program = _program(host)
    if not _is_harmless(host):
        return _unanswered("not-run" if program else "absent")
    if not program:
        host.could_not_check("nvidia-smi", "It is not installed, so the state of the GPUs is unknown.")
        return _unanswered("absent")
    answer = interpret(host.run(program + ["-q", "-x"], _patience(host)))
    state = answer["state"]
    if state["status"] != "ok":
        reason = (state["output"].splitlines() or ["exit status {0}".format(state["rc"])])[0]
        host.could_not_check("nvidia-smi", "It gave no full report on the GPUs ({0}).".format(reason))
    elif any(gpu["mig_devices"] for gpu in answer["report"]["gpus"]):
        name_mig_devices(answer["report"]["gpus"], host.run(program + ["-L"]).stdout)
    return answer


def run(host: Host, *arguments: str) -> Result:
    """A further question, for a driver that has answered `query`."""
    return host.run(_program(host) + list(arguments), _patience(host))


def _program(host: Host) -> List[str]:
    found = host.which("nvidia-smi") or (WSL_SMI if host.exists(WSL_SMI) else None)
    if not found and host.exists(OPERATOR_SMI):
        return ["chroot", OPERATOR_ROOT, "nvidia-smi"]
    return [found] if found else []


def _patience(host: Host) -> float:
    """Without persistence, nvidia-smi starts one GPU after the other, and each can take several seconds."""
    return min(max(len(pci.gpus(host)) / 2, 1), COLLECTOR_PATIENCE - 1)


def _is_harmless(host: Host) -> bool:
    """nvidia-smi loads the kernel module if it can. Under WSL, or in a sandbox with no PCI bus, it cannot."""
    return modules.is_driver_loaded(host) or kernel.is_wsl(host) or not host.names_in(pci.DEVICES)


def _unanswered(status: str) -> Dict[str, Any]:
    return {"state": {"status": status, "rc": None, "output": "", "lost": []}, "report": None}


def interpret(result: Result) -> Dict[str, Any]:
    report = None if result.timed_out else parse_report(result.stdout)
    around_xml = [line for line in result.output.splitlines() if line.strip() and line[0] not in "< \t"]
    said = "\n".join(around_xml)[:MAX_MESSAGE]
    if result.timed_out:
        status = "hung"
    elif result.rc not in (0, EXIT_INFOROM_CORRUPT):
        status = "failed"
    elif report is None:
        status, said = "garbled", ("its XML is cut short or damaged\n" + said).strip()
    else:
        status = "ok"
    lost = set(lost_gpus(said)) | {gpu["pci_address"] for gpu in (report or {}).get("gpus", ()) if gpu["lost"]}
    damaged = {pci.normal_address(line) for line in around_xml if "infoROM is corrupted" in line}
    for gpu in (report or {}).get("gpus", ()):
        gpu["health"]["inforom_corrupt"] = gpu["pci_address"] in damaged
    return {"state": {"status": status, "rc": result.rc, "output": said, "lost": sorted(lost)}, "report": report}


def lost_gpus(text: str) -> List[str]:
    lines = [line for line in text.splitlines() if "Unable to determine the device handle" in line]
    return sorted({address for address in map(pci.normal_address, lines) if address})


def parse_report(text: str) -> Optional[Dict[str, Any]]:
    """The output of `nvidia-smi -q -x`, in any schema. Messages before and after the XML are ignored."""
    start, end = text.find("<nvidia_smi_log"), text.rfind("</nvidia_smi_log>")
    if start < 0 or end < start:
        return None
    document = _PROCESS_NAME.sub(lambda name: _NOT_XML_TEXT.sub("?", name.group()), text[start:end])
    try:
        root = ElementTree.fromstring(document + "</nvidia_smi_log>")
    except (ElementTree.ParseError, ValueError):
        return None
    return {
        "driver_version": _text(root, "kmd_version", "driver_version", form=r"\d+(\.\d+)+"),
        "max_cuda": _text(root, "cuda_umd_version", "cuda_version", form=r"\d+\.\d+"),
        "gpus": [
            dict(gpu, index=index) for index, gpu in enumerate(map(_gpu, root.findall("gpu"))) if gpu["pci_address"]
        ],
    }


def name_mig_devices(gpus: List[Dict[str, Any]], listing: str) -> None:
    """Add the UUIDs and profiles from `nvidia-smi -L`; the XML has neither."""
    devices: Dict[int, Dict[str, Any]] = {}
    for line in listing.splitlines():
        mig = re.match(r"\s+MIG (\S+)\s+Device\s+(\d+): \(UUID: ([^)]+)\)", line)
        if line.startswith("GPU "):
            owners = [gpu for gpu in gpus if gpu["uuid"] and gpu["uuid"] in line]
            devices = {device["index"]: device for gpu in owners for device in gpu["mig_devices"]}
        elif mig and int(mig.group(2)) in devices:
            devices[int(mig.group(2))].update(profile=mig.group(1), uuid=mig.group(3))


def _gpu(gpu: ElementTree.Element) -> Dict[str, Any]:
    device_first = (_text(gpu, "pci/pci_device_id", form=r"(0x)?[0-9A-Fa-f]{8}") or "").lower()[-8:]
    architecture = _text(gpu, "product_architecture")
    widths = "pci/pci_gpu_link_info/link_widths/"
    return {
        "pci_address": pci.normal_address(gpu.get("id")) or pci.normal_address(_text(gpu, "pci/pci_bus_id")),
        "pci_id": device_first[4:] + ":" + device_first[:4] if device_first else None,
        "name": _text(gpu, "product_name"),
        "brand": _text(gpu, "product_brand"),
        "architecture": architecture.split()[0].lower() if architecture else None,
        "uuid": _text(gpu, "uuid", form=r"GPU-[0-9a-fA-F-]+"),
        "serial": _text(gpu, "serial", form=r"0*[1-9A-Za-z][\w-]{0,40}"),
        "temperature_c": _whole(gpu, "temperature/gpu_temp"),
        "utilization": _whole(gpu, "utilization/gpu_util"),
        "licence": _text(gpu, "vgpu_software_licensed_product/license_status", "grid_licensed_product/license_status"),
        "pcie": _pcie(gpu),
        "minor": _whole(gpu, "minor_number"),
        "vbios": _text(gpu, "vbios_version"),
        "memory_mib": _whole(gpu, "fb_memory_usage/total"),
        "persistence": _flag(gpu, "persistence_mode"),
        "power_limit_w": _number(gpu, "gpu_power_readings/current_power_limit", "power_readings/power_limit"),
        "default_power_limit_w": _number(gpu, *(group + "/default_power_limit" for group in _POWER)),
        "power_w": _number(gpu, *(group + name for group in _POWER for name in ("/average_power_draw", "/power_draw"))),
        "clock_mhz": _whole(gpu, "clocks/sm_clock"),
        "link": {
            "width": _whole(gpu, widths + "current_link_width"),
            "max_width": _whole(gpu, widths + "max_link_width"),
        },
        "mig_enabled": _flag(gpu, "mig_mode/current_mig"),
        "mig_devices": [_mig_device(device) for device in gpu.findall("mig_devices/mig_device")],
        "processes": [_process(process) for process in gpu.findall("processes/process_info")],
        "fabric_state": _text(gpu, "fabric/state"),
        "fabric_status": _text(gpu, "fabric/status"),
        "fabric_health": _fabric_health(gpu),
        "slowdown_seconds": _slowdown_seconds(gpu),
        "virtualization": _text(gpu, "gpu_virtualization_mode/virtualization_mode"),
        "slowdowns": _slowdowns(gpu),
        "lost": _answers_with(gpu, "GPU is lost"),
        "health": _health(gpu),
    }


def _mig_device(device: ElementTree.Element) -> Dict[str, Any]:
    memory = _whole(device, "fb_memory_usage/total")
    return dict(_instance(device), index=_whole(device, "index"), uuid=None, profile=None, memory_mib=memory)


def _process(process: ElementTree.Element) -> Dict[str, Any]:
    name, kind = _text(process, "process_name"), _text(process, "type")
    return dict(_instance(process), pid=_whole(process, "pid"), name=name, type=kind)


def _instance(element: ElementTree.Element) -> Dict[str, Any]:
    return {name: _whole(element, name + "_id") for name in ("gpu_instance", "compute_instance")}


def _slowdowns(gpu: ElementTree.Element) -> List[str]:
    """Why the clocks are held down now, such as hw_thermal_slowdown. Being idle is no reason."""
    reasons = gpu.findall("clocks_event_reasons/*") + gpu.findall("clocks_throttle_reasons/*")
    active = [reason.tag.partition("_reason_")[2] for reason in reasons if reason.text == "Active"]
    return [name for name in active if name != "gpu_idle"]


def _slowdown_seconds(gpu: ElementTree.Element) -> Optional[int]:
    counter = "clocks_event_reasons_counters/clocks_event_reasons_counters_hw_"
    microseconds = _sum(gpu, counter, "therm_slowdown", "power_brake")
    return microseconds and microseconds // 10**6


def _pcie(gpu: ElementTree.Element) -> Dict[str, Any]:
    generations = "pci/pci_gpu_link_info/pcie_gen/"
    limits = [_whole(gpu, generations + name) for name in ("max_link_gen", "max_host_link_gen")]
    return {
        "generation": _whole(gpu, generations + "current_link_gen"),
        "max_generation": min(filter(None, limits), default=None),
        "replays": _whole(gpu, "pci/replay_counter", "pci/replay_counters"),
    }


def _fabric_health(gpu: ElementTree.Element) -> List[str]:
    return [name for name, (tag, form) in _FABRIC_SIGNS.items() if _text(gpu, "fabric/health/" + tag, form=form)]


def _health(gpu: ElementTree.Element) -> Dict[str, Any]:
    action = _text(gpu, "gpu_recovery_action")
    if _flag(gpu, "gpu_reset_status/reset_required") or _answers_with(gpu, "GPU requires reset"):
        action = "Reset" if action in (None, "None") else action
    pending = ["remapped_rows/remapped_row_pending", "ecc_errors/channel_repair_pending"]
    pending += ["ecc_errors/tpc_repair_pending", "retired_pages/pending_retirement", "retired_pages/pending_blacklist"]
    pages = ("multiple_single_bit_retirement/retired_count", "double_bit_retirement/retired_count")
    return {
        "recovery_action": None if action == "None" else action,
        "correctable_errors": _sum(gpu, "ecc_errors/volatile/", *_CORRECTABLE),
        "uncorrectable_errors": _sum(gpu, "ecc_errors/volatile/", *_UNCORRECTABLE),
        "lifetime_correctable_errors": _sum(gpu, "ecc_errors/aggregate/", *_CORRECTABLE),
        "lifetime_uncorrectable_errors": _sum(gpu, "ecc_errors/aggregate/", *_UNCORRECTABLE),
        "lifetime_sram_errors": _sum(gpu, "ecc_errors/aggregate/", *_SRAM_UNCORRECTABLE),
        "remapped_rows": _whole(gpu, "remapped_rows/remapped_row_unc"),
        "retired_pages": _sum(gpu, "retired_pages/", *pages),
        "repair_pending": _any(gpu, *pending),
        "repair_failed": _any(gpu, "remapped_rows/remapped_row_failure", "ecc_errors/unrepairable_memory"),
        "inforom_corrupt": None,
        "sram_threshold_exceeded": _flag(gpu, "ecc_errors/aggregate/sram_threshold_exceeded"),
    }


def _answers_with(gpu: ElementTree.Element, words: str) -> bool:
    """A GPU in a bad state says so in place of many values. A process may be called anything."""
    return any(words in (field.text or "") for field in gpu.iter() if field.tag != "process_name")


def _sum(gpu: ElementTree.Element, prefix: str, *counters: str) -> Optional[int]:
    """Each schema has some of the counters."""
    counts = [_whole(gpu, prefix + counter) for counter in counters]
    return sum(filter(None, counts)) if any(count is not None for count in counts) else None


def _any(gpu: ElementTree.Element, *paths: str) -> Optional[bool]:
    return max((flag for flag in (_flag(gpu, path) for path in paths) if flag is not None), default=None)


def _text(element: ElementTree.Element, *paths: str, form: str = ".+") -> Optional[str]:
    """The first of the paths that holds a real value."""
    values = [(element.findtext(path) or "").strip() for path in paths]
    return next((value for value in values if re.fullmatch(form, value) and not _NO_VALUE.match(value)), None)


def _number(element: ElementTree.Element, *paths: str) -> Optional[float]:
    match = re.match(r"[0-9]{1,15}(\.[0-9]+)?", _text(element, *paths) or "")
    return float(match.group()) if match else None


def _whole(element: ElementTree.Element, *paths: str) -> Optional[int]:
    number = _number(element, *paths)
    return None if number is None else int(number)


def _flag(element: ElementTree.Element, *paths: str) -> Optional[bool]:
    value = _text(element, *paths, form="Enabled|Disabled|Yes|No")
    return None if value is None else value in ("Enabled", "Yes")
