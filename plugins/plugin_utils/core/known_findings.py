# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""gpufleet_known_findings: what the site knows of and accepts."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...module_utils.core.findings import Finding, Problem
from ...module_utils.gpu.ours import normal_name
from .finding_catalog import kinds
from .spelling import nearest

NAME = "gpufleet_known_findings"
FIELDS = {"id", "reason", "gpu"}


def read(settings: Mapping[str, Any] | None) -> list[dict[str, str]]:
    entries = []
    for typed in (settings or {}).get(NAME) or ():
        given = typed if isinstance(typed, Mapping) else {"id": typed}
        entry = {key: str(value).strip() for key, value in given.items() if value is not None}
        if "id" not in entry or entry.keys() - FIELDS:
            raise Problem("setting-invalid", f"An entry of {NAME} takes id, reason and gpu.", [str(typed)])
        if entry["id"] not in kinds():
            message = f"{NAME} has {entry['id']}, which is no finding; the nearest is {nearest(entry['id'], kinds())}."
            raise Problem("setting-invalid", message)
        if "gpu" in entry and not entry["gpu"].upper().startswith("GPU-"):
            entry["gpu"] = normal_name(entry["gpu"])
        entries.append(entry)
    return entries


def accepted(item: Finding, entries: Iterable[Mapping[str, str]], gpus: Iterable[Mapping[str, Any]]) -> Finding:
    """An entry for one card covers a finding only if that names no other."""
    text = " ".join([item["message"], *item["evidence"]]).lower()
    # The kernel's log leaves the function number out of an address.
    named = [gpu for gpu in gpus if gpu["pci_address"].rpartition(".")[0] in text]
    own = [entry for entry in entries if entry["id"] == item["id"]]
    general = [entry for entry in own if "gpu" not in entry]
    by_card = [[entry for entry in own if _is_about(entry, gpu)] for gpu in named]
    off_the_bus = [entry for entry in own if "gpu" in entry and entry["gpu"].lower() in text]
    covering = general or (off_the_bus if not named else by_card[0] if all(by_card) else [])
    if not covering or item["severity"] == "info":
        return item
    reason = covering[0].get("reason") or f"it is in {NAME}"
    return {**item, "severity": "info", "evidence": [*item["evidence"], f"Known: {reason}"]}


def _is_about(entry: Mapping[str, str], gpu: Mapping[str, Any]) -> bool:
    return entry.get("gpu", "").lower() in {str(gpu.get(key)).lower() for key in ("pci_address", "pci_id", "uuid")}
