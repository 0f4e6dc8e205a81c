# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How much a finding counts in a run, given what the run is for and what its plan mends."""

from ...module_utils.core.findings import Finding
from ..core.finding_catalog import kinds
from .draft import Draft


def as_advice(planned: list[Finding], observed: list[Finding]) -> list[Finding]:
    """What would stop `site` is not a fault of the node, unless its kind says so."""
    seen = {item["id"] for item in observed} | {"driver-below-minimum"}
    return [
        item if kinds().get(item["id"], {}).get("node_fault") else {**item, "severity": "info"}
        for item in planned
        if item["id"] not in seen
    ]


def unless_repaired(item: Finding, draft: Draft) -> Finding:
    """A fault does not stop the run that is about to mend it; the node is examined again afterwards."""
    kind = kinds().get(item["id"], {})
    if item["severity"] != "error":
        return item
    expected = draft.resumes and not kind.get("hardware")
    if expected or item["id"] in draft.repairs or draft.wants(*kind.get("repaired_by", ())):
        return {**item, "severity": "info", "fix": "Applying the plan repairs it.", "awaits_repair": True}
    return unless_irrelevant(item, draft)


def unless_irrelevant(item: Finding, draft: Draft) -> Finding:
    """A fault in something that none of the wanted components uses is only a warning."""
    blocks = kinds().get(item["id"], {}).get("blocks")
    if item["severity"] == "error" and blocks and not draft.wants(*blocks):
        return {**item, "severity": "warning"}
    return item
