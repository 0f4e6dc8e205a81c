# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What has changed on a node since its previous run. Its file keeps an outline of that run as `previous`."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import identity
from .record import UNREADABLE, Record
from .verdict import status_of
from .versions import running

Outline = dict[str, Any]
# For each node and the time of its result, the severity of each finding.
PeerFindings = dict[tuple[str, str], dict[str, str]]


def peer_findings(folder: Path) -> PeerFindings:
    """Only the last report has them. Without them a node that stays odd would seem to turn odd in every run."""
    try:
        return {
            (name, node["time"]): {
                item["id"]: item["severity"] for item in node["findings"] if item["id"].startswith("peer-")
            }
            for name, node in json.loads((folder / "fleet.json").read_bytes())["nodes"].items()
        }
    except (OSError, RecursionError, *UNREADABLE):
        return {}


def previous(earlier: Record | None, among_peers: PeerFindings) -> Outline | None:
    """The outline for the record that replaces `earlier`."""
    if earlier is None or earlier.get("unfinished"):
        return earlier.get("previous") if earlier else None
    try:
        peers = among_peers.get((earlier["name"], earlier["time"]), {})
        found = [*earlier["findings"], *({"id": kind, "severity": severity} for kind, severity in peers.items())]
        unseen = {} if _was_read(earlier) else (earlier.get("previous") or {}).get("findings", {})
        return {
            "time": earlier["time"],
            "purpose": earlier["purpose"],
            "status": status_of({**earlier, "findings": found}),
            "findings": unseen | _severities(found),
            "versions": running(earlier["facts"]) if earlier["facts"] else None,
            "gpus": identity.slots(earlier),
        }
    except UNREADABLE:
        return None


def since(before: Outline | None, node: Mapping[str, Any]) -> dict[str, Any] | None:
    """For a node's summary. None if there are no two whole runs to compare."""
    if not before or node["unfinished"]:
        return None
    try:
        items = [
            {"what": what, "subject": str(subject), "before": old and str(old), "after": new}
            for what, subject, old, new in _pairs(before, node)
            if old != new
        ]
        return {"time": str(before["time"]), "purpose": str(before["purpose"]), "items": items}
    except UNREADABLE:
        return None


def _pairs(before: Outline, node: Mapping[str, Any]) -> Iterator[tuple[str, str, str | None, str | None]]:
    yield "status", "", before["status"], node["status"]
    found = _severities(node["findings"])
    # A finding has not gone just because nobody could look.
    for kind in sorted({*found, *(before["findings"] if _was_read(node) else ())}):
        yield "finding", kind, before["findings"].get(kind), found.get(kind)
    if not before["versions"]:
        return
    for part, version in node["versions"].items():
        yield "version", part, before["versions"].get(part), version
    if before["gpus"] is None or not node["gpus_listed"]:
        return
    gpus = {gpu["pci_address"]: gpu for gpu in node["gpus"]}
    for address in sorted({*before["gpus"], *gpus}):
        old, new = before["gpus"].get(address), gpus.get(address)
        if not old or not new:
            yield "gpu", address, old and (old["uuid"] or "present"), new and (new["uuid"] or "present")
            continue
        # Without a working driver a card tells neither, and is still the same card.
        for what, key in (("gpu", "uuid"), ("vbios", "vbios")):
            if old[key] and new[key]:
                yield what, address, old[key], new[key]


def _severities(findings: list[Any]) -> dict[str, str]:
    """Findings come with the worst first, and that one counts."""
    return {item["id"]: item["severity"] for item in reversed(findings)}


def _was_read(node: Mapping[str, Any]) -> bool:
    return bool(node["reachable"]) and node.get("facts_time") == node["time"]
