# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The machine around the GPUs: its operating system, tools, disks and schedulers."""

import os
import re
from typing import Any, Dict, Optional

from ..core import trees
from ..core.findings import Problem
from ..core.ledger import DOWNLOADS, STATE_DIR, Ledger
from ..core.typed import TypedDict
from . import membership
from .host import Host

TOOLS = ("make", "cc", "dkms", "perl", "mokutil", "update-initramfs", "dracut", "systemctl", "nvidia-modprobe")
FOLDERS = ("/", "/boot", "/tmp", "/usr", "/usr/local", "/opt", "/var/cache", "/var/lib")
LEDGER_SECTIONS = ("runfiles", "trees", "packages", "files", "units")
DRIVER_UNITS = ("gpufleet-nvidia-devices.service", "nvidia-persistenced.service", "nvidia-fabricmanager.service")
UNIT_FOLDERS = ("/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib")


class OperatingSystem(TypedDict):
    id: Optional[str]
    version: Optional[str]
    codename: Optional[str]
    architecture: str
    glibc: Optional[str]


class Machine(TypedDict):
    """What is read even if every collector fails."""

    root: bool
    os: OperatingSystem
    systemd: bool
    memory_mib: Optional[int]
    cpus: Optional[int]
    hostname: Optional[str]
    boot_id: Optional[str]


class Disk(TypedDict):
    device: int
    free_mib: int
    noexec: bool


class Unit(TypedDict):
    path: str
    state: str


def identity(host: Host) -> Machine:
    release = parse_os_release(host.read("/etc/os-release") or host.read("/usr/lib/os-release") or "")
    memory = re.search(r"^MemTotal:\s*(\d+)", host.read("/proc/meminfo") or "", re.M)
    return {
        "root": host.is_root,
        "os": {
            "id": release.get("ID"),
            "version": release.get("VERSION_ID"),
            "codename": release.get("VERSION_CODENAME"),
            "architecture": host.architecture(),
            "glibc": host.glibc(),
        },
        "systemd": host.exists("/run/systemd/system"),
        "memory_mib": int(memory.group(1)) // 1024 if memory else None,
        "cpus": os.cpu_count(),
        "hostname": host.value("/proc/sys/kernel/hostname"),
        "boot_id": host.value("/proc/sys/kernel/random/boot_id"),
    }


def collect(host: Host) -> Dict[str, Any]:
    return {
        "tools": {name: host.which(name) for name in TOOLS},
        "disks": {folder: _disk(host, folder) for folder in FOLDERS},
        "downloads": host.names_in(DOWNLOADS),
        "schedulers": membership.schedulers(host),
        "ledger": _ledger(host),
        "units": {name: _unit(host, name) for name in DRIVER_UNITS},
    }


def parse_os_release(text: str) -> Dict[str, str]:
    return {key: value.strip().strip("\"'") for key, value in re.findall(r"^([A-Z_]+)=(.*)", text, re.M)}


def _disk(host: Host, folder: str) -> Dict[str, Any]:
    while folder != "/" and not host.exists(folder):
        folder = os.path.dirname(folder)
    return host.disk(folder)


def _ledger(host: Host) -> Optional[Dict[str, Any]]:
    try:
        components = Ledger(host.path(STATE_DIR)).components()
    except (Problem, OSError) as error:
        host.could_not_check("ledger", str(error))
        return None
    found = {name: {key: list(entry.get(key, ())) for key in LEDGER_SECTIONS} for name, entry in components.items()}
    listed = {tree for entry in components.values() for tree in entry.get("listed_trees", ())}
    for entry in found.values():
        entry["trees"] = [tree for tree in entry["trees"] if trees.is_still_ours(host.path(tree), tree in listed)]
    return found


def _unit(host: Host, name: str) -> Optional[Unit]:
    """The file that systemd would use, and its state: masked, ours (as we left it) or other."""
    paths = ["{0}/systemd/system/{1}".format(folder, name) for folder in UNIT_FOLDERS]
    present = [path for path in paths if host.link_target(path) == os.devnull or host.exists(path)]
    if not present:
        return None
    masks = [path for path in present if host.link_target(path) == os.devnull]
    written = host.read(STATE_DIR + "/written/driver" + present[0])
    unchanged = (host.read(present[0]) or "") == written and not host.link_target(present[0])
    ours = unchanged or host.resolve(present[0]).startswith("/opt/gpufleet/")
    return {"path": (masks or present)[0], "state": "masked" if masks else "ours" if ours else "other"}
