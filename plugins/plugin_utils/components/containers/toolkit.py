# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which release of NVIDIA's container toolkit a node gets, and whether its CDI spec needs renewing."""

import re

from ....module_utils.components.containers import cdi
from ....module_utils.components.containers.config_text import dig
from ....module_utils.components.containers.wants import Engines
from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import at_least, belongs_to
from ...core.settings import version_text
from ...planner.draft import Draft
from .engines import repository
from .rules import cdi_faults
from .sections import CdiPlan, ToolkitPlan

SETTING = "nvidia_container_toolkit_version"
OLD_PACKAGE = "nvidia-docker2"


def plan_toolkit(draft: Draft) -> ToolkitPlan:
    node, facts = draft.node, draft.node.system["containers"]
    have, names = facts["toolkit"], draft.catalog["container_toolkit"]["packages"]
    leaves_old = OLD_PACKAGE in node.packages
    version = _version(draft, have["version"], leaves_old)
    pinned = [f"{name}={version}" for name in names]
    installs = leaves_old or version != have["version"] or not (have["runtime"] and have["hook"])
    unheld = set(names) & set(dig(node.system, "ledger", "containers", "packages") or ())
    unheld -= set(node.system.get("held_packages") or ())
    if installs:
        draft.need_packages(pinned)
        draft.will(f"install the container toolkit {version}")
    if leaves_old:
        draft.will(f"remove {OLD_PACKAGE}")
    hooks = [facts["oci_hook"]] if facts["oci_hook"] and "crio" not in facts["engines"] else []
    obsolete = facts["old_sources"] + hooks
    for path in obsolete if installs else ():
        draft.will(f"remove {path}")
    return {
        "version": version,
        "installs": installs,
        "repository": draft.need_repository(repository(draft, "toolkit_repository")) if installs else None,
        "packages": pinned if installs or unheld else [],
        "obsolete_files": [{"path": path} for path in obsolete if installs],
        "mount_requests": False,
        "leaves_nvidia_docker2": leaves_old or facts["daemon_json_set_aside"],
    }


def readers_among(draft: Draft, engines: Engines) -> cdi.Readers:
    return {name: entry for name, entry in draft.catalog["cdi_readers"].items() if name in engines}


def plan_cdi(draft: Draft, engines: Engines, arriving: bool) -> CdiPlan:
    """`arriving` says that an engine or the toolkit changes in this run, so that only the node can tell afterwards."""
    facts, driver = draft.node.system["containers"], draft.plan["driver"] or {}
    readers = readers_among(draft, engines)
    there = {name: engine for name, engine in engines.items() if engine}
    toolkit = facts["toolkit"]
    if arriving:
        renew = bool(readers)
    else:
        renew = bool(cdi.readers_on(there, readers)) and bool(
            not facts["cdi"]
            or cdi.wants_order(toolkit) != toolkit.get("refreshes_first", False)
            or driver.get("action", "keep") != "keep"
            or any(cdi_faults(draft.node, there, draft.catalog))
            or cdi.settings_for(toolkit["version"] or "0", there, readers, toolkit["cdi_settings"])
        )
        if renew:
            draft.will("renew the CDI spec")
    if renew and facts["cdi"]:
        draft.will(f"replace the CDI specs {', '.join(spec['path'] for spec in facts['cdi'])} with one")
    return {"readers": readers, "renew": renew}


def _version(draft: Draft, have: str | None, leaves_old: bool) -> str:
    known, oldest = draft.catalog.versions("container_toolkits"), draft.catalog["container_toolkit"]["oldest_usable"]
    wanted = version_text(SETTING, draft.settings[SETTING], [*known, have or "0"])
    if wanted == "auto":
        return have if have and at_least(have, known[0] if leaves_old else oldest) else known[0]
    matches = [version for version in [have or "", *known] if belongs_to(version, wanted)]
    if not matches and not re.fullmatch(r"\d+\.\d+\.\d+", wanted):
        fix = f"Set {SETTING} to auto or to a whole release, such as {known[0]}."
        raise Problem("version-unknown", f"No container toolkit {wanted} is known.", known, fix)
    version = matches[0] if matches else wanted
    if not at_least(version, oldest):
        raise Problem("setting-invalid", f"{SETTING} is {version}, and the oldest that can be managed is {oldest}.")
    return version
