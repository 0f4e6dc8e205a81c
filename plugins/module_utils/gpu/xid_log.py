# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The Xids of GPUs and the SXids of NVSwitches in the kernel's log, summed up by device and code."""

import copy
import re
from typing import Any, Dict, Iterable, List, Optional, Tuple

from ..system.pci import ADDRESS, normal_address

Event = Dict[str, Any]

MAX_EVENTS = 200
MAX_OCCASIONS = 8
MAX_PLACES = 4
RECOVERY_ACTION = 154
# One crash of a program logs many lines, and often no process id.
SAME_OCCASION_SECONDS = 60

_LINE = re.compile(r"(?:NVRM: *|(S))Xid \((?:PCI:)?({0})[^)\n]*\): (\d{{1,5}})\b.*".format(ADDRESS))
_STAMP = re.compile(r"\[ *(\d{1,10}\.\d+)\]")
_LABEL = re.compile(r"\b(Fatal|Non-?fatal)\b")
_FOLLOW_UP = re.compile(r"\): \d+, (?:Severity \d|Data \{)")


def summarise(lines: Iterable[str], earlier: Iterable[Event] = ()) -> List[Event]:
    """An event is `cleared` once the driver was loaded anew, or has said that the GPU needs no more recovery."""
    events = {_key(event): copy.deepcopy(event) for event in earlier}
    for line in lines:
        match = _LINE.search(line)
        if not match:
            _clear(events, None, "NVRM: loading NVIDIA" in line)
            continue
        kind, address, code = "sxid" if match.group(1) else "xid", normal_address(match.group(2)), int(match.group(3))
        if _FOLLOW_UP.search(line):
            continue
        text = match.group().replace("NVRM:", "", 1).strip()[:300]
        # A program's name is its user's choice, and may look like any other part of the line.
        said = re.sub(r"name=.{0,15}, ", "", text, count=1)
        label = _LABEL.search(said)
        seen = {"kind": kind, "pci_address": address, "code": code, "fatal": label and label.group() == "Fatal"}
        _add(events, seen, text, line)
        cause = re.search(r"caused by previous Xid (\d{1,4})$", said)
        if cause and not any(key[:3] == (kind, address, int(cause.group(1))) for key in events):
            _add(events, dict(seen, code=int(cause.group(1)), inferred=True), text, line)
        _clear(events, address, kind == "xid" and code == RECOVERY_ACTION and asked_for(said) == 0)
    return list(events.values())


def asked_for(text: str) -> Optional[int]:
    """The recovery action in a line of Xid 154."""
    found = re.findall(r"to 0x([0-9a-f]{1,2})\b", text)
    return int(found[-1], 16) if found else None


def line_of(event: Event) -> str:
    """Tells an event's latest line from any later one."""
    return f"{event.get('stamp') or event['count']} {event['text']}"


def _key(event: Event) -> Tuple[Any, ...]:
    return event["kind"], event["pci_address"], event["code"], event["fatal"]


def _clear(events: Dict[Tuple[Any, ...], Event], address: Optional[str], recovered: bool) -> None:
    for event in events.values() if recovered else ():
        event["cleared"] |= address in (None, event["pci_address"])


def _add(events: Dict[Tuple[Any, ...], Event], seen: Event, text: str, line: str) -> None:
    if _key(seen) not in events and len(events) >= MAX_EVENTS:
        return
    stamp = _STAMP.search(line.partition("Xid (")[0])
    event = events.setdefault(_key(seen), dict(seen, count=0, occasions=[]))
    event.update(count=event["count"] + 1, text=text, cleared=False, proved=False, inferred="inferred" in seen)
    event["stamp"] = float(stamp.group(1)) if stamp else None
    _note_occasion(event)


def _note_occasion(event: Event) -> None:
    """Which programs met it, and where on the chip."""
    program = re.search(r"pid=(\d{1,10})(?:, name=([^,]*))?", event["text"])
    pid, name = program.groups() if program else (None, None)
    last = event["occasions"][-1] if event["occasions"] else None
    soon = last and abs((event["stamp"] or 0) - (last["stamp"] or 0)) < SAME_OCCASION_SECONDS
    if not last or not (pid == last["pid"] if pid and last["pid"] else soon):
        last = {"stamp": event["stamp"], "pid": pid, "name": name, "places": []}
        event["occasions"] = event["occasions"][1 - MAX_OCCASIONS :] + [last]
    last["places"] = sorted({*last["places"], *re.findall(r"GPC \d+, TPC \d+", event["text"])})[:MAX_PLACES]
