# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fabric Manager, which NVSwitch systems need at exactly the driver's version."""

from ....module_utils.components.driver.fabric import PACKAGE, FabricManager
from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import at_least, leading, version_key
from ...planner.draft import Draft
from . import kernel_packages
from .sections import FabricPlan

PREFIX = "/opt/gpufleet/fabricmanager-"
UNIT = "/etc/systemd/system/nvidia-fabricmanager.service"


def is_needed(draft: Draft) -> bool:
    return bool((draft.node.system.get("nvswitch") or {}).get("present"))


def check_available(draft: Draft, version: str) -> None:
    if is_needed(draft) and not _available(draft, version):
        others = [other for other in draft.catalog.versions("fabric_manager") if _available(draft, other)]
        near = ([other for other in others if leading(other, 1) == leading(version, 1)] or others)[:3]
        raise Problem(
            "fabric-manager",
            f"This node has NVSwitch, and the catalog has no Fabric Manager for driver {version}.",
            fix=f"Run the playbook add_release for {version}, or choose a driver that has one: {', '.join(near)}.",
        )


def plan_fabric_manager(draft: Draft) -> None:
    driver = draft.plan["driver"]
    if not is_needed(draft) or not driver or draft.node.driver.get("owner"):
        return
    version = driver["version"]
    found = draft.node.system.get("fabric_manager") or FabricManager(version=None, active=False, shared=False)
    plan: FabricPlan = {
        "version": version,
        "path": PREFIX + version,
        "artifact": None,
        "nvlsm": None,
        "packages": [],
        "optional_packages": [],
        "nvlink5": _needs_nvlsm(draft),
    }
    ours = driver["method"] != "package" and plan["path"] in draft.node.ours("driver", "trees")
    # A change of method takes the old Fabric Manager away with the old driver, even at the same version.
    whole = found.get("version") == version and (found.get("active") or not ours) and not driver["remove"]
    # systemd cannot read a linked unit at boot if /opt is a file system of its own.
    whole = whole and not (ours and _unit_is_a_link(draft))
    if not whole and driver["method"] == "package" and not driver["packages"]:
        raise Problem(
            "fabric-manager",
            f"The packaged driver {version} has no Fabric Manager of its own version.",
            fix=f"Install the Fabric Manager package at {version} from the repository that the driver came from.",
        )
    if not whole and driver["method"] != "package":
        _refuse_packaged(draft, version)
        check_available(draft, version)
        plan["artifact"] = draft.need_file("fabric_manager", version)
        if _needs_nvlsm(draft):
            plan["nvlsm"] = draft.need_file("nvlsm", _nvlsm_for(draft, version))
        plan["packages"] = draft.need_packages(draft.plan["platform"]["archive_packages"])
        draft.will(f"install Fabric Manager {version}")
    if _needs_nvlsm(draft):
        by_package = ["nvlsm"] if driver["packages"] else []
        plan["packages"] += draft.need_packages(draft.plan["platform"]["nvlink5_packages"] + by_package)
        if not whole:
            plan["optional_packages"] = draft.may_need_packages([kernel_packages.extra_modules(draft)])
    driver["managed"] |= not (whole and found.get("active"))
    draft.plan["fabric_manager"] = plan


def _refuse_packaged(draft: Draft, version: str) -> None:
    """Our links would replace the package's files."""
    names = sorted(filter(PACKAGE.match, draft.node.packages))
    if names and draft.node.driver["install_method"] == "runfile":
        raise Problem(
            "fabric-manager",
            f"Driver {version} needs a Fabric Manager of its own version, and the node's came as a package.",
            [f"{name} {draft.node.packages[name]}" for name in names],
            f"Move that package to {version}, or remove it so that NVIDIA's archive can take its place.",
        )


def _needs_nvlsm(draft: Draft) -> bool:
    return bool(draft.node.system["nvswitch"].get("needs_nvlsm"))


def _unit_is_a_link(draft: Draft) -> bool:
    upkeep = draft.node.system.get("driver_upkeep")
    return bool(upkeep and (upkeep["files"].get(UNIT) or "").startswith(PREFIX))


def _nvlsm_for(draft: Draft, version: str) -> str:
    """The subnet manager has releases of its own, and serves older Fabric Managers too."""
    paired = [name for name, entry in draft.catalog["fabric_manager"].items() if "nvlsm" in entry]
    partner = min((name for name in paired if at_least(name, version)), key=version_key, default=None)
    return draft.catalog.entry("fabric_manager", partner)["nvlsm"] if partner else draft.catalog.versions("nvlsm")[0]


def _available(draft: Draft, version: str) -> bool:
    return bool(draft.catalog.file("fabric_manager", version, draft.node.architecture).get("sha256"))
