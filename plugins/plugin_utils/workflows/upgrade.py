# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How a working driver or kernel is replaced, by `upgrade` or by `site`: what to go to, and what to fall back on."""

from dataclasses import replace
from typing import Any, TypedDict

from ...module_utils.components.containers.cdi import Readers
from ...module_utils.components.driver.facts import unknown
from ...module_utils.core.findings import Problem
from ...module_utils.upgrade.staging import PACKAGES
from ...module_utils.upgrade.state import Identity, Work
from ..components.containers import toolkit as container_toolkit
from ..components.driver import boot as driver_boot
from ..components.driver import fabric_manager
from ..components.driver import plan as driver
from ..components.driver.sections import DriverPlan, FabricPlan
from ..core.node import Node
from ..core.purpose import Purpose
from ..planner.draft import Draft
from .rollout import batch_size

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
    kernels: list[str]
    proves: list[str]
    cdi_readers: Readers | None
    # Nodes of one kind share a canary.
    kind: str


SECTIONS = {"upgrade": UpgradePlan | None, "replaces_driver": bool}


def heed_unfinished(draft: Draft) -> None:
    """An upgrade that was cut short goes on with the versions that it began with, whatever is asked for now."""
    state = draft.node.system.get("upgrade")
    if not state or draft.purpose is Purpose.BUNDLE or draft.during_upgrade:
        return
    work = state["work"]
    if draft.purpose not in (Purpose.UPGRADE, work.get("by")):
        message = f"An upgrade to driver {work['new']['version']} is under way or was cut short while {state['phase']}."
        raise Problem("upgrade-unfinished", message)
    draft.resumes = True
    draft.settings = dict(draft.settings, kernel_headers_release=work["kernel"] and work["kernel"]["new"])
    draft.settings["nvidia_driver_minimum_version"] = None
    if work["swaps"]:
        draft.settings.update(_settings_for(work["new"]))
        draft.node = _without_driver(draft.node)


def plan_upgrade(draft: Draft) -> None:
    node, new, kernel = draft.node, draft.plan["driver"], draft.plan["kernel"]
    if not kernel or "driver" in draft.refused or node.driver.get("owner"):
        return
    if not (draft.purpose is Purpose.UPGRADE or (draft.purpose is Purpose.SITE and _site_replaces(draft))):
        return
    batch_size(draft.settings["gpufleet_upgrade_batch"], 1)
    state = node.system.get("upgrade")
    if not state and new["action"] == "keep" and not kernel["switch"]:
        return
    work = state["work"] if state else _work(draft)
    sides = dict.fromkeys(("new", "old"), Side(driver=new, fabric_manager=draft.plan["fabric_manager"]))
    if work["swaps"] and work["old"]:
        sides = {"new": _side(draft, work["new"], work["old"]), "old": _side(draft, work["old"], work["new"])}
        # Going back gives the site its own driver again, which uninstall must then leave alone.
        sides["old"]["driver"]["claims"] = work.get("old_is_ours", True)
        draft.need_space("/var/cache", FALLBACK_MIB)
    other_kernels = [work["kernel"]["old"], work["kernel"]["new"]] if work["kernel"] else []
    models = sorted({gpu["pci_id"] or "" for gpu in node.usable_gpus})
    by_site = draft.plan["replaces_driver"] = draft.purpose is Purpose.SITE
    prepares = ["epel", "dkms"] if work["kernel"] else ["epel", "kernel_headers", "dkms"]
    section: UpgradePlan = {
        "prepares": [] if by_site else prepares,
        # What site has yet to install is proved at its end.
        "proves": ["driver"] if by_site else draft.plan["components"],
        "cdi_readers": _cdi_readers(draft),
        "work": work,
        "sides": sides,
        "phase": state["phase"] if state else None,
        "kernels": list(dict.fromkeys([node.kernel["release"], *other_kernels])),
        "kind": " ".join([*models, draft.plan["platform"]["name"], node.kernel["release"], new["method"] or ""]),
    }
    draft.plan["upgrade"] = section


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
    try:
        driver.plan_driver(side)
    except Problem as problem:
        message = f"Driver {identity['version']} cannot be kept ready to fall back on. {problem}"
        raise Problem(problem.finding["id"], message, problem.finding["evidence"], problem.finding["fix"]) from None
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


def _settings_for(identity: Identity) -> dict[str, Any]:
    return {f"nvidia_driver_{key}": value for key, value in identity.items()}


def _without_driver(node: Node) -> Node:
    return replace(node, driver=unknown(), system={**node.system, "fabric_manager": None, "imex": None})
