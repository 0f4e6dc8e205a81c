# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeping DKMS out of a package transaction."""

import contextlib
import os
from typing import Iterator

from ..core.files import read_text, write_atomically

SWITCH = "/etc/dkms/no-autoinstall"
MARK = "# Written by gpufleet while it installs a kernel. If no run is under way, delete this file.\n"


@contextlib.contextmanager
def paused(wanted: bool) -> Iterator[None]:
    """The site's own switch stays. Ours goes afterwards, also if a killed run left it."""
    if wanted and os.path.isdir(os.path.dirname(SWITCH)) and not os.path.lexists(SWITCH):
        write_atomically(SWITCH, MARK.encode())
    try:
        yield
    finally:
        if wanted and read_text(SWITCH) == MARK:
            os.unlink(SWITCH)
