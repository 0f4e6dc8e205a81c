# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The GPUs' settings. Opening NVML takes time, so they are read only for the component."""

from typing import Dict, Optional

from ...core.findings import Problem
from ...core.typed import TypedDict
from ...gpu.settings import apply, declared
from ...gpu.settings.wanted import Card, Wanted
from ...system import modules
from ...system.host import Host

# It stands from before a change of MIG until the role has told the others. A boot tells them too, and removes it.
LAYOUT_UNTOLD = "/run/gpufleet/mig-layout-untold"


class GpuSettings(TypedDict):
    # By PCI address. Empty while no driver answers, and `unread` says why.
    cards: Dict[str, Card]
    unread: Optional[str]
    at_boot: Dict[str, Wanted]
    mig_manager: Optional[str]
    layout_untold: bool


def collect(host: Host) -> GpuSettings:
    found = GpuSettings(
        cards={},
        unread=None,
        at_boot={},
        mig_manager=declared.mig_manager(host),
        layout_untold=host.exists(LAYOUT_UNTOLD),
    )
    try:
        found["at_boot"] = declared.stored(declared.FILE)
        found["cards"] = apply.read() if modules.is_driver_loaded(host) else {}
    except Problem as problem:
        found["unread"] = " ".join([str(problem), *problem.finding["evidence"]])
    return found
