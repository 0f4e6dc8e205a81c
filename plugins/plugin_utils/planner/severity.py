# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How much a finding counts in a run, given what the run is for and what its plan mends."""

import re

from ...module_utils.core.findings import Finding
from ..core.finding_catalog import kinds
from .component import Components
from .draft import Draft


def as_advice(planned: list[Finding], observed: list[Finding]) -> list[Finding]:
    """What would stop `site` is not a fault of the node, unless its kind says so."""
    seen = {item["id"] for item in observed} | {"driver-below-minimum"}
    return [
        item if kinds().get(item["id"], {}).get("node_fault") else {**item, "severity": "info"}
        for item in planned
        if item["id"] not in seen
    ]


def unless_repaired(item: Finding, draft: Draft, components: Components, is_refused: bool) -> Finding:
    """A fault does not stop the run that is about to mend it; the node is examined again afterwards."""
    kind = kinds().get(item["id"], {})
    if item["severity"] != "error":
        return item
    menders = components.among(set(kind.get("repaired_by", ())) & set(draft.plan["components"]))
    if is_refused and (menders or item["id"] in draft.repairs):
        # The refusal is what stops the node, and what has to be seen to first.
        return {**item, "severity": "info", "awaits_repair": True}
    expected = draft.resumes and not kind.get("hardware")
    if expected or item["id"] in draft.repairs or any(component.mends(draft, item) for component in menders):
        return {**item, "severity": "info", "fix": "Applying the plan repairs it.", "awaits_repair": True}
    return unless_irrelevant(item, draft)


def with_obstacles(item: Finding, refusals: list[Finding]) -> Finding:
    """Advice to run `site` is of no use if `site` would refuse, so it says what to do first."""
    if not refusals or not re.search(r"[Rr]un (the )?site", item["fix"] or ""):
        return item
    first = refusals[0]
    return {**item, "fix": f"{item['fix']} As things are, site would refuse: {first['message']} {first['fix']}"}


def unless_irrelevant(item: Finding, draft: Draft) -> Finding:
    """A fault in something that none of the wanted components uses is only a warning."""
    blocks = kinds().get(item["id"], {}).get("blocks")
    if item["severity"] == "error" and blocks and not draft.wants(*blocks):
        return {**item, "severity": "warning"}
    return item
