# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The node's processes: their names, and which of them have a GPU open."""

import time
from typing import Dict, Iterable, List

from ..core.typed import TypedDict
from .host import Host, once

MAX_SECONDS = 5
# The driver's own daemons hold the devices but do no one's work. The kernel cuts a process's name to 15 letters.
DAEMONS = {"nvidia-persistenced": "nvidia-persiste", "nvidia-fabricmanager": "nv-fabricmanage"}
# It has a GPU open for a moment each minute, and gives way to whoever unloads the driver.
WATCH = "gpufleet-health"


class Holder(TypedDict):
    pid: int
    name: str


def other_holders(holders: Iterable[Holder]) -> List[str]:
    """The processes that would lose their GPUs, as lines of evidence."""
    daemons = (*DAEMONS.values(), WATCH)
    return ["{name} (pid {pid})".format(**item) for item in holders if not (item["name"] or "").startswith(daemons)]


@once
def names(host: Host) -> Dict[int, str]:
    """By process id. The kernel cuts a name to 15 characters."""
    pids = [name for name in host.names_in("/proc") if name.isdigit()]
    return {int(pid): host.value("/proc/{0}/comm".format(pid)) or "" for pid in pids}


def is_running(host: Host, *programs: str) -> bool:
    return not {program[:15] for program in programs}.isdisjoint(names(host).values())


def all_holders(host: Host) -> List[Holder]:
    """However long it takes, for whoever is about to act on the answer."""
    return holders(host, float("inf"))


def holders(host: Host, seconds: float = MAX_SECONDS) -> List[Holder]:
    if not host.is_root:
        host.could_not_check("GPU holders", "Only root sees which processes of other users have a GPU open.")
    found: List[Holder] = []
    deadline = time.monotonic() + seconds
    for pid, name in sorted(names(host).items()):
        if time.monotonic() > deadline:
            host.could_not_check("GPU holders", "There are too many open files to look at them all.")
            break
        folder = "/proc/{0}/fd/".format(pid)
        if any((host.link_target(folder + fd) or "").startswith("/dev/nvidia") for fd in host.names_in(folder)):
            found.append({"pid": pid, "name": name})
    return found
