# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How Slurm sees this node's GPUs. The controller is asked, since slurm.conf may be anywhere and include anything."""

import os
import re
from typing import Dict, List, Optional

from ...core.typed import TypedDict
from ...system import membership
from ...system.host import Host

CONFIGLESS = "/run/slurm/conf"
SHARED_SYSTEMS = ("nfs", "lustre", "gpfs", "ceph", "beegfs", "cifs", "smb", "fuse", "panfs", "wekafs", "glusterfs")
BEGIN, END = "# BEGIN gpufleet: this node's GPUs\n", "# END gpufleet\n"
OUR_PART = re.compile(f"(?s){re.escape(BEGIN)}.*?{re.escape(END)}")
# It stands from before gres.conf changes until slurmd has restarted. A boot restarts it too, and removes this.
RESTART_OWED = "/run/gpufleet/slurmd-restart-owed"


class Slurm(TypedDict):
    node: str
    # GPUs by type as the controller has them, where "" is no type.
    gres: Dict[str, int]
    knows_gpus: bool
    confines_devices: bool
    sockets: int
    cores_per_socket: int
    # gres.conf, and why it is not this node's to write: configless or shared.
    file: str
    elsewhere: Optional[str]
    # The site's own lines that describe this node's GPUs, or have Slurm detect them.
    sites_lines: List[str]
    our_lines: List[str]
    restart_owed: bool


def collect(host: Host) -> Dict[str, Optional[Slurm]]:
    if "slurm" not in membership.schedulers(host) or not host.which("scontrol"):
        return {"slurm": None}
    answer = host.run(["scontrol", "show", "config"])
    names = host.run(["scontrol", "show", "aliases"]).stdout.split() if answer.ok else []
    shown = host.run(["scontrol", "show", "node", names[0]]) if names else None
    if not shown or not shown.ok:
        host.could_not_check(
            "Slurm's GPUs",
            " ".join((shown or answer).tail(1)[-1:] if shown or not answer.ok else ["The node is not in slurm.conf."]),
        )
        return {"slurm": None}
    config, node = (
        dict(re.findall(r"(?m)^(\w+) += (.*)", answer.stdout)),
        dict(re.findall(r"(\w+)=(\S*)", shown.stdout)),
    )
    own = host.glob("/etc/slurm*/slurm.conf") or [path for path in [config.get("SLURM_CONF", "")] if host.exists(path)]
    configless = host.exists(CONFIGLESS + "/slurm.conf") and not host.glob("/etc/slurm*/slurm.conf")
    file = (CONFIGLESS if configless or not own else os.path.dirname(own[0])) + "/gres.conf"
    ours = OUR_PART.search(host.read(file) or "")
    found = Slurm(
        node=names[0],
        gres=parse_gres(node.get("Gres", "")),
        knows_gpus="gpu" in config.get("GresTypes", "").split(","),
        confines_devices="cgroup" in config.get("TaskPlugin", "") and config.get("ConstrainDevices") == "yes",
        sockets=int(node.get("Sockets", 1)),
        cores_per_socket=int(node.get("CoresPerSocket", 1)),
        file=file,
        elsewhere="configless" if configless or not own else "shared" if _is_shared(host, file) else None,
        sites_lines=[line for line in _lines(host, file) if _describes_gpus(host, line, names[0])],
        our_lines=ours.group().splitlines()[1:-1] if ours else [],
        restart_owed=host.exists(RESTART_OWED),
    )
    return {"slurm": found}


def parse_gres(text: str) -> Dict[str, int]:
    found: Dict[str, int] = {}
    for entry in re.sub(r"\([^)]*\)", "", text).split(","):
        name, *parts = (part for part in entry.split(":") if part != "no_consume")
        count = int(parts.pop()) if parts and parts[-1].isdecimal() else 1
        if name == "gpu":
            found[":".join(parts)] = found.get(":".join(parts), 0) + count
    return found


def _is_shared(host: Host, file: str) -> bool:
    real = host.resolve(file)
    mounts = [line.split() for line in (host.read("/proc/mounts") or "").splitlines()]
    above = [mount for mount in mounts if len(mount) > 2 and real.startswith(mount[1].rstrip("/") + "/")]
    return bool(above) and max(reversed(above), key=lambda mount: len(mount[1]))[2].startswith(SHARED_SYSTEMS)


def _lines(host: Host, file: str, depth: int = 0) -> List[str]:
    lines = []
    for line in OUR_PART.sub("", host.read(file) or "").replace("\\\n", " ").splitlines():
        words = line.partition("#")[0].split()
        if len(words) == 2 and words[0].lower() == "include" and depth < 3:
            lines += _lines(host, os.path.join(os.path.dirname(file), words[1]), depth + 1)
        elif words:
            lines.append(" ".join(words))
    return lines


def _describes_gpus(host: Host, line: str, node: str) -> bool:
    fields = {key.lower(): value for key, value in re.findall(r"(\w+) ?= ?(\S+)", line)}
    if fields.get("name", "").lower() != "gpu" and fields.get("autodetect", "off").lower() == "off":
        return False
    nodes = fields.get("nodename", node)
    return node in (
        host.run(["scontrol", "show", "hostnames", nodes]).stdout.split() if "[" in nodes else nodes.split(",")
    )
