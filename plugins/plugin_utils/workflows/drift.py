# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where a node differs from what its inventory names. `doctor` warns of that, and `verify` fails."""

from ...module_utils.core.findings import finding
from ..components import ALL
from ..components.cuda.drift import other_default
from ..components.driver.plan import installed_version
from ..components.driver.release import below_minimum
from ..core.purpose import Purpose
from ..planner.draft import Draft


def check_inventory(draft: Draft) -> None:
    """An upgrade answers for the driver that it has just installed, or gone back to, and for nothing else."""
    if draft.during_upgrade:
        return
    version = draft.node.driver["loaded_version"] or installed_version(draft.node)
    if version and (too_old := below_minimum(draft, version)):
        draft.findings.append(too_old.finding)
    absent = [clause for component in ALL.among(draft.plan["components"]) for clause in component.drift(draft)]
    differs = absent or list(other_default(draft))
    if differs:
        severity = "error" if absent and draft.purpose is Purpose.VERIFY else "warning"
        message = f"The node differs from its inventory: {'; '.join(differs)}."
        draft.findings.append(finding("inventory-drift", message, severity=severity))
