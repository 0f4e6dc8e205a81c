# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether the code in a build runs on a GPU."""

import re
from typing import Iterable, Optional

from ...core.versions import at_least, leading


def coverage(capability: str, binaries: Iterable[str], ptx: Iterable[str]) -> Optional[str]:
    """A binary runs on later minor versions of its own major one; PTX is compiled for anything later."""
    if any(leading(built, 1) == leading(capability, 1) and at_least(capability, built) for built in binaries):
        return "binary"
    return "ptx" if any(at_least(capability, built) for built in ptx) else None


def reaches(targets: Iterable[str], capability: str) -> Optional[str]:
    """The same, for targets as nvcc names them: sm_90 is a binary, and compute_90 is PTX."""
    named = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(targets))
    binaries, ptx = ([".".join(target[1:]) for target in named if target[0] == kind] for kind in ("sm", "compute"))
    return coverage(capability, binaries, ptx)
