# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A card's record, on a node or on the controller: where it has been, its faults, repairs, counters and proofs."""

import re
from time import gmtime, strftime
from typing import Any, Dict, List, Mapping, Optional

from ..core.typed import TypedDict

FORMAT = 1
# Of each kind, so that many notes cannot push a fault out.
MAX_ENTRIES = 20
MAX_DETAIL = 300
STRIKES, STRIKE_SECONDS = 3, 30 * 86400
REPEAT_SECONDS = 7 * 86400
COUNTERS = ("lifetime_uncorrectable_errors", "lifetime_sram_errors", "remapped_rows", "retired_pages")
UUID = re.compile(r"GPU-[0-9a-fA-F-]{1,60}")


class Entry(TypedDict):
    # Seconds since 1970.
    time: int
    # seen, fault, finding, counters, proof, rates, low rates, repaired, released, replaced or missing
    kind: str
    node: str
    pci_address: Optional[str]
    detail: str


class CardRecord(TypedDict):
    format: int
    uuid: str
    serial: Optional[str]
    name: Optional[str]
    entries: List[Entry]


def new(uuid: str) -> CardRecord:
    return {"format": FORMAT, "uuid": uuid, "serial": None, "name": None, "entries": []}


def note(record: CardRecord, kind: str, detail: str, time: float, node: str, address: Optional[str]) -> None:
    """A sighting, counters or a finding that only repeat what is known are left out."""
    entry = Entry(time=int(time), kind=kind, node=node, pci_address=address, detail=detail[:MAX_DETAIL])
    alike = [other for other in record["entries"] if other["kind"] == kind]
    earlier = (
        [other for other in alike if entry["time"] - other["time"] < REPEAT_SECONDS]
        if kind == "finding"
        else alike[-1:]
    )
    repeats = any(dict(other, time=0) == dict(entry, time=0) for other in earlier)
    if not repeats or kind not in ("seen", "counters", "finding"):
        record["entries"] = _bounded(record["entries"] + [entry])


def observe(record: CardRecord, gpu: Mapping[str, Any], time: float, node: str) -> None:
    record["serial"], record["name"] = gpu.get("serial") or record["serial"], gpu.get("name") or record["name"]
    note(record, "seen", "", time, node, gpu["pci_address"])
    health: Dict[str, Any] = gpu.get("health") or {}
    counts = [f"{name} {health[name]}" for name in COUNTERS if health.get(name) is not None]
    if counts:
        note(record, "counters", ", ".join(counts), time, node, gpu["pci_address"])


def merged(record: CardRecord, other: CardRecord) -> CardRecord:
    entries = record["entries"] + [entry for entry in other["entries"] if entry not in record["entries"]]
    return {
        "format": FORMAT,
        "uuid": record["uuid"],
        "serial": record["serial"] or other["serial"],
        "name": record["name"] or other["name"],
        "entries": _bounded(sorted(entries, key=lambda entry: entry["time"]))
        if entries != record["entries"]
        else entries,
    }


def strikes(record: CardRecord) -> List[Entry]:
    """The faults that keep it out: three within 30 days, since a person last released it. Time does not lift that."""
    faults: List[Entry] = []
    for entry in record["entries"]:
        faults = [] if entry["kind"] == "released" else faults + [entry] * (entry["kind"] == "fault")
    for first, last in zip(faults, faults[STRIKES - 1 :]):
        if abs(last["time"] - first["time"]) <= STRIKE_SECONDS:
            return faults
    return []


def date_of(entry: Entry) -> str:
    return strftime("%Y-%m-%d %H:%M UTC", gmtime(entry["time"]))


def _bounded(entries: List[Entry]) -> List[Entry]:
    return [
        entry
        for position, entry in enumerate(entries)
        if sum(later["kind"] == entry["kind"] for later in entries[position:]) <= MAX_ENTRIES
    ]
