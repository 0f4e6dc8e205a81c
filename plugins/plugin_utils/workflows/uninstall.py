# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What `uninstall` removes from a node, and whether it may."""

from typing import Any, TypedDict

from ...module_utils.core.findings import Problem, finding
from ..components import ALL
from ..components.driver.plan import installed_by_us
from ..components.health.rules import refuse_under_its_drain
from ..planner.draft import Draft


class UninstallPlan(TypedDict):
    # In the order in which they go. The ledger's `kernel` is no component, and stays: the node may be running it.
    components: list[str]
    leaves_cluster_objects: bool
    shared_packages: list[str]
    keep_files: list[str]


SECTIONS = {"uninstall": UninstallPlan | None}


def plan_uninstall(draft: Draft) -> None:
    node, platform = draft.node, draft.plan["platform"]
    if node.system.get("ledger") is None:
        raise Problem(
            "file-unusable", "The node's ledger cannot be read.", [node.system["unchecked"].get("ledger", "")]
        )
    named = draft.settings["uninstall_components"]
    if named == []:
        fix = "Name the components, or unset the variable to remove all that site would install."
        raise Problem("setting-invalid", "uninstall_components is empty, so nothing is removed.", fix=fix)
    wanted = draft.select(named or draft.plan["components"])
    ours = [name for name in reversed(ALL.by_name) if node.is_ours(name)]
    going, staying = [name for name in ours if name in wanted], [name for name in ours if name not in wanted]
    if wanted and not draft.settings["gpufleet_allow_uninstall"]:
        message = f"Uninstalling {', '.join(going or wanted)} needs consent."
        raise Problem("uninstall-not-allowed", message)
    for name in staying:
        if needed := [other for other in _needs(draft, name) if other in going]:
            fix = f"Add {name} to uninstall_components, or take {needed[0]} out."
            raise Problem("setting-invalid", f"{name} would stay, and it cannot work without {needed[0]}.", fix=fix)
    if going:
        _refuse_disruption(draft, going)
        draft.will(f"uninstall {', '.join(going)}")
    if staying:
        draft.findings.append(finding("uninstall-kept", f"These components stay: {', '.join(staying)}."))
    section: UninstallPlan = {
        "components": going,
        "leaves_cluster_objects": "device_plugin" in going and "kubernetes" in node.schedulers,
        "shared_packages": platform["build_packages"] + platform["toolkit_packages"] + platform["archive_packages"],
        "keep_files": _signing_files(platform),
    }
    draft.plan["uninstall"] = section


def _needs(draft: Draft, name: str) -> list[str]:
    """A driver that is not ours stays anyway."""
    node = draft.node
    needs = ALL.by_name[name].needs(draft)
    installed = {"version": node.driver["runfile_version"], "method": node.driver["install_method"]}
    return [other for other in needs if other != "driver" or installed_by_us(node, installed)]


def _signing_files(platform: dict[str, Any]) -> list[str]:
    return [platform["signing"]["key"], platform["signing"]["certificate"]]


def _refuse_disruption(draft: Draft, going: list[str]) -> None:
    node = draft.node
    if node.system.get("upgrade"):
        raise Problem("upgrade-unfinished", "An upgrade is under way on the node, or was cut short.")
    if "health" in going:
        refuse_under_its_drain(node)
    # The watch is nothing that a job uses.
    if going == ["health"]:
        return
    if holders := node.gpu_users:
        raise Problem("gpu-in-use", "Processes are using the GPUs.", holders, "Let them end, and run again.")
    if "slurm" in node.schedulers:
        fix = "Drain the node, stop and disable slurmd, and remove the node from Slurm; then run again."
        raise Problem("scheduler-member", "The node is a Slurm member.", fix=fix)
    if "kubernetes" in node.schedulers and going != ["device_plugin"]:
        first = "Uninstall with uninstall_components=device_plugin. " if "device_plugin" in going else ""
        fix = f"{first}Drain the node, run `kubeadm reset` on it and delete it from the cluster; then run again."
        raise Problem("scheduler-member", "The node is a Kubernetes member.", fix=fix)
