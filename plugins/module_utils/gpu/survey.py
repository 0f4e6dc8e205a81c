# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What there is to prove on this node, and what someone else is using. Nothing here touches CUDA."""

import os
from typing import Dict, List, NamedTuple, Optional, Sequence, Union

from ..system import processes
from ..system.host import Host
from ..system.processes import Holder
from . import gpus, smi
from .ours import usable
from .signals import Gpu, MigDevice, Process

# These keep a GPU open and run no work on it. Names are as the kernel cuts them.
DAEMONS = ("nvidia-persiste", "nv-fabricmanage", "nv-hostengine", "nvidia-smi", "nvidia-powerd", "nvidia-gridd")
DISPLAY_SERVERS = ("X", "Xorg", "Xwayland", "gnome-shell", "kwin_x11", "kwin_wayland", "sway", "weston", "Hyprland")
# Parts of a desktop that keep a compute context although they only draw or encode.
DESKTOP_HELPERS = ("gnome-remote-desktop-daemon", "snapd-desktop-integration")


class Survey(NamedTuple):
    # The entries of nvidia_gpus, less those that are not ours.
    gpus: List[Gpu]
    # The UUID of each GPU or MIG instance, or None if only CUDA can tell.
    devices: Optional[List[str]]
    # Why each device is in use, by its UUID, or by its PCI address where nvidia-smi does not report it.
    busy: Dict[str, str]
    # The PCI address of each of `devices`.
    addresses: Dict[str, str]


def survey(host: Host, ignore: Sequence[str] = ()) -> Survey:
    ours = usable(gpus.collect(host), ignore)
    reported = {gpu["pci_address"] for gpu in (smi.query(host)["report"] or {}).get("gpus", ())}
    addresses, busy = {}, {}
    for gpu in ours:
        units = {unit["uuid"]: unit for unit in (gpu["mig_devices"] if gpu["mig_enabled"] else [gpu]) if unit["uuid"]}
        addresses.update(dict.fromkeys(units, gpu["pci_address"]))
        if gpu["pci_address"] in reported:
            busy.update({uuid: _in_use(jobs_on(gpu, unit)) for uuid, unit in units.items()})
    if not reported:
        # Without nvidia-smi we cannot tell which GPU a process works on, so all are left alone.
        holders = [
            item
            for item in processes.all_holders(host)
            if item["name"] not in (*DAEMONS, *DISPLAY_SERVERS, processes.WATCH)
        ]
        busy = dict.fromkeys(list(addresses) + [gpu["pci_address"] for gpu in ours], _in_use(holders))
    named = bool(reported) or all(gpu["uuid"] for gpu in ours)
    devices = list(addresses) if named and addresses else None
    return Survey(ours, devices, {name: reason for name, reason in busy.items() if reason}, addresses)


def jobs_on(gpu: Gpu, unit: Union[Gpu, MigDevice]) -> List[Process]:
    """The processes that make a GPU, or one of its MIG instances, someone else's. A desktop does not."""
    desktop = any(_program(process) in DISPLAY_SERVERS for process in gpu["processes"])
    return [
        process
        for process in gpu["processes"]
        # Compute instances share the memory of their GPU instance.
        if (unit is gpu or process["gpu_instance"] in (None, unit.get("gpu_instance")))
        and _program(process) not in DISPLAY_SERVERS + DESKTOP_HELPERS
        and not (desktop and process["type"] == "G")
    ]


def _program(process: Union[Process, Holder]) -> str:
    return os.path.basename((process["name"] or "unknown").split(" -")[0])


def _in_use(jobs: Sequence[Union[Process, Holder]]) -> str:
    named = ["{0} (pid {1})".format(_program(job)[:60], job["pid"]) for job in jobs[:3]]
    more = " and {0} more".format(len(jobs) - 3) if len(jobs) > 3 else ""
    return "In use by {0}{1}.".format(", ".join(named), more) if jobs else ""
