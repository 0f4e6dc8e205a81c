# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What to do about a node's driver: keep, load, rebuild or install it, and whether that is safe now."""

from collections.abc import Mapping
from typing import Any

from ....module_utils.components.driver.loading import RIVAL_MODULES
from ....module_utils.core.findings import Problem
from ....module_utils.core.ledger import DOWNLOADS
from ....module_utils.core.versions import at_least, belongs_to, leading
from ...core.node import Node
from ...core.purpose import Purpose
from ...core.settings import version_text
from ...planner import gpu_limits
from ...planner.draft import Draft
from . import imex, owners
from . import packages as driver_packages
from . import release as driver_release
from .sections import DriverPlan

# Upper estimates: the file, the unpacked and compiled tree, and what is installed with DKMS's copies.
DOWNLOAD_MIB, UNPACKED_MIB, INSTALLED_MIB = 500, 2500, 1500


def plan_driver(draft: Draft) -> None:
    node = draft.node
    if not draft.wants("driver"):
        if installed_version(node):
            draft.plan["driver"] = _as_installed(node, "the driver component is off")
        return
    if node.kernel.get("wsl"):
        raise Problem(
            "platform-unsupported", "Under WSL the driver belongs to Windows.", fix="Leave out the component driver."
        )
    if not node.usable_gpus:
        raise Problem("other-driver-bound", "Every GPU of this node is ignored, or set aside for virtual machines.")
    wanted = wanted_version(draft)
    if node.driver.get("owner"):
        draft.plan["driver"] = _as_installed(node, f"it belongs to {owners.of(node).name}")
        owners.refuse_changes(draft, wanted)
        return
    gpu_limits.check_any_release_serves(gpu_limits.models(draft), draft.catalog)
    method, installed = _method(draft), installed_version(node)
    if (
        draft.purpose is Purpose.UPGRADE
        and wanted == "auto"
        and installed
        and driver_release.below_minimum(draft, installed)
    ):
        wanted = leading(installed, 1)
    plan = _keep_or_mend(draft, wanted, method) or _install(draft, wanted, method)
    acts = plan["action"] != "keep"
    if draft.purpose is Purpose.UPGRADE and not acts and wanted.isdigit():
        driver_release.warn_if_held_back(draft, plan["version"], wanted, method)
    if draft.purpose in (Purpose.SITE, Purpose.UPGRADE) and (
        too_old := driver_release.below_minimum(draft, plan["version"])
    ):
        raise too_old
    if draft.purpose is Purpose.SITE:
        _refuse_downgrade(draft, plan)
    # Someone else's working driver gets only the repairs that it needs.
    plan["owned"] = plan["action"] == "install" or installed_by_us(node, plan)
    plan["claims"] = True
    plan["evict"] = sorted(set(node.driver["modules"] or ()) & set(RIVAL_MODULES)) if acts else []
    plan["stale_dkms"] = any(entry["state"] == "broken" for entry in node.driver["dkms"] or ())
    plan["managed"] = acts or plan["owned"] or plan["stale_dkms"] or _lacks_uvm(node)
    plan["builds_modules"] = plan["action"] in ("install", "rebuild") or (
        plan["owned"] and _next_boot_lacks(node, plan)
    )
    plan["holds_packages"] = plan["owned"] and plan["method"] == "package" and (acts or _has_loose_packages(node))
    if acts:
        if draft.purpose in (Purpose.SITE, Purpose.DOCTOR):
            _refuse_disruption(node, plan, draft.drained)
        draft.will(f"{plan['action']} driver {plan['version']} ({plan['flavor']})")
    draft.plan["driver"] = plan


def installed_version(node: Node) -> str | None:
    """The version that the node has, or had before it broke. The libraries decide, as programs meet those first."""
    facts = node.driver
    return facts["library_version"] or facts["on_disk_version"] or facts["loaded_version"] or facts["runfile_version"]


def wanted_version(draft: Draft) -> str:
    known = draft.catalog.versions("drivers")
    return version_text("nvidia_driver_version", draft.settings["nvidia_driver_version"], known)


def _method(draft: Draft) -> str:
    asked, found = draft.settings["nvidia_driver_method"], draft.node.driver["install_method"]
    if asked != "auto":
        return asked
    return "package" if found == "package" else "runfile"


def _as_installed(node: Node, reason: str) -> DriverPlan:
    return {
        "version": installed_version(node) or "",
        "reason": reason,
        "flavor": node.driver["on_disk_flavor"] or node.driver["flavor"],
        "method": node.driver["install_method"],
        "action": "keep",
        "managed": False,
        "owned": False,
        "previous": installed_version(node),
        "artifact": None,
        "packages": None,
        "remove": None,
        "flavor_reason": "installed",
    }


def _keep_or_mend(draft: Draft, wanted: str, method: str) -> DriverPlan | None:
    """The plan for a node whose installed driver is what is wanted and can be made to work without the installer."""
    node, facts = draft.node, draft.node.driver
    plan = _as_installed(node, "it works, so it is kept")
    version, asked_method = plan["version"], draft.settings["nvidia_driver_method"]
    if not version or not _satisfies(draft, version, wanted, method):
        return None
    if draft.settings["nvidia_driver_flavor"] not in ("auto", plan["flavor"]) and plan["flavor"]:
        return None
    if asked_method not in ("auto", facts["install_method"]):
        return None
    registered = any(entry["version"] == version and entry["state"] != "broken" for entry in facts["dkms"] or ())
    # Our own install is whole only once DKMS has it and nvidia-smi is there; the installer may have been killed.
    ours = version in node.ours("driver", "runfiles") and facts["install_method"] != "package"
    if ours and (not registered or facts["smi"]["status"] == "absent"):
        return None
    running = facts["loaded_version"] == facts["library_version"] == version and facts["flavor"] == plan["flavor"]
    same_kernel = draft.target_kernel == node.kernel["release"]
    on_disk = facts["on_disk_version"] == version and same_kernel
    if running and same_kernel and facts["smi"]["status"] == "ok" and (on_disk or not ours):
        return plan
    if not facts["library_version"] or not _fits_gpus(draft, version, plan["flavor"]) or _needs_signing(draft):
        return None
    if on_disk:
        return {**plan, "action": "keep" if running else "load", "reason": "it is installed"}
    if registered:
        # With no module left to ask, only the GPUs can tell which flavour DKMS holds.
        forced = {gpu.modules for gpu in gpu_limits.models(draft)} - {"either"}
        flavor = plan["flavor"] or next(iter(forced), None)
        return {**plan, "flavor": flavor, "action": "rebuild", "reason": "repaired at its own version, which DKMS has"}
    return None


def _satisfies(draft: Draft, version: str, wanted: str, method: str) -> bool:
    """Only `upgrade` moves a node within its branch."""
    if wanted == "auto" or version == wanted:
        return True
    if "." in wanted or not belongs_to(version, wanted):
        return False
    return draft.purpose is not Purpose.UPGRADE or at_least(version, driver_release.choose(draft, wanted, method)[0])


def _fits_gpus(draft: Draft, version: str, flavor: str | None) -> bool:
    gpus = gpu_limits.models(draft)
    return not any(gpu.needs(version) or (flavor and gpu.modules not in ("either", flavor)) for gpu in gpus)


def _install(draft: Draft, wanted: str, method: str) -> DriverPlan:
    node, gpus = draft.node, gpu_limits.models(draft)
    gpu_limits.check_one_flavor_serves(gpus)
    previous = installed_version(node)
    remove = _other_installation(draft, method)
    own_fits = previous and _satisfies(draft, previous, wanted, method)
    if method == "package" and (offered := driver_packages.only_version(draft, wanted)):
        version, reason = offered, "the distribution's release"
    elif previous and own_fits and not driver_release.objection(draft, previous, method):
        version, reason = previous, "repaired at its own version"
    else:
        version, reason = driver_release.choose(draft, wanted, method)
        if "." not in wanted and reason != driver_release.PINNED:
            driver_release.warn_if_held_back(draft, version, wanted, method)
    driver_release.check(draft, version, method)
    driver_release.warn_about_kernel(draft, version)
    imex.check(draft, version, method)
    flavor, flavor_reason = _flavor(draft, version)
    plan: DriverPlan = {
        "version": version,
        "reason": reason,
        "flavor": flavor,
        "flavor_reason": flavor_reason,
        "method": method,
        "action": "install",
        "previous": previous,
        "remove": remove,
        "force": _needs_signing(draft),
        "artifact": draft.need_file("drivers", version) if method == "runfile" else None,
        "packages": driver_packages.plan_packages(draft, version, flavor) if method == "package" else None,
    }
    if plan["artifact"]:
        plan["installer"] = f"{DOWNLOADS}/{plan['artifact']['name']}"
    if plan["force"]:
        draft.repairs.add("secure-boot-untrusted")
    draft.need_download_space(plan["artifact"], DOWNLOAD_MIB)
    draft.need_space("/var/cache", UNPACKED_MIB)
    draft.need_space("/usr", INSTALLED_MIB)
    return plan


def _needs_signing(draft: Draft) -> bool:
    """Whether the kernel refuses the module on disk, and a new build would be signed."""
    facts = draft.node.driver
    refused = draft.node.kernel["signature_enforced"] and False in (facts["signed"], facts["signer_enrolled"])
    return bool(refused and draft.settings["nvidia_driver_signing_key"] and facts["install_method"] == "runfile")


def _flavor(draft: Draft, version: str) -> tuple[str, str]:
    gpus, asked = gpu_limits.models(draft), draft.settings["nvidia_driver_flavor"]
    same = draft.node.driver["on_disk_flavor"] or draft.node.driver["flavor"]
    for flavor, reason in ((same, "as installed"), (draft.pins.get("flavor"), "pinned by the lock file")):
        if asked == "auto" and flavor:
            try:
                return gpu_limits.flavor_for(gpus, version, flavor, draft.catalog)[0], reason
            except Problem:
                continue
    return gpu_limits.flavor_for(gpus, version, asked, draft.catalog)


def _other_installation(draft: Draft, method: str) -> str | None:
    """Which kind of installation has to go first. Nothing is removed unless the inventory names the method."""
    found, explicit = draft.node.driver["install_method"], draft.settings["nvidia_driver_method"] != "auto"
    if found == "other" and draft.node.ours("driver", "runfiles"):
        return None
    if found in ("package", "mixed", "other") and not explicit:
        how = {"package": "packages", "mixed": "both a .run file and packages", "other": "unknown means"}[found]
        raise Problem(
            "driver-installs-mixed" if found == "mixed" else "driver-method-unclear",
            f"The driver has to change, and it was installed by {how}.",
            draft.node.driver["packages"] or (),
            "Set nvidia_driver_method to runfile, or to package with its nvidia_driver_package_source.",
        )
    if found not in ("runfile", "package", "mixed") or found == method:
        return None
    draft.repairs.add("driver-installs-mixed")
    return "runfile" if method == "package" else "package"


def installed_by_us(node: Node, plan: Mapping[str, Any]) -> bool:
    if plan["method"] == "package":
        return bool(set(node.ours("driver", "packages")) & set(node.driver["packages"] or ()))
    return plan["version"] in node.ours("driver", "runfiles")


def _next_boot_lacks(node: Node, plan: DriverPlan) -> bool:
    return any(
        kernel["headers"] and kernel["driver_version"] != plan["version"] for kernel in node.kernel["installed"] or ()
    )


def _has_loose_packages(node: Node) -> bool:
    return bool(set(node.driver["packages"] or ()) - set(node.system.get("held_packages") or ()))


def _lacks_uvm(node: Node) -> bool:
    return "/dev/nvidia-uvm" not in (node.driver["devices"] or ()) and bool(node.driver["on_disk_version"])


def _refuse_downgrade(draft: Draft, plan: DriverPlan) -> None:
    """An inventory that still names the old driver would otherwise undo an upgrade."""
    previous = plan["previous"]
    if not previous or at_least(plan["version"], previous) or draft.settings["nvidia_driver_allow_downgrade"]:
        return
    if _fits_gpus(draft, previous, None):
        raise Problem("driver-downgrade", f"The node has driver {previous}, and {plan['version']} is older.")


def _refuse_disruption(node: Node, plan: DriverPlan, drained: bool) -> None:
    loaded = node.driver["loaded_version"]
    unloads = bool(loaded) and (plan["action"] != "rebuild" or loaded != plan["version"])
    swaps = unloads or plan["previous"] not in (None, plan["version"])
    if node.schedulers and not drained and (swaps or plan["evict"]):
        need = f"driver {plan['version']}" if swaps else f"a reboot to be rid of {plan['evict'][0]}"
        raise Problem("upgrade-required", f"The node needs {need}, and it is a {node.schedulers[0].title()} member.")
    holders = node.gpu_users
    if unloads and holders:
        raise Problem(
            "gpu-in-use",
            f"Driver {loaded} has to be unloaded for {plan['version']}, and processes are using the GPUs.",
            holders,
            "Run gpufleet.stack.upgrade, which waits for them; or end them and run again.",
        )
