# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Facts, settings and the catalog in; exact versions and findings out. Nothing here touches a node."""

from collections.abc import Callable, Iterable

from ...module_utils.core.findings import Finding, Problem
from ..components.containers import plan as containers
from ..components.cuda import plan as cuda
from ..components.driver import boot as driver_boot
from ..components.driver import fabric_manager, kernel, repositories
from ..components.driver import plan as driver
from ..components.driver.rules.walk import diagnose
from ..components.kubernetes import plan as kubernetes
from ..core.finding_catalog import completed, kinds
from ..core.secrets import without_secrets
from ..core.settings import with_implied
from ..workflows import drift, training, uninstall, upgrade
from ..workflows.bundle import check as bundle
from . import host
from .draft import Draft

Step = Callable[[Draft], None]

# Nothing else can be planned when one of these refuses.
GATES: tuple[Step, ...] = (host.plan_platform, host.check_gpus, upgrade.heed_unfinished, driver.plan_driver)
# Each step of a chain builds on those before it, so a refusal ends its chain and no other.
CHAINS: tuple[tuple[Step, ...], ...] = (
    (kernel.plan_kernel, fabric_manager.plan_fabric_manager, driver_boot.plan_boot, upgrade.plan_upgrade),
    (containers.plan_containers, kubernetes.plan_kubernetes),
    (cuda.plan_cuda, training.plan_training),
    (repositories.plan_repositories,),
    (host.check_space,),
    (bundle.check_bundle,),
)
# None until a step plans them; a role runs only if its section is there.
SECTIONS = (
    "platform",
    "kernel",
    "epel",
    "driver",
    "fabric_manager",
    "cuda",
    "containers",
    "kubernetes",
    "device_plugin",
    "openmpi",
    "jupyter",
    "upgrade",
    "uninstall",
)
LISTS = ("toolkits", "libraries", "environments", "artifacts", "packages", "repositories", "images", "changes")
READ_ONLY = ("doctor", "verify")


def make_plan(draft: Draft, components: Iterable[str] | None = None) -> Draft:
    """Fill in draft.plan and draft.findings. A finding of severity error stops the node."""
    draft.plan.update(dict.fromkeys(SECTIONS), **{key: [] for key in LISTS})
    draft.plan["components"] = _components(draft, components)
    draft.plan["settings"] = without_secrets(draft.settings)
    draft.plan.update(replaces_driver=False, schedulers=draft.node.schedulers)
    observed = completed(diagnose(draft.node, draft.settings, draft.catalog, draft.today))
    if draft.purpose == "uninstall":
        _run((host.plan_platform, uninstall.plan_uninstall), draft)
        # It needs no working driver, and must not call a broken node healthy either.
        faults = [dict(item, severity="warning") for item in observed if item["severity"] == "error"]
        draft.findings = completed(draft.findings + faults)
        return draft
    whole = not any(item["id"] == "facts-incomplete" and item["severity"] == "error" for item in observed)
    if whole and _run(GATES, draft):
        for chain in CHAINS:
            _run(chain, draft)
    planned = completed(draft.findings)
    if draft.purpose in READ_ONLY:
        relevant = observed if draft.purpose == "doctor" else [_unless_irrelevant(item, draft) for item in observed]
        advice = _as_advice(planned, observed)
        draft.findings = []
        _run((drift.check_inventory,) if whole else (), draft)
        draft.findings = completed(relevant + draft.findings + advice)
    else:
        refused = {item["id"] for item in planned if item["severity"] == "error"}
        others = [_unless_repaired(item, draft) for item in observed if item["id"] not in refused]
        draft.findings = completed(planned + others)
    return draft


def _components(draft: Draft, only: Iterable[str] | None) -> list[str]:
    wanted = list(draft.settings["gpufleet_components"] if only is None else only)
    if draft.node.is_control_plane_only:
        wanted = [name for name in wanted if name == "kubernetes"]
    return with_implied(wanted)


def _run(steps: Iterable[Step], draft: Draft) -> bool:
    try:
        for step in steps:
            step(draft)
    except Problem as problem:
        draft.findings.append(problem.finding)
        return False
    return True


def _as_advice(planned: list[Finding], observed: list[Finding]) -> list[Finding]:
    """What would stop `site` is not a fault of the node, unless its kind says so."""
    seen = {item["id"] for item in observed} | {"driver-below-minimum"}
    return [
        item if kinds().get(item["id"], {}).get("node_fault") else dict(item, severity="info")
        for item in planned
        if item["id"] not in seen
    ]


def _unless_repaired(item: Finding, draft: Draft) -> Finding:
    """A fault does not stop the run that is about to mend it; the node is examined again afterwards."""
    kind = kinds().get(item["id"], {})
    if item["severity"] != "error":
        return item
    expected = draft.resumes and not kind.get("hardware")
    if expected or item["id"] in draft.repairs or draft.wants(*kind.get("repaired_by", ())):
        return dict(item, severity="info", fix="Applying the plan repairs it.", awaits_repair=True)
    return _unless_irrelevant(item, draft)


def _unless_irrelevant(item: Finding, draft: Draft) -> Finding:
    """A fault in something that none of the wanted components uses is only a warning."""
    blocks = kinds().get(item["id"], {}).get("blocks")
    if item["severity"] == "error" and blocks and not draft.wants(*blocks):
        return dict(item, severity="warning")
    return item
