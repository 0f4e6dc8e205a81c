# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which of an inventory's hosts are the fleet."""

import re
from collections.abc import Mapping, Sequence

from ...module_utils.core.findings import Problem
from .spelling import within_slips

FLEET = "gpu_nodes"
CONTROL_PLANE = "kubernetes_control_plane"


def fleet_pattern(groups: Mapping[str, Sequence[str]]) -> str:
    for expected in (FLEET, CONTROL_PLANE):
        near = [name for name in groups if within_slips(_letters(name), _letters(expected), 1)]
        if near and expected not in groups:
            raise Problem("setting-invalid", f"The inventory has the group {near[0]}, but not {expected}. Rename it.")
    if FLEET in groups and not groups[FLEET]:
        raise Problem("setting-invalid", f"The inventory's group {FLEET} has no host.")
    if not groups.get("all"):
        raise Problem("setting-invalid", "The inventory has no host. Check the file or folder given with -i.")
    return ":".join(name for name in (FLEET, CONTROL_PLANE) if name in groups) if FLEET in groups else "all"


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
