# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The node's watch: gpufleet-health and its timer."""

from ...planner.component import Component, always
from . import plan, rules

COMPONENT = Component(
    name="health",
    roles=("health",),
    sections={"health": plan.HealthPlan | None},
    needs=always("driver"),
    facts=("health",),
    plan=plan.plan_health,
    rules=rules.findings,
    drift=plan.differences,
)
