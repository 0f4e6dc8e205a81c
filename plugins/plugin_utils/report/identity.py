# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which card is, or was, in each of a node's slots. One that has left the bus no longer says so itself."""

from collections.abc import Mapping
from typing import Any

from . import history
from .record import UNREADABLE, Record

Identity = dict[str, str | None]


def slots(record: Record) -> dict[str, Identity] | None:
    """None if the GPUs could not be listed."""
    gpus = record["facts"].get("nvidia_gpus") if record["facts"] else None
    if gpus is None:
        return None
    uuids = {card["pci_address"]: card["uuid"] for card in (record.get("history") or {}).get("gpus", ())}
    return {
        gpu["pci_address"]: {"uuid": gpu.get("uuid") or uuids.get(gpu["pci_address"]), "vbios": gpu.get("vbios")}
        for gpu in gpus
    }


def remembered(record: Record) -> dict[str, Any]:
    """The fields of a node's summary that come from its history. A damaged history does not hide the node."""
    try:
        known = history.of(record)
        proved = known["proved"] and {key: _text(known["proved"][key]) for key in ("time", "driver")}
        return {"proved": proved or None, "silent_gpus": _silent(record, known)}
    except UNREADABLE:
        return {"proved": None, "silent_gpus": []}


def _silent(record: Record, known: Mapping[str, Any]) -> list[Identity]:
    """The cards that the node has had and that do not name themselves now: `unnamed`, `missing` or `former`."""
    gpus = (record["facts"] and record["facts"].get("nvidia_gpus")) or []
    named, present = {gpu.get("uuid") for gpu in gpus}, {gpu["pci_address"] for gpu in gpus}
    cards = {uuid: card for uuid, card in known.get("cards", {}).items() if uuid not in named}
    silent = []
    for slot in known["gpus"]:
        address, uuid = slot["pci_address"], slot["uuid"]
        if address in present and uuid and uuid in named:
            continue
        # The node's watch may have known a card that no run ever saw working.
        uuid = uuid or next((other for other in reversed(cards) if _last_slot(cards[other]) == address), None)
        if uuid or address not in present:
            state = "unnamed" if address in present else "missing"
            silent.append(_identity(state, address, uuid, cards.pop(uuid, {})))
    return silent + [_identity("former", _last_slot(card), uuid, card) for uuid, card in cards.items()]


def _last_slot(card: Mapping[str, Any]) -> str | None:
    return next((entry["pci_address"] for entry in reversed(card["entries"]) if entry["pci_address"]), None)


def _identity(state: str, address: str | None, uuid: str | None, card: Mapping[str, Any]) -> Identity:
    said = {"pci_address": address, "uuid": uuid, "serial": card.get("serial"), "name": card.get("name")}
    return {"state": state, **{key: _text(value) for key, value in said.items()}}


def _text(value: Any) -> str | None:
    return str(value) if value else None
