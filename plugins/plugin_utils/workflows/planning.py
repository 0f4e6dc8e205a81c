# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's plan and findings for one purpose: the components, with the steps before and after them."""

from collections.abc import Iterable

from ...module_utils.core.findings import Finding
from ...module_utils.gpu.known import accepted
from ..components import ALL
from ..components.driver import owners
from ..components.driver.repositories import plan_repositories
from ..components.environments.usability import foresee_driver_change
from ..core import known_findings
from ..core.finding_catalog import completed
from ..core.purpose import READ_ONLY, Purpose
from ..planner import host, plan, severity
from ..planner.draft import Draft
from . import drift, modulefiles, uninstall, upgrade
from .bundle_check import check_bundle
from .diagnosis import diagnose

BEFORE = (upgrade.heed_lease, owners.narrow_components, host.plan_platform, host.check_gpus, upgrade.heed_unfinished)
AFTER = (
    modulefiles.plan_modulefiles,
    upgrade.plan_upgrade,
    foresee_driver_change,
    plan_repositories,
    host.check_space,
    check_bundle,
)
KEYS = plan.shape(ALL, {**upgrade.SECTIONS, **uninstall.SECTIONS, **modulefiles.SECTIONS})


def make_plan(draft: Draft, only: Iterable[str] | None = None) -> Draft:
    """Fill in draft.plan and draft.findings. A finding of severity error stops the node."""
    draft.node = draft.node.ignoring(draft.settings)
    plan.begin(draft, KEYS, ALL, only)
    draft.plan["replaces_driver"] = False
    known = known_findings.read(draft.settings)
    observed = diagnose(draft)
    whole = not any(item["id"] == "facts-incomplete" and item["severity"] == "error" for item in observed)
    if whole:
        observed = [accepted(item, known, draft.node.gpus) for item in observed]
    if draft.purpose is Purpose.UNINSTALL:
        draft.attempt(upgrade.heed_lease, host.plan_platform, uninstall.plan_uninstall)
        # It needs no working driver, and must not call a broken node healthy either.
        faults: list[Finding] = [{**item, "severity": "warning"} for item in observed if item["severity"] == "error"]
        draft.findings = completed(draft.findings + faults)
        return draft
    if whole:
        plan.fill(draft, ALL, BEFORE, AFTER)
    planned = completed(draft.findings)
    refusals = [item for item in planned if item["severity"] == "error"]
    if draft.purpose in READ_ONLY:
        advice = severity.as_advice(planned, observed)
        observed = [severity.with_obstacles(item, refusals) for item in observed]
        if draft.purpose is not Purpose.DOCTOR:
            observed = [severity.unless_irrelevant(item, draft) for item in observed]
        draft.findings = []
        if whole:
            draft.attempt(drift.check_inventory)
        draft.findings = completed(observed + draft.findings + advice)
    else:
        refused = {item["id"] for item in refusals}
        others = [
            severity.unless_repaired(item, draft, ALL, bool(refused)) for item in observed if item["id"] not in refused
        ]
        draft.findings = completed(planned + others)
    return draft
