# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What is wrong with a node as it stands, by the rules of every component whose facts could be read."""

from ...module_utils.core.findings import Finding, finding
from ..components import ALL
from ..components.driver.rules.walk import hardware_faults
from ..core.finding_catalog import completed
from ..planner.draft import Draft


def diagnose(draft: Draft) -> list[Finding]:
    node = draft.node
    failed = node.system.get("failed_collectors") or []
    dispensable = {name for component in ALL for name in component.facts}
    found = [
        finding(
            "facts-incomplete",
            f"The node's {name} facts could not be read.",
            [node.system["unchecked"][name]],
            severity="warning" if name in dispensable else "error",
        )
        for name in failed
    ]
    if not dispensable.issuperset(failed):
        return completed(found + hardware_faults(node))
    for component in ALL:
        if set(component.facts).isdisjoint(failed):
            found += component.rules(draft)
    return completed(found)
