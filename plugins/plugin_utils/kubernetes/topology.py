# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which hosts form the control plane, and what the cluster calls a node."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..core.inventory import CONTROL_PLANE, FLEET
from ..core.node import Node
from ..core.settings import Settings


def control_plane(groups: Mapping[str, Sequence[str]]) -> list[str]:
    """A fleet of one host is its own control plane."""
    fleet = groups.get(FLEET) or groups.get("all") or []
    return list(groups.get(CONTROL_PLANE) or (fleet if len(fleet) == 1 else []))


def state(node: Node) -> Mapping[str, Any]:
    return node.system.get("kubernetes") or {}


def node_name(node: Node, settings: Settings) -> str:
    """A member's certificate knows best."""
    return str(
        state(node).get("node_name") or settings["kubernetes_node_name"] or (node.system["hostname"] or "").lower()
    )
