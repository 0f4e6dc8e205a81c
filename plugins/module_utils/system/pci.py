# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVIDIA's devices on the PCI bus, from sysfs, which needs no driver."""

import os
import re
from typing import Any, Dict, List, Mapping, Optional

from ..core.typed import TypedDict
from .host import Host, once

VENDOR = "10de"
# A device that is bound to one of these is set aside for a virtual machine.
GUEST_DRIVERS = ("vfio-pci", "pci-stub", "pciback", "nvgrace_gpu_vfio_pci")
DEVICES = "/sys/bus/pci/devices"
GPU_CLASSES = ("0300", "0302")
BRIDGE_CLASS = "0680"
NVSWITCH_IDS = re.compile(r"10de:(1ac2|1ae8|1af.|22a.)$")
PCI_IDS = ("/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids")
ADDRESS = r"[0-9a-fA-F]{4,8}:[0-9a-fA-F]{2}:[0-9a-fA-F]{2}(?:\.[0-7])?"


class Link(TypedDict):
    width: Optional[int]
    max_width: Optional[int]


class Upstream(TypedDict):
    # The lanes that the device's own slot has.
    slot_width: Optional[int]
    # The bridge on the way to the processor that runs on the fewest lanes, if that is fewer than it has.
    narrow_bridge: Optional[str]
    narrow_width: Optional[int]


def is_for_a_guest(device: Mapping[str, Any]) -> bool:
    return device["bound_driver"] in GUEST_DRIVERS


def normal_address(text: Optional[str]) -> Optional[str]:
    """The first PCI address in a text, as sysfs spells it: 00000000:3D:00.0 and 0000:3d:00 give 0000:3d:00.0."""
    match = re.search(ADDRESS, text or "")
    if not match:
        return None
    domain, bus, slot = match.group().lower().split(":")
    return "{0:04x}:{1}:{2}".format(int(domain, 16), bus, slot if "." in slot else slot + ".0")


@once
def devices(host: Host) -> List[Dict[str, Any]]:
    folders = ["{0}/{1}/".format(DEVICES, address) for address in host.names_in(DEVICES)]
    # A virtual function is a slice of a GPU that is already counted.
    return [
        _device(host, folder)
        for folder in folders
        if host.value(folder + "vendor") == "0x" + VENDOR and not host.link_target(folder + "physfn")
    ]


def gpus(host: Host) -> List[Dict[str, Any]]:
    return [device for device in devices(host) if device["class"] in GPU_CLASSES]


def switches(host: Host) -> List[Dict[str, Any]]:
    return [item for item in devices(host) if item["class"] == BRIDGE_CLASS and NVSWITCH_IDS.match(item["pci_id"])]


def name_of(host: Host, pci_id: str) -> Optional[str]:
    """The product name in the node's own pci.ids."""
    match = re.search(r"^\t{0}  (?:.*\[(.*)\]|(.*))$".format(re.escape(pci_id[-4:])), _vendor_section(host), re.M)
    return (match.group(1) or match.group(2)) if match else None


@once
def _vendor_section(host: Host) -> str:
    text = next(filter(None, map(host.read, PCI_IDS)), "").partition("\n" + VENDOR + "  ")[2]
    return re.split(r"\n[0-9a-f]{4}  ", text, maxsplit=1)[0]


def _device(host: Host, folder: str) -> Dict[str, Any]:
    return {
        "pci_address": folder.split("/")[-2],
        "pci_id": "{0}:{1}".format(VENDOR, (host.value(folder + "device") or "")[2:]),
        "class": (host.value(folder + "class") or "")[2:6],
        "bound_driver": os.path.basename(host.link_target(folder + "driver") or "") or None,
        "boot_display": host.value(folder + "boot_vga") == "1",
        # The kernel remembers the ids of a device that has gone; its configuration space then reads as all ones.
        "on_bus": host.read_bytes(folder + "config", 12) != b"\xff" * 12,
        "link": _link(host, folder),
        "upstream": _upstream(host, folder),
    }


def bridges_above(host: Host, folder: str) -> List[str]:
    """From the processor's root port down."""
    return re.findall(r"/([0-9a-f]{4,}:[0-9a-f]{2}:[0-9a-f]{2}\.\d)(?=/)", host.resolve(folder))


def _link(host: Host, folder: str) -> Link:
    return {"width": _width(host, folder + "current_link_width"), "max_width": _width(host, folder + "max_link_width")}


def _upstream(host: Host, folder: str) -> Upstream:
    links = [(bridge, _link(host, "{0}/{1}/".format(DEVICES, bridge))) for bridge in bridges_above(host, folder)]
    narrow = [(link["width"], bridge) for bridge, link in links if 0 < (link["width"] or 0) < (link["max_width"] or 0)]
    width, bridge = min(narrow, default=(None, None))
    return {"slot_width": links[-1][1]["max_width"] if links else None, "narrow_bridge": bridge, "narrow_width": width}


def _width(host: Host, path: str) -> Optional[int]:
    """Virtual machines and lost devices show 0, 63 or 255 lanes."""
    lanes = host.value(path) or ""
    return int(lanes) if lanes in ("1", "2", "4", "8", "12", "16", "32") else None
