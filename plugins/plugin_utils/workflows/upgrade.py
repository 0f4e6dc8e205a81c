# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How a working driver or kernel is replaced, by `upgrade` or by `site`: what to go to, and what to fall back on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict

from ...module_utils.components.containers.cdi import Readers
from ...module_utils.components.driver.facts import unknown
from ...module_utils.core.findings import Problem, finding
from ...module_utils.core.versions import belongs_to
from ...module_utils.upgrade.staging import PACKAGES
from ...module_utils.upgrade.state import Identity, Work
from ..components.containers import toolkit as container_toolkit
from ..components.driver import boot as driver_boot
from ..components.driver import fabric_manager
from ..components.driver import plan as driver
from ..components.driver.sections import DriverPlan, FabricPlan
from ..core.node import Node
from ..core.purpose import READ_ONLY, Purpose
from ..planner.draft import Draft
from .rollout.lease import locked_by
from .rollout.order import batch_size
from .rollout.turn import DRAINING

# The old driver is unpacked beside the new one, which plan_driver has counted.
FALLBACK_MIB = 1500


class Side(TypedDict):
    """The sections that the role nvidia_driver works from, for one of the two drivers."""

    driver: DriverPlan
    fabric_manager: FabricPlan | None


class UpgradePlan(TypedDict):
    work: Work
    # `new` and `old`. Where only the kernel changes, both are the plan's own driver.
    sides: dict[str, Side]
    # Where an earlier run stopped.
    phase: str | None
    # The roles that bring what a build needs.
    prepares: list[str]
    # Whether those run, and the sides to download and compile.
    builds: bool
    stages: list[str]
    undoes: bool
    # Whether the node's outcome says anything of the driver that is asked for.
    counts: bool
    # Whether the node has to pass its proofs with the driver that it has.
    proves_first: bool
    kernels: list[str]
    proves: list[str]
    cdi_readers: Readers | None
    # Nodes of one kind share a canary.
    kind: str


SECTIONS = {"upgrade": UpgradePlan | None, "replaces_driver": bool}


def heed_unfinished(draft: Draft) -> None:
    """A swap that has begun goes on with its own versions. Before that, only what is asked for now counts."""
    state = draft.node.system.get("upgrade")
    if draft.purpose is Purpose.BUNDLE or draft.during_upgrade:
        return
    if _aborts(draft):
        nothing = dict.fromkeys(("nvidia_driver_minimum_version", "kernel_headers_release"))
        draft.settings = dict(
            draft.settings, **nothing, **_settings_for(dict.fromkeys(Identity.__annotations__, "auto"))
        )
    if not state or (draft.lease_holder and draft.purpose in READ_ONLY):
        return
    work = state["work"]
    if draft.purpose not in (Purpose.UPGRADE, work.get("by")):
        message = f"An upgrade to driver {work['new']['version']} was left while {state['phase']}."
        raise Problem("upgrade-unfinished", message)
    draft.resumes = True
    if state["phase"] == DRAINING:
        return
    asked = driver.wanted_version(draft)
    if asked != "auto" and not belongs_to(work["new"]["version"], asked):
        message = f"The swap to driver {work['new']['version']} had begun, and is seen through in place of {asked}."
        draft.findings.append(finding("upgrade-resumed", message))
    draft.settings = dict(draft.settings, kernel_headers_release=work["kernel"] and work["kernel"]["new"])
    draft.settings["nvidia_driver_minimum_version"] = None
    draft.settings["nvidia_driver_version"] = work["new"]["version"]
    if work["swaps"]:
        draft.settings.update(_settings_for(work["new"]))
        draft.node = _without_driver(draft.node)


def heed_lease(draft: Draft) -> None:
    if not draft.lease_holder or draft.purpose is Purpose.BUNDLE:
        return
    if draft.purpose not in READ_ONLY:
        raise locked_by(draft.lease_holder)
    phase = (draft.node.system.get("upgrade") or {"phase": "staging or awaiting its turn"})["phase"]
    message = f"An upgrade, started on {draft.lease_holder['controller']}, is at work: the node is {phase}."
    draft.findings.append(finding("upgrade-running", message))


def _aborts(draft: Draft) -> bool:
    return draft.purpose is Purpose.UPGRADE and bool(draft.settings["gpufleet_upgrade_abort"])


def plan_upgrade(draft: Draft) -> None:
    node, new, kernel = draft.node, draft.plan["driver"], draft.plan["kernel"]
    if not kernel or "driver" in draft.refused or node.driver.get("owner"):
        return
    if not (draft.purpose is Purpose.UPGRADE or (draft.purpose is Purpose.SITE and _site_replaces(draft))):
        return
    batch_size(draft.settings["gpufleet_upgrade_batch"], 1)
    state = node.system.get("upgrade")
    has_swapped = bool(state and state["phase"] != DRAINING)
    idle = not has_swapped and (
        _aborts(draft) or not (new["action"] != "keep" or kernel["switch"] or draft.plan["needs_idle"])
    )
    if not state and idle:
        return
    work = state["work"] if state and (has_swapped or idle) else _work(draft)
    if idle:
        work = {**work, "swaps": False, "kernel": None}
    sides = dict.fromkeys(("new", "old"), Side(driver=new, fabric_manager=draft.plan["fabric_manager"]))
    if work["swaps"] and work["old"]:
        try:
            sides = _both_sides(draft, work, work["old"])
        except Problem:
            if has_swapped or work["kernel"] or not _may_lack_fallback(draft):
                raise
            work = {**work, "old": None, "swaps": False}
    undoes = idle or _aborts(draft)
    other_kernels = [work["kernel"]["old"], work["kernel"]["new"]] if work["kernel"] else []
    models = sorted({gpu["pci_id"] or "" for gpu in node.usable_gpus})
    by_site = draft.plan["replaces_driver"] = draft.purpose is Purpose.SITE
    prepares = ["epel", "dkms"] if work["kernel"] else ["epel", "kernel_headers", "dkms"]
    section: UpgradePlan = {
        "prepares": [] if by_site else prepares,
        "builds": not has_swapped and not undoes and (new["action"] != "keep" or bool(work["kernel"])),
        # A swap that has begun needs its files too, which someone may have deleted. Packages cannot be fetched now.
        "stages": [
            side
            for side in ("old", "new")[: 1 if undoes else 2]
            if work["swaps"] and (not has_swapped or sides[side]["driver"]["method"] == "runfile")
        ],
        "undoes": undoes,
        "counts": not undoes and not any(item["id"] == "upgrade-resumed" for item in draft.findings),
        "proves_first": bool(work["old"]) and not (by_site or has_swapped or undoes or _may_lack_fallback(draft)),
        # What site has yet to install is proved at its end.
        "proves": ["driver"] if by_site else draft.plan["components"],
        "cdi_readers": _cdi_readers(draft),
        "work": work,
        "sides": sides,
        "phase": state["phase"] if state else None,
        "kernels": list(dict.fromkeys([node.kernel["release"], *other_kernels])),
        "kind": " ".join(
            [*models, draft.plan["platform"]["name"], node.kernel["release"], new["method"] or "", new["version"]]
        ),
    }
    draft.plan["upgrade"] = section


def _may_lack_fallback(draft: Draft) -> bool:
    return draft.purpose is Purpose.UPGRADE and bool(draft.settings["gpufleet_upgrade_allow_no_fallback"])


def _both_sides(draft: Draft, work: Work, old: Identity) -> dict[str, Side]:
    try:
        old_side = _side(draft, old, work["new"])
    except Problem as problem:
        raise Problem(
            problem.finding["id"],
            f"Driver {old['version']} cannot be kept ready to fall back on. {problem}",
            problem.finding["evidence"],
            "Add that release, or your own copy of its .run file, to gpufleet_catalog. "
            "Or run upgrade with gpufleet_upgrade_allow_no_fallback.",
        ) from None
    # Going back gives the site its own driver again, which uninstall must then leave alone.
    old_side["driver"]["claims"] = work.get("old_is_ours", True)
    draft.need_space("/var/cache", FALLBACK_MIB)
    return {"new": _side(draft, work["new"], old), "old": old_side}


def _cdi_readers(draft: Draft) -> Readers | None:
    """A spec names the driver's files, so a node that has one needs it renewed, with or without the component."""
    facts = draft.node.system.get("containers")
    if not facts or not facts["toolkit"]["version"]:
        return None
    if not facts["cdi"] and not (draft.purpose is Purpose.UPGRADE and draft.wants("containers")):
        return None
    draft.will("renew the CDI spec")
    return container_toolkit.readers_among(draft, facts["engines"])


def _site_replaces(draft: Draft) -> bool:
    """After a change of kernel, site plans again."""
    old, new = _working(draft.node), draft.plan["driver"]
    other = bool(old) and new["action"] == "install" and old != _identity(new)
    return draft.resumes or (other and not draft.plan["kernel"]["switch"])


def _working(node: Node) -> Identity | None:
    facts = node.driver
    works = facts["smi"]["status"] == "ok" and facts["loaded_version"] == facts["library_version"]
    if not works or not facts["loaded_version"] or facts["install_method"] not in ("runfile", "package"):
        return None
    return {"version": facts["loaded_version"], "flavor": facts["flavor"], "method": facts["install_method"]}


def _work(draft: Draft) -> Work:
    """Only a driver that works is worth going back to. Any other node is drained and repaired."""
    old, new = _working(draft.node), draft.plan["driver"]
    switch = draft.plan["kernel"]["switch"]
    if switch and not old:
        message = "The node's driver has to work before its kernel is changed, or there is nothing to fall back on."
        raise Problem("kernel-update-blocked", message, fix="Run upgrade without kernel_headers_release first.")
    return {
        "by": draft.purpose.value,
        "old": old,
        "old_is_ours": bool(old and driver.installed_by_us(draft.node, old)),
        "new": _identity(new),
        "swaps": bool(old) and new["action"] == "install",
        "kernel": {"old": draft.node.kernel["release"], "new": draft.target_kernel} if switch else None,
        "settings": draft.plan["needs_idle"],
    }


def _side(draft: Draft, identity: Identity, other: Identity) -> Side:
    """The plan's sections for installing one of the two drivers over the other, with the roles' own steps."""
    settings = dict(draft.settings, nvidia_driver_minimum_version=None, **_settings_for(identity))
    plan: dict[str, Any] = dict(draft.plan, changes=[], fabric_manager=None)
    side = Draft(
        node=_without_driver(draft.node),
        settings=settings,
        catalog=draft.catalog,
        purpose=Purpose.UPGRADE,
        today=draft.today,
        plan=plan,
    )
    driver.plan_driver(side)
    plan["driver"].update(
        previous=other["version"], remove=other["method"] if other["method"] != identity["method"] else None
    )
    if identity["method"] == "package":
        plan["driver"]["staged_packages"] = f"{PACKAGES}/{identity['version']}-{identity['flavor']}"
    fabric_manager.plan_fabric_manager(side)
    driver_boot.plan_boot(side)
    return {"driver": plan["driver"], "fabric_manager": plan["fabric_manager"]}


def _identity(plan: DriverPlan) -> Identity:
    return {"version": plan["version"], "flavor": plan["flavor"], "method": plan["method"]}


def _settings_for(identity: Mapping[str, Any]) -> dict[str, Any]:
    return {f"nvidia_driver_{key}": value for key, value in identity.items()}


def _without_driver(node: Node) -> Node:
    return replace(node, driver=unknown(), system={**node.system, "fabric_manager": None, "imex": None})
