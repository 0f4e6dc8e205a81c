# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Small readings of the facts that several rules share."""

from typing import Any

from ...module_utils.gpu.gpus import Gpu
from .node import Node

Event = dict[str, Any]


def label(gpu: Gpu) -> str:
    return f"{gpu['name'] or 'The GPU'} at {gpu['pci_address']}"


def logged(node: Node, kind: str, address: str | None = None) -> list[Event]:
    """This boot's kernel messages of one kind, for one GPU or for all."""
    events = node.driver["kernel_events"] or []
    return [event for event in events if event["kind"] == kind and address in (None, event["pci_address"])]


def said_by_smi(node: Node) -> list[str]:
    return ["nvidia-smi: " + line for line in node.driver["smi"]["output"].splitlines()]


def driver_answers(node: Node) -> bool:
    return any(gpu["answers"] for gpu in node.gpus)
