# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Showing as info what gpufleet_known_findings accepts, for the node or for one card."""

from typing import Any, Iterable, Mapping

from ..core.findings import Finding

NAME = "gpufleet_known_findings"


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
    known = item.copy()
    known["severity"], known["evidence"] = "info", [*item["evidence"], f"Known: {reason}"]
    return known


def _is_about(entry: Mapping[str, str], gpu: Mapping[str, Any]) -> bool:
    return entry.get("gpu", "").lower() in {str(gpu.get(key)).lower() for key in ("pci_address", "pci_id", "uuid")}
