# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Each card's record across the fleet: what runs saw of it, and what the nodes' watches noted between them.

A node's file holds the records of the cards that it has had. cards.json joins them by UUID, and so follows a card that
moves.
"""

import copy
import datetime
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ...module_utils.components.health.store import MAX_CARDS
from ...module_utils.gpu import cards
from ...module_utils.gpu.cards import CardRecord
from ...module_utils.gpu.signals import Gpu
from ..core.acceptance import OF_THE_CARD
from .record import UNREADABLE, Record

FILE = "cards.json"

Cards = dict[str, CardRecord]


def after(record: Record, before: Mapping[str, CardRecord]) -> Cards:
    """A node's cards with this run added."""
    facts, known = record["facts"], copy.deepcopy(dict(before))
    if not facts:
        return known
    watch = facts["gpu_node"].get("health")
    join(known, watch["cards"] if watch else ())
    time, node = seconds(record["time"]), facts["gpu_node"].get("hostname") or record["name"]
    for gpu in facts["nvidia_gpus"] or ():
        if uuid := gpu.get("uuid"):
            card, address = known.setdefault(uuid, cards.new(uuid)), gpu["pci_address"]
            cards.observe(card, gpu, seconds(record.get("facts_time") or record["time"]), node)
            results = [
                f"{item['name']} {item['status']}" for item in record["proofs"] if item.get("pci_address") == address
            ]
            if results:
                cards.note(card, "proof", ", ".join(dict.fromkeys(results)), time, node, address)
    for item in record["findings"]:
        if (
            "gpu" in item
            and item["gpu"]["uuid"] in known
            and item["severity"] != "info"
            and not item["id"].startswith("health-")
        ):
            card = known[item["gpu"]["uuid"] or ""]
            cards.note(card, "finding", f"{item['id']}: {item['message']}", time, node, item["gpu"]["pci_address"])
    for gpu in facts["nvidia_gpus"] or () if record.get("acceptance") else ():
        _note_rates(known.get(gpu["uuid"] or ""), gpu, record, node)
    latest = sorted(known, key=lambda uuid: max((entry["time"] for entry in known[uuid]["entries"]), default=0))
    present = {gpu.get("uuid") for gpu in facts["nvidia_gpus"] or ()}
    return {uuid: card for uuid, card in known.items() if uuid in present or uuid in latest[-MAX_CARDS:]}


def _note_rates(card: CardRecord | None, gpu: Gpu, record: Record, node: str) -> None:
    measures = record["acceptance"]["measures"] if record["acceptance"] else []
    own = [item for item in measures if item["gpu"] == gpu["pci_address"] and item["rate"] in OF_THE_CARD]
    if card and own:
        rates = {"power_limit_w": gpu["power_limit_w"], **{item["rate"]: item["value"] for item in own}}
        # Only a good result is a yardstick, and bad ones must not push it out.
        kind = "rates" if all(item["verdict"] == "ok" for item in own) else "low rates"
        cards.note(card, kind, json.dumps(rates), seconds(record["time"]), node, gpu["pci_address"])


def best_rates(card: CardRecord | None, power_limit: float | None) -> dict[str, float]:
    """Of its accepted runs under this power limit."""
    runs = [json.loads(entry["detail"]) for entry in (card["entries"] if card else ()) if entry["kind"] == "rates"]
    alike = [run for run in runs if run["power_limit_w"] == power_limit]
    return {rate: max(run.get(rate, 0) for run in alike) for rate in OF_THE_CARD} if alike else {}


def join(known: Cards, records: Iterable[CardRecord]) -> None:
    for record in records:
        uuid = record["uuid"]
        known[uuid] = cards.merged(known[uuid], record) if uuid in known else copy.deepcopy(record)


def repaired_since(known: Mapping[str, CardRecord], uuid: str | None, since: str) -> bool:
    """Whether a node's watch has proved the card after that time."""
    entries = known[uuid]["entries"] if uuid and uuid in known else ()
    return any(entry["kind"] == "repaired" and entry["time"] >= seconds(since) for entry in entries)


def away_from(record: CardRecord, node: str | None) -> CardRecord:
    return {**record, "entries": [entry for entry in record["entries"] if entry["node"] != node]}


def condensed(card: CardRecord) -> list[list[Any]]:
    """Rows of [first time, last time, count, kind, node, address, detail]. Repeats within a kind share a row."""
    rows: list[list[Any]] = []
    latest: dict[str, list[Any]] = {}
    try:
        for entry in card["entries"]:
            time, kind = int(entry["time"]), str(entry["kind"])
            said = [kind, str(entry["node"]), str(entry["pci_address"] or ""), str(entry["detail"])]
            if kind in latest and latest[kind][3:] == said:
                latest[kind][1:3] = time, latest[kind][2] + 1
            else:
                latest[kind] = [time, time, 1, *said]
                rows.append(latest[kind])
    except UNREADABLE:
        return []
    return rows


def render(known: Cards) -> bytes:
    return json.dumps({"format": cards.FORMAT, "cards": known}).encode() + b"\n"


def read(folder: Path) -> Cards:
    """The next report makes the file anew, so a damaged one loses nothing."""
    try:
        stored = json.loads((folder / FILE).read_bytes())
        return {uuid: card for uuid, card in stored["cards"].items() if cards.UUID.fullmatch(uuid)}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def seconds(time: str) -> float:
    return datetime.datetime.fromisoformat(time).timestamp()
