# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What an Xid or SXid means. Most Xids are a program's own fault. The classes follow NVIDIA's catalogue."""

import re
from typing import Iterator, List, Optional

from ...core.findings import Finding, finding
from ..signals import Gpu
from ..xid_log import RECOVERY_ACTION, Event, asked_for
from .scene import Scene

FAULT, FIRMWARE, OFF_BUS = "gpu-hardware-fault", "gpu-init-failed", "gpu-off-bus"
NEEDS_ACTION = {
    46: (FAULT, "the GPU stopped processing"),
    48: (FAULT, "an uncorrectable memory error"),
    54: (FAULT, "a power cable is not connected"),
    62: (FAULT, "a microcontroller halted"),
    64: (FAULT, "bad memory could not be set aside"),
    74: (FAULT, "an NVLink error, here or at the far end"),
    79: (OFF_BUS, "the GPU fell off the bus"),
    95: (FAULT, "a memory error that was not contained"),
    110: (FAULT, "a security fault"),
    119: (FIRMWARE, "the firmware timed out"),
    120: (FIRMWARE, "a firmware error"),
    136: (FAULT, "NVLink training failed"),
    140: (FAULT, "an unrecovered memory error"),
    143: (FIRMWARE, "the GPU did not initialise"),
    151: (FAULT, "key rotation failed, which takes a reboot"),
    155: (FAULT, "an NVLink error"),
    156: (FAULT, "a part of the chip is to be retired"),
    158: (FAULT, "a fatal timeout"),
}
# These say themselves whether they are fatal.
NVLINK_5 = range(144, 151)
MILD_SUBCODES_OF_149 = (0x26, 0x28)
# GPU reset, node reboot, and drain and reset.
SEVERE_ACTIONS = (1, 2, 4)
HARMLESS = {
    "a program's exception": [13],
    "a program's illegal memory access": [31],
    "a program's bad command": [11, 25, 32, 69, 80],
    "a program's work stalled": [8],
    "a copy failed, often through its program": [39, 40, 41, 70, 71, 72, 75, 76, 77, 85, *range(126, 136)],
    "video or image work failed, often through its program": [60, 68, 82, 83, 84, 86, 88, 89, *range(96, 106), 139],
    "a program was stopped after its own fault": [43],
    "work was cleaned up after an earlier error or a killed program": [45],
    "a note that needs no action": [37, 38, 44, 66, 67, 93, 106, 107, 137, 141, 152, 153],
    "bad memory was set aside": [63],
    "errors were corrected": [92, 121],
    "a memory error was contained; restart the program that met it": [94],
}
DOUBTFUL = {
    "a context switch timed out, through the program or the GPU": [109],
    "an NVLink error, not known to be fatal": list(NVLINK_5),
    "the driver asks for a step short of a reset": [RECOVERY_ACTION],
    "details of an uncorrectable memory error": [171, 172],
}
# Repeats of these are no sign of a bad card.
NEVER_THE_CARD = (43, 45)
DAY = 86400
MANY_RUNS = 4

BOARD_FATAL_SXIDS = (10003, 12020, 22003, 22011, *range(23001, 23018))
WATCHED_SXIDS = (10001, 10002, 10004, 10005, 22012)


def action_for(event: Event) -> Optional[str]:
    """The finding that an event calls for while it is not cleared."""
    code = event["code"]
    if event["kind"] == "sxid":
        return "nvswitch-fault" if event["fatal"] or (event["fatal"] is None and code in BOARD_FATAL_SXIDS) else None
    if code == RECOVERY_ACTION:
        return FAULT if asked_for(event["text"]) in (None, *SEVERE_ACTIONS) else None
    if code in NVLINK_5:
        word = re.search(r"\(0x([0-9a-f]{8})", event["text"])
        mild = code == 149 and word and int(word.group(1), 16) >> 20 & 0x3F in MILD_SUBCODES_OF_149
        return FAULT if event.get("fatal") and not mild else None
    return NEEDS_ACTION[code][0] if code in NEEDS_ACTION else None


def of_kind(scene: Scene, kind: str, address: Optional[str] = None) -> List[Event]:
    """The Xids that call for that finding, less those of GPUs that have recovered since."""
    # A driver that hangs says nothing against a GPU that it holds.
    working = {
        gpu["pci_address"] for gpu in scene.gpus if gpu["answers"] is not False and gpu["bound_driver"] == "nvidia"
    }
    return [
        event
        for event in scene.logged("xid", address)
        if action_for(event) == kind
        and not (event.get("proved") or (event["cleared"] and event["pci_address"] in working))
    ]


def quoted(event: Event) -> str:
    return str(event["text"]) + (f" [{event['count']} times]" if event["count"] > 1 else "")


def meaning(event: Event) -> str:
    code = event["code"]
    if event["cleared"] and (action_for(event) or code == RECOVERY_ACTION):
        return "the GPU has recovered since"
    if code in NEEDS_ACTION:
        return NEEDS_ACTION[code][1]
    return next((text for text, codes in [*HARMLESS.items(), *DOUBTFUL.items()] if code in codes), "not classified")


def lesser(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    """For a GPU with no open fault. A code that is not known to be harmless is a warning."""
    events = scene.logged("xid", gpu["pci_address"])
    if not events:
        return
    said = "logged Xid " + ", ".join(dict.fromkeys(f"{event['code']} ({meaning(event)})" for event in events))
    evidence = [quoted(event) for event in events]
    repeats = [reason for reason in (_points_at_the_card(scene, event) for event in events) if reason]
    if repeats:
        fix = "Admin: drain the node and run verify with verify_burn_in. If that passes, the programs are at fault."
        yield scene.about(gpu, "gpu-xid", said, repeats + evidence, fix, "warning")
    elif not all(event.get("proved") or _is_harmless(event) for event in events):
        fix = "Admin: run the verify playbook. If the Xid comes again, send the vendor what the support playbook makes."
        yield scene.about(gpu, "gpu-xid", said, evidence, fix, "warning")
    else:
        yield scene.about(gpu, "gpu-xid", said, evidence, severity="info")


def of_switches(scene: Scene) -> Iterator[Finding]:
    for address in sorted({event["pci_address"] for event in scene.logged("sxid")}):
        events = scene.logged("sxid", address)
        fatal = [event for event in events if action_for(event) and not event["cleared"]]
        codes = ", ".join(sorted({str(event["code"]) for event in fatal or events}))
        if fatal:
            yield finding("nvswitch-fault", f"The NVSwitch at {address} logged fatal SXid {codes}.", map(quoted, fatal))
        else:
            watch = [event for event in events if event["code"] in WATCHED_SXIDS or action_for(event)]
            severity = "info" if all(event.get("proved") for event in watch) else "warning"
            message = f"The NVSwitch at {address} logged SXid {codes}, and works on."
            yield finding("nvswitch-sxid", message, map(quoted, events), severity=severity)


def _is_harmless(event: Event) -> bool:
    return any(event["code"] in codes for codes in HARMLESS.values())


def _points_at_the_card(scene: Scene, event: Event) -> Optional[str]:
    """A faulty program fails on whichever GPU it gets, and all over the chip."""
    code = event["code"]
    elsewhere = any(
        other["code"] == code and other["pci_address"] != event["pci_address"] for other in scene.logged("xid")
    )
    if elsewhere or code in NEVER_THE_CARD or event.get("proved") or not _is_harmless(event):
        return None
    recent = [item for item in event.get("occasions", ()) if (event["stamp"] or 0) - (item["stamp"] or 0) < DAY]
    places = [item["places"][0] for item in recent if len(item["places"]) == 1]
    if code == 13:
        twice = [place for place in places if places.count(place) > 1]
        return f"Xid 13 struck {twice[0]}, and no other part, in more than one run." if twice else None
    programs = {item["name"] for item in recent if item["name"]}
    if len(scene.gpus) > 1 and (len(programs) > 1 or len(recent) >= MANY_RUNS):
        return f"Xid {code} came in {len(recent)} runs within a day, on this GPU and no other."
    return None
