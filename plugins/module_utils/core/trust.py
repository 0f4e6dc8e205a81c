# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Root runs no file that another user can change."""

import glob
import grp
import os
import stat
import sys
from typing import Iterator, List, Optional

from .files import read_text
from .findings import Problem

MAX_LINKS = 40
# Where a program outside the system's folders finds its own code, relative to its prefix.
OWN_CODE = ("lib", "lib64", "lib/*.so*", "lib/openmpi", "lib/python3*/site-packages", "etc/conda/activate.d/*")
SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
# Below this, a group without members is the system's, such as Debian's staff.
FIRST_OPEN_GROUP = 100


def doubt(path: str, may_be_shared: bool = False) -> Optional[str]:
    """Who else could change what this path leads to, as a sentence. None if nobody, or if we are not root.

    With `may_be_shared` it may be a sticky folder, in which the caller will make a folder of its own.
    """
    if os.geteuid() != 0:
        return None
    for step in _steps(path):
        status = os.lstat(step)
        if status.st_uid != 0:
            return "{0} belongs to user {1}".format(step, status.st_uid)
        # In a sticky folder, such as /tmp, others cannot touch root's entries; they can add a name that is missing.
        is_above = os.path.exists(path) and (may_be_shared or step != os.path.realpath(path))
        guarded = status.st_mode & stat.S_ISVTX and is_above
        if not stat.S_ISLNK(status.st_mode) and not guarded and _others_may_write(step, status):
            return "{0} can be written by other users".format(step)
    return None


def doubt_about_program(path: str) -> Optional[str]:
    """Also for its interpreter, and for the libraries of the prefix that it belongs to."""
    if os.geteuid() != 0:
        return None
    folder = os.path.dirname(os.path.realpath(path))
    prefix = os.path.dirname(folder) if os.path.basename(folder) in ("bin", "sbin") else folder
    places = OWN_CODE if prefix not in SYSTEM_PREFIXES else ()
    own = [found for pattern in places for found in glob.glob(os.path.join(glob.escape(prefix), pattern))]
    return doubt(path) or next(filter(None, map(doubt, _interpreter(path) + own)), None)


def require(path: str) -> None:
    reason = doubt(path)
    if reason:
        raise refusal(path, reason)


def own_folder(path: str) -> None:
    os.makedirs(path, 0o755, exist_ok=True)
    require(path)


def refusal(path: str, reason: str) -> Problem:
    return Problem("file-not-trusted", "Root will not run what is in {0}: {1}.".format(path, reason))


def _interpreter(path: str) -> List[str]:
    start = read_text(path, 256) or ""
    return start[2:].split()[:1] if start.startswith("#!") else []


def _steps(path: str) -> Iterator[str]:
    """Every folder, link and file that the kernel passes on its way, as far as they exist."""
    here, names, links = "/", os.path.join(os.getcwd() if path[:1] != "/" else "", path).split("/"), 0
    while names and links <= MAX_LINKS:
        step = os.path.normpath(os.path.join(here, names.pop(0)))
        if not os.path.lexists(step):
            return
        yield step
        if os.path.islink(step):
            target, links = os.readlink(step), links + 1
            here, names = "/" if target.startswith("/") else here, target.split("/") + names
        else:
            here = step


def _others_may_write(path: str, status: os.stat_result) -> bool:
    if status.st_mode & stat.S_IWOTH:
        return True
    if not status.st_mode & stat.S_IWGRP:
        return False
    # With an access control list, the group's bits are the most that any entry in it grants.
    if "system.posix_acl_access" in os.listxattr(path) or status.st_gid >= FIRST_OPEN_GROUP:
        return True
    try:
        return bool(set(grp.getgrgid(status.st_gid).gr_mem) - {"root"})
    except KeyError:
        return False


def python_for_root() -> str:
    """For the programs that we leave on the node."""
    places = ("/usr/bin/python3", "/usr/libexec/platform-python", sys.executable)
    for path in places:
        if os.path.exists(path) and not doubt_about_program(path):
            return path
    raise Problem("file-unusable", "The node has no Python that only root can change.", places)
