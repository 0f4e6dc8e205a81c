# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The fact nvidia_gpus: sysfs finds the GPUs, the model table names them, and the driver adds the rest."""

import re
from typing import Any, Dict, List, Optional, cast

from ..system import pci
from ..system.host import Host
from . import smi, smi_nvlink
from .models import may_have_nvlink, model_of
from .signals import Gpu

# What a driver calls a board that is newer than it is.
PLACEHOLDER_NAMES = ("Graphics Device", "NVIDIA Graphics Device", "Unknown")
LISTS = ("fabric_health", "mig_devices", "processes", "slowdowns", "unread")


def collect(host: Host) -> List[Gpu]:
    return described(host, smi.query(host))


def with_nvlinks(host: Host) -> List[Gpu]:
    """The whole fact. The links take two more runs of nvidia-smi, which a proof has no use for."""
    found = collect(host)
    answering = [gpu for gpu in found if gpu["answers"]]
    if smi.query(host)["state"]["status"] == "ok" and any(may_have_nvlink(gpu["pci_id"]) for gpu in answering):
        links = smi_nvlink.query(host)
        for gpu in answering:
            gpu["nvlink"] = links.get(gpu["uuid"] or "")
    return found


def described(host: Host, answer: Dict[str, Any]) -> List[Gpu]:
    """`answer` is what the driver said, in the form of `smi.query`."""
    reported = {gpu["pci_address"]: gpu for gpu in (answer["report"] or {}).get("gpus", ())}
    on_bus = {device["pci_address"]: device for device in pci.gpus(host)}
    found = []
    for address in sorted(set(on_bus) | set(reported)):
        gpu: Dict[str, Any] = dict(dict.fromkeys(Gpu.__annotations__), **{name: [] for name in LISTS})
        # In a guest, sysfs may show a link that the hypervisor has made up.
        _fill(gpu, {"link": reported[address]["link"]} if address in reported else {})
        _fill(gpu, on_bus.get(address, {}))
        if address in reported:
            _fill(gpu, dict(reported[address], bound_driver="nvidia", answers=address not in answer["state"]["lost"]))
        elif gpu["bound_driver"] == "nvidia" and answer["state"]["status"] != "hung":
            _add_unreported(host, gpu, answer)
        _fill(gpu, model_of(gpu["pci_id"]) or {})
        if not gpu["name"] and gpu["pci_id"]:
            gpu["name"] = pci.name_of(host, gpu["pci_id"]) or "NVIDIA device " + gpu["pci_id"]
        found.append(cast(Gpu, gpu))
    return found


def parse_information(text: str) -> Dict[str, Any]:
    """/proc/driver/nvidia/gpus/*/information. A GPU that has not started shows question marks."""
    pairs = [line.partition(":") for line in text.splitlines()]
    values = {key.strip(): value.strip() for key, _colon, value in pairs if value.strip() and "??" not in value}
    minor = values.get("Device Minor", "")
    return {
        "name": values.get("Model"),
        "uuid": values.get("GPU UUID"),
        "vbios": values.get("Video BIOS", "").upper() or None,
        "pci_address": pci.normal_address(values.get("Bus Location")),
        "minor": int(minor) if re.fullmatch(r"[0-9]{1,4}", minor) else None,
        "excluded": "Yes" in (values.get("GPU Excluded"), values.get("Blacklisted")),
    }


def _add_unreported(host: Host, gpu: Dict[str, Any], answer: Dict[str, Any]) -> None:
    """A GPU that the driver holds and nvidia-smi left out is either broken or kept from this user."""
    address, state = gpu["pci_address"], answer["state"]
    information = parse_information(host.read("/proc/driver/nvidia/gpus/{0}/information".format(address)) or "")
    _fill(gpu, information)
    # After naming a lost GPU, nvidia-smi may give up on the healthy ones too.
    if address in state["lost"] or ("No devices were found" in state["output"] and not state["lost"]):
        gpu["answers"] = None if information["excluded"] else False
    elif answer["report"]:
        if information["excluded"] or not host.exists("/dev/nvidia{0}".format(information["minor"])):
            host.could_not_check("GPU " + address, "It is excluded, or this login has no device file for it.")
        else:
            gpu["answers"] = False


def _fill(gpu: Dict[str, Any], source: Dict[str, Any]) -> None:
    """Set the fields that are still empty."""
    for field, value in source.items():
        if field in gpu and _is_empty(gpu[field]) and value not in PLACEHOLDER_NAMES:
            gpu[field] = value


def _is_empty(value: Optional[Any]) -> bool:
    return value is None or value == [] or (isinstance(value, dict) and None in value.values())
