# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a node offers to Slurm: its lines for gres.conf, and its Gres= for slurm.conf."""

import re
from collections import Counter
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from ...core.findings import Finding, Problem, finding
from ...gpu.signals import Gpu, MigDevice
from ...system.host import Host
from .facts import Slurm

MIG_MINORS = "/proc/driver/nvidia-caps/mig-minors"


class Unit(NamedTuple):
    kind: str
    gpu: Gpu
    instance: Optional[MigDevice]


def units(gpus: Sequence[Gpu], slurm: Slurm) -> List[Unit]:
    """In the order of the device files, as Slurm expects. A type that the site has stays, for scripts name it."""
    found = [
        Unit("_".join(filter(None, [_model(gpu), instance and instance["profile"]])), gpu, instance)
        for gpu in sorted(gpus, key=lambda gpu: gpu["minor"] or 0)
        for instance in (gpu["mig_devices"] if gpu["mig_enabled"] else [None])
    ]
    if (
        len({unit.kind for unit in found}) == 1
        and list(slurm["gres"].values()) == [len(found)]
        and "" not in slurm["gres"]
    ):
        return [unit._replace(kind=next(iter(slurm["gres"]))) for unit in found]
    return found


def setting(offered: Sequence[Unit]) -> str:
    return "Gres=" + ",".join(f"gpu:{kind}:{count}" for kind, count in Counter(unit.kind for unit in offered).items())


def agrees(offered: Sequence[Unit], slurm: Slurm) -> bool:
    """Where the site writes the lines, the types are its own."""
    by_type = not slurm["sites_lines"] and "" not in slurm["gres"] and bool(slurm["our_lines"])
    same = (
        slurm["gres"] == Counter(unit.kind for unit in offered)
        if by_type
        else sum(slurm["gres"].values()) == len(offered)
    )
    return slurm["knows_gpus"] and same


def difference(offered: Sequence[Unit], slurm: Slurm) -> Iterator[Finding]:
    if not agrees(offered, slurm):
        theirs = ",".join(f"gpu:{kind}:{count}".replace("::", ":") for kind, count in slurm["gres"].items())
        fix = f"In slurm.conf, give the line NodeName={slurm['node']} the setting {setting(offered)}"
        fix += ("" if slurm["knows_gpus"] else " and add gpu to GresTypes") + ". Then restart slurmctld and slurmd."
        message = f"Slurm has {theirs or 'no GPU'} for the node, and the hardware is {setting(offered)[5:] or 'none'}."
        yield finding("slurm-gres-differs", message, slurm["sites_lines"], fix)


def lines(host: Host, offered: Sequence[Unit], slurm: Slurm) -> List[str]:
    minors = dict(re.findall(r"(?m)^(\S+) (\d+)$", host.read(MIG_MINORS) or ""))
    cores = _cores(host, slurm)
    found = []
    for kind, gpu, instance in offered:
        files = f"File=/dev/nvidia{gpu['minor']}"
        if instance:
            outer = f"gpu{gpu['minor']}/gi{instance['gpu_instance']}"
            names = [f"{outer}/access", f"{outer}/ci{instance['compute_instance']}/access"]
            if not all(name in minors for name in names):
                raise Problem("file-unusable", f"{MIG_MINORS} lacks a MIG instance.", names)
            files = (
                "Multiple"
                + files.replace("=", "s=")
                + "".join(f",/dev/nvidia-caps/nvidia-cap{minors[n]}" for n in names)
            )
        near = cores.get((host.value(f"/sys/bus/pci/devices/{gpu['pci_address']}/numa_node") or ""), "")
        found.append(f"NodeName={slurm['node']} Name=gpu Type={kind} {files}{near}")
    return found


def _model(gpu: Gpu) -> str:
    """Such as h100 or rtx_a6000."""
    words = [
        word
        for word in re.split(r"[^a-z0-9]+", (gpu["name"] or "").lower())
        if word not in ("nvidia", "tesla", "geforce")
    ]
    last = next((place for place, word in enumerate(words) if re.search(r"\d", word)), len(words))
    return "_".join(words[: last + 1]) or "nvidia"


def _cores(host: Host, slurm: Slurm) -> Dict[str, str]:
    """By NUMA node. Slurm wants whole sockets, and numbers their cores itself, without threads."""
    sockets = {}
    for folder in host.glob("/sys/devices/system/node/node[0-9]*"):
        first = re.match(r"\d+", host.value(folder + "/cpulist") or "")
        package = first and host.value(f"/sys/devices/system/cpu/cpu{first.group()}/topology/physical_package_id")
        if package:
            sockets[folder.rpartition("node")[2]] = int(package)
    order, each = sorted(set(sockets.values())), slurm["cores_per_socket"]
    if len(order) != slurm["sockets"] or len(order) < 2:
        return {}
    return {
        node: f" Cores={order.index(socket) * each}-{(order.index(socket) + 1) * each - 1}"
        for node, socket in sockets.items()
    }
