# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Removing the packages that we added, and no others."""

import fnmatch
import glob
import os
import re
from typing import Iterable, List, Set

from ..core.commands import run
from ..core.files import read_text
from ..sources.apt import Apt
from ..sources.manager import Manager
from .activity import stop_units

# An upgrade that came with headers can be the kernel that is running by now.
KERNELS = ("linux-image-*", "linux-modules-[0-9]*", "linux-modules-extra-*", "kernel", "kernel-core", "kernel-modules*")
# Purging Debian's docker.io, for one, deletes every image and volume.
_TOUCHES_DATA = re.compile(r"/var/lib/(docker|containerd|containers|kubelet|etcd)\b")


def matching(names: Iterable[str], patterns: Iterable[str]) -> Set[str]:
    return {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


def removable(manager: Manager, names: Iterable[str]) -> List[str]:
    """As many of these as can go together without taking, or breaking, another package."""
    candidates = sorted(names)
    while candidates and manager.dependants(candidates):
        accepted: List[str] = []
        _accept(manager, candidates, set(candidates), accepted)
        candidates = accepted if accepted != candidates else []
    return candidates


def _accept(manager: Manager, part: List[str], candidates: Set[str], accepted: List[str]) -> None:
    if set(manager.dependants(accepted + part)) <= candidates:
        accepted += part
    elif len(part) > 1:
        _accept(manager, part[: len(part) // 2], candidates, accepted)
        _accept(manager, part[len(part) // 2 :], candidates, accepted)


def remove(manager: Manager, names: List[str]) -> None:
    """On apt the configuration goes too, unless the site has edited it or purging would delete data."""
    units = _units_of(manager, names)
    stop_units(unit for unit in units if "@" not in unit and unit.endswith((".path", ".timer", ".socket", ".service")))
    manager.remove(names)
    if isinstance(manager, Apt):
        purged = [name for name in sorted(set(names) & manager.known()) if not _has_site_data(name)]
        if purged:
            manager.remove(purged, purge=True)
    # Not every package disables its units, and the links would then stay.
    for link in glob.glob("/etc/systemd/system/*.wants/*"):
        if os.path.basename(link) in units and not os.path.exists(link):
            os.unlink(link)


def _units_of(manager: Manager, names: List[str]) -> List[str]:
    listing = run((["dpkg-query", "--listfiles"] if isinstance(manager, Apt) else ["rpm", "-ql"]) + ["--"] + names, 300)
    return sorted(set(re.findall(r"/lib/systemd/system/([^/\s]+)$", listing.stdout, re.MULTILINE)))


def _has_site_data(name: str) -> bool:
    scripts = [path for end in (".postrm", ":*.postrm") for path in glob.glob("/var/lib/dpkg/info/" + name + end)]
    if any(_TOUCHES_DATA.search(read_text(script) or "") for script in scripts):
        return True
    listing = run(["dpkg-query", "-W", "-f", "${Conffiles}\n", "--", name]).stdout
    sums = ["{1}  {0}\n".format(*pair) for pair in re.findall(r"^ (/.*) ([0-9a-f]{32})", listing, re.MULTILINE)]
    return bool(sums) and ": FAILED" in run(["md5sum", "--check", "--ignore-missing"], stdin="".join(sums)).stdout
