# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How a pod that names no RuntimeClass gets the GPUs that it was allotted, and no others.

With CDI, plain runc does it. An older containerd needs NVIDIA's runtime as its default, and then that runtime must not
believe NVIDIA_VISIBLE_DEVICES, which every CUDA image sets to all.
"""

from typing import Any

from ....module_utils.components.containers.config_text import dig
from ....module_utils.core.versions import at_least
from ...core.node import Node
from ...kubernetes.topology import state
from ...planner.draft import Draft
from . import engines as container_engines
from .rules import cri_engine
from .sections import ContainersPlan

CDI, MOUNTS, VARIABLE = "cdi", "mounts", "variable"
# The first that reads every spec which the device plugin may write.
FIRST_WITH_CDI = "1.7.16"


def of(node: Node) -> str:
    """As the node stands."""
    name, engine = cri_engine(node)
    if name == "containerd" and dig(engine, "live", "cdi") and at_least(engine["version"] or "0", FIRST_WITH_CDI):
        return CDI
    return MOUNTS if dig(node.system, "containers", "toolkit", "mount_requests") else VARIABLE


def arrange(draft: Draft, plan: ContainersPlan) -> None:
    """Only on a member that we set up, and only for our device plugin, which has to do its part."""
    node, want, toolkit = draft.node, plan["wants"].get("containerd"), plan["toolkit"]
    joins = container_engines.builds_cluster(draft) and not state(node).get("distribution")
    if want is None or not toolkit or not draft.wants("device_plugin") or not (joins or node.is_ours("kubernetes")):
        return
    if _has_cdi(draft, plan, node.system["containers"]["engines"].get("containerd")):
        want["cdi"] = True
    elif of(node) == MOUNTS:
        want["default_runtime"] = "nvidia"
    # Docker's --gpus works through the variable, and so does a running GPU pod whenever its container restarts.
    elif "docker" not in [*plan["engines"], *node.system["containers"]["engines"]] and not state(node).get("gpu_pods"):
        want["default_runtime"], toolkit["mount_requests"] = "nvidia", True
        draft.will("have NVIDIA's runtime give a pod only the GPUs that it was allotted")


def _has_cdi(draft: Draft, plan: ContainersPlan, engine: dict[str, Any] | None) -> bool:
    if engine:
        return at_least(engine["version"] or "0", FIRST_WITH_CDI)
    return not set(plan["install"]["packages"]) & set(container_engines.platform_data(draft).get("before_cdi", ()))
