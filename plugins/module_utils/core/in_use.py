# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which processes run from a folder, or have loaded a file of it."""

import glob
import os
from typing import Iterable, Iterator, List, Tuple

from .deleting import is_within, mounts_in
from .files import read_text
from .findings import Problem


def processes(own_units: Iterable[str] = (), proc: str = "/proc") -> Iterator[Tuple[str, str]]:
    """Each process's folder and its description, less those of our own units."""
    for folder in sorted(glob.glob(proc + "/[0-9]*")):
        if not any("/" + unit in (read_text(folder + "/cgroup") or "") for unit in own_units):
            yield folder, "{0} (pid {1})".format((read_text(folder + "/comm") or "").strip(), os.path.basename(folder))


def users_of(trees: List[str], own_units: Iterable[str] = (), proc: str = "/proc") -> List[str]:
    found = []
    real = [os.path.realpath(tree) for tree in trees if not os.path.islink(tree)]
    for folder, name in processes(own_units, proc):
        mapped = {line[line.index("/") :] for line in (read_text(folder + "/maps") or "").splitlines() if "/" in line}
        used = [tree for tree in real if any(is_within(path, tree) for path in mapped)]
        if used and not _is_in_container(folder, proc):
            found.append("{0} uses {1}".format(name, used[0]))
    return found


def refuse_if_used(trees: List[str], own_units: Iterable[str] = ()) -> None:
    for tree in trees:
        if mounts_in(tree):
            message = "Something is mounted in {0}.".format(tree)
            raise Problem("node-busy", message, mounts_in(tree), "Unmount it and run again.")
    users = users_of(trees, own_units)
    if users:
        raise Problem("node-busy", "Processes are using what would be removed.", users)


def _is_in_container(folder: str, proc: str) -> bool:
    """There the same path is another file."""
    try:
        return not os.path.samefile(folder + "/root", proc + "/self/root")
    except OSError:
        return False
