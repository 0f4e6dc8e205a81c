# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One archive for a vendor's ticket. It holds no setting of ours, and the tools' output has been scrubbed."""

import base64
import io
import json
import tarfile
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ...module_utils.components.health.support import Part
from ...module_utils.core.findings import Finding
from ...module_utils.core.text import printable
from ...module_utils.gpu import cards
from ...module_utils.gpu.cards import CardRecord
from ...module_utils.gpu.rules.scene import label
from ..core.finding_catalog import explained
from ..core.node import Node

# The other kinds of entry are in cards.json.
TOLD = ("fault", "finding", "repaired", "released", "replaced", "missing", "counters", "rates", "low rates")


def cards_of(node: Node, known: Mapping[str, CardRecord]) -> list[CardRecord]:
    """Also those that have left, since the ticket may be about one of them."""
    present = {gpu["uuid"] for gpu in node.gpus}
    here = (node.name, node.system["hostname"])
    return [card for uuid, card in known.items() if uuid in present or any(e["node"] in here for e in card["entries"])]


def summary(node: Node, findings: Sequence[Finding], records: Sequence[CardRecord], parts: Sequence[Part]) -> str:
    system, driver = node.system, node.driver
    problems = [item for item in findings if item["severity"] != "info" or item["id"] in ("gpu-xid", "nvswitch-sxid")]
    sections = {
        f"GPU support archive of {node.name}": [
            f"Made: {time.strftime('%Y-%m-%d %H:%M UTC', time.gmtime())}",
            f"System: {node.os['id']} {node.os['version']}, kernel {node.kernel['release']}, host {system['hostname']}",
            f"Driver: {driver['loaded_version'] or 'not loaded'} ({driver['flavor'] or 'no'} kernel modules)",
        ],
        "What is wrong": [explained(item) for item in problems] or ["Nothing was found."],
        "GPUs": list(_gpus(node, records)),
        "History of the cards": [line for card in records for line in _history(card)] or ["None is recorded."],
        "Files": ["cards.json"]
        + [part["name"] + (f": INCOMPLETE, {part['trouble']}" if part["trouble"] else "") for part in parts],
    }
    return printable("\n".join("\n".join([title, "-" * len(title), *lines, ""]) for title, lines in sections.items()))


def archive(
    name: str, text: str, records: Sequence[CardRecord], parts: Sequence[Part], scrub: Callable[[str], str]
) -> bytes:
    files = {"summary.txt": text, "cards.json": json.dumps(records, indent=1)}
    files |= {
        part["name"]: zlib.decompress(base64.b64decode(part["content"])).decode() for part in parts if part["content"]
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as output:
        for file, content in files.items():
            if content:
                data, member = scrub(content).encode(), tarfile.TarInfo(f"{name}/{file.rpartition('/')[2]}")
                member.size, member.mtime = len(data), int(time.time())
                output.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def _gpus(node: Node, records: Sequence[CardRecord]) -> Iterator[str]:
    for gpu in node.gpus:
        card: Mapping[str, Any] = gpu if gpu.get("serial") else _last_in_slot(node, gpu["pci_address"], records) or gpu
        said = {"serial": card.get("serial"), "UUID": card["uuid"], "VBIOS": gpu["vbios"]}
        yield f"{label(gpu)}: " + ", ".join(f"{word} {value or 'unknown'}" for word, value in said.items())


def _last_in_slot(node: Node, address: str, records: Sequence[CardRecord]) -> CardRecord | None:
    """For a card that no longer answers."""
    slot = (node.system["hostname"], address)
    seen = [(e["time"], card) for card in records for e in card["entries"] if (e["node"], e["pci_address"]) == slot]
    return max(seen, key=lambda sighting: sighting[0])[1] if seen else None


def _history(card: CardRecord) -> Iterator[str]:
    yield f"{card['name']}, serial {card['serial'] or 'unknown'}, UUID {card['uuid']}"
    for entry in card["entries"]:
        if entry["kind"] in TOLD:
            yield f"  {cards.date_of(entry)}, " + "{node}, {pci_address}, {kind}: {detail}".format(**entry)
