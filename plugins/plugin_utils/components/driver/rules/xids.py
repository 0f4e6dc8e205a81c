# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What an Xid means. Most are a program's own fault, and say nothing about the GPU."""

from collections.abc import Iterator

from .....module_utils.core.findings import Finding, finding
from .....module_utils.gpu.gpus import Gpu
from ....core.evidence import Event, label, logged
from ....core.node import Node

NEEDS_ACTION = {
    48: "gpu-hardware-fault",  # double-bit ECC error
    64: "gpu-hardware-fault",  # bad memory could not be set aside
    74: "gpu-hardware-fault",  # NVLink error
    79: "gpu-off-bus",
    95: "gpu-hardware-fault",  # uncontained memory error
    119: "gpu-init-failed",  # GSP timeout
    120: "gpu-init-failed",  # GSP error
    154: "gpu-hardware-fault",  # the driver asks for a recovery action
}
HARMLESS = {
    13: "a program's exception",
    31: "a program's illegal memory access",
    43: "a program was stopped after its own fault",
    45: "work was cleaned up after an earlier error or a killed program",
    63: "bad memory was set aside",
    92: "many memory errors were corrected",
    94: "a memory error was contained; restart the program that met it",
}


def of_kind(node: Node, kind: str, address: str | None = None) -> list[Event]:
    """The Xids that call for that finding, less those of GPUs that have recovered since."""
    working = {gpu["pci_address"] for gpu in node.gpus if gpu["answers"]}
    return [
        event
        for event in logged(node, "xid", address)
        if NEEDS_ACTION.get(event["code"]) == kind and not (event["cleared"] and event["pci_address"] in working)
    ]


def harmless(node: Node, gpu: Gpu) -> Iterator[Finding]:
    """For a GPU with no open fault. A code that is not known to be harmless is a warning."""
    events = logged(node, "xid", gpu["pci_address"])
    if events:
        meanings = ", ".join(f"{event['code']} ({_meaning(event['code'])})" for event in events)
        doubtful = any(event["code"] not in HARMLESS for event in events)
        fix = "Look the code up in NVIDIA's Xid catalogue, and run the verify playbook." if doubtful else None
        message = f"{label(gpu)} logged Xid {meanings}."
        yield finding("gpu-xid", message, map(quoted, events), fix, "warning" if doubtful else "info")


def quoted(event: Event) -> str:
    return event["text"] + (f" [{event['count']} times]" if event["count"] > 1 else "")


def _meaning(code: int) -> str:
    return HARMLESS.get(code, "the GPU has recovered since" if code in NEEDS_ACTION else "not classified")
