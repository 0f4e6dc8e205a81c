# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Small readings of the facts that several rules share."""

from ...module_utils.components.containers.config_text import dig
from ...module_utils.gpu.rules import board
from ...module_utils.gpu.rules.scene import Scene
from ...module_utils.gpu.xid_log import Event, line_of
from .node import Node


def scene_of(node: Node) -> Scene:
    """The log keeps an Xid until the next boot. The node's watch knows whether a proof has cleared it since."""
    proved = dig(node.system, "health", "proved_events") or ()
    events = [
        {**event, "cleared": True, "proved": True} if "code" in event and line_of(event) in proved else event
        for event in node.driver["kernel_events"] or []
    ]
    switches = bool((node.system.get("nvswitch") or {}).get("present"))
    set_up = switches and board.switches_set_up(node.usable_gpus, node.system.get("fabric_manager"))
    return Scene(node.watched_gpus, events, switches, set_up)


def logged(node: Node, kind: str, address: str | None = None) -> list[Event]:
    """This boot's kernel messages of one kind, for one GPU or for all."""
    return Scene((), node.driver["kernel_events"] or []).logged(kind, address)


def said_by_smi(node: Node) -> list[str]:
    return ["nvidia-smi: " + line for line in node.driver["smi"]["output"].splitlines()]


def driver_answers(node: Node) -> bool:
    return any(gpu["answers"] for gpu in node.gpus)
