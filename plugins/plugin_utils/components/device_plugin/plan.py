# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans how a node's GPUs are offered to its cluster."""

from typing import TypedDict

from ....module_utils.core.findings import Problem
from ...kubernetes.topology import state
from ...planner.draft import Draft
from ..kubernetes import checks
from ..kubernetes.plan import control_plane_hosts, need_images
from . import offer


class PluginPlan(TypedDict):
    image: str
    # The images that the kubelet cannot pull itself.
    preload: list[str]
    preload_for_proofs: list[str]


def plan_device_plugin(draft: Draft) -> None:
    node, settings, facts = draft.node, draft.settings, state(draft.node)
    checks.check_plugin_settings(settings)
    if facts.get("operator_pods"):
        raise Problem("device-plugin-conflict", "The GPU Operator manages this node.", facts["operator_pods"])
    if not settings["gpufleet_kubeconfig"] and not control_plane_hosts(draft):
        raise Problem("kubernetes-no-control-plane", "The device plugin needs a cluster, and none is named.")
    if not draft.plan["kubernetes"] and not facts.get("distribution") and "kubernetes" not in node.schedulers:
        raise Problem(
            "kubernetes-node-name",
            "The node is not a member of any cluster.",
            fix="Join it first, or add kubernetes to gpufleet_components and leave gpufleet_kubeconfig unset.",
        )
    # Refuse a MIG layout now. What is offered is worked out later, from the facts after the driver is installed.
    offer.offer(node, settings)
    if not facts.get("device_plugin"):
        draft.will("offer the GPUs to the cluster")
    for_proofs = [settings["nvidia_container_toolkit_proof_image"], settings["k8s_device_plugin_tensorflow_image"]]
    draft.plan["device_plugin"] = PluginPlan(
        image=settings["k8s_device_plugin_image"],
        preload=need_images(draft, [settings["k8s_device_plugin_image"]]),
        preload_for_proofs=need_images(draft, [name for name in for_proofs if name]),
    )
