# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Room for an installer to unpack and run in, since /tmp is often small or mounted noexec."""

import contextlib
import os
from typing import Iterator

from . import trust
from .deleting import delete
from .findings import Problem
from .ledger import CACHE_DIR, STATE_DIR

PLACES = (CACHE_DIR, STATE_DIR, "/opt/gpufleet")


def executable_place() -> str:
    for place in PLACES:
        os.makedirs(place, 0o755, exist_ok=True)
        if not os.statvfs(place).f_flag & os.ST_NOEXEC and not trust.doubt(place, may_be_shared=True):
            return place
    raise Problem("tmp-unusable", "Programs cannot be run from any of {0}.".format(", ".join(PLACES)))


@contextlib.contextmanager
def scratch_folder(name: str) -> Iterator[str]:
    """A private folder with a fixed name, so that the next run clears what a killed one left. Hold a lock."""
    folder = os.path.join(executable_place(), "unpack-" + name)
    delete(folder)
    os.mkdir(folder, 0o700)
    # Installers give their files the mode that the caller's umask allows, and users have to read them.
    umask = os.umask(0o022)
    try:
        yield folder
    finally:
        os.umask(umask)
        delete(folder)
