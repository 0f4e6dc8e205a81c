# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Every rule for a GPU that the driver has started."""

from typing import Iterator

from ...core.findings import Finding
from ..signals import Gpu
from . import card, links
from .scene import Scene

RULES = (card.wear, card.slowdown, card.readiness, links.pcie, links.nvlink, links.fabric, card.unknowns)


def findings(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    for rule in RULES:
        yield from rule(scene, gpu)
