# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Drivers that someone else installs and replaces. Nothing is planned against them."""

from typing import NamedTuple

from ....module_utils.core.findings import Problem, finding
from ....module_utils.core.versions import belongs_to
from ...core.node import Node
from ...core.purpose import Purpose
from ...planner.draft import Draft


class Owner(NamedTuple):
    name: str
    how_to_change: str
    # Whether the host's own programs can use CUDA.
    computes: bool


OWNERS = {
    "gpu-operator": Owner("the GPU Operator", "Set driver.version in the Operator's ClusterPolicy.", False),
    "vgpu-host": Owner("NVIDIA's vGPU manager", "Install another vGPU manager from NVIDIA's licensing portal.", False),
    "vgpu-guest": Owner("a vGPU guest", "Install the guest driver that belongs to the host's vGPU release.", True),
}


def of(node: Node) -> Owner:
    return OWNERS[node.driver["owner"] or ""]


def narrow_components(draft: Draft) -> None:
    """Where the host has no CUDA, whatever would use it belongs to the owner too."""
    if not draft.node.driver.get("owner"):
        return
    owner = of(draft.node)
    left_out = [] if owner.computes else [name for name in draft.plan["components"] if name != "driver"]
    draft.plan["components"] = [name for name in draft.plan["components"] if name not in left_out]
    draft.plan["host_computes"] = owner.computes
    also = f" So are these components: {', '.join(left_out)}." if left_out else ""
    message = f"The driver belongs to {owner.name}, and is left alone.{also}"
    draft.findings.append(finding("driver-not-ours", message, fix=owner.how_to_change, severity="info"))


def refuse_changes(draft: Draft, wanted: str) -> None:
    owner, version = of(draft.node), draft.plan["driver"]["version"]
    other_driver = wanted != "auto" and not belongs_to(version, wanted)
    other_kernel = draft.target_kernel != draft.node.kernel["release"]
    if draft.purpose in (Purpose.SITE, Purpose.UPGRADE) and (other_driver or other_kernel):
        what = f"driver {wanted}" if other_driver else f"kernel {draft.target_kernel}"
        message = f"The inventory asks for {what}, and driver {version} belongs to {owner.name}."
        raise Problem("driver-not-ours", message, fix=f"Take that out of this node's variables. {owner.how_to_change}")
