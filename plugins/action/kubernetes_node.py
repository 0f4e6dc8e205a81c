# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Waits until the cluster has given a node its pod addresses, or counts it as Ready."""

from typing import Any

from ..plugin_utils.components.kubernetes import cluster, network
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction
from ..plugin_utils.kubernetes.topology import state


class ActionModule(ClusterAction):
    OPTIONS = {
        "wait_for": {"type": "str", "default": "ready", "choices": ["ready", "addresses"]},
        "timeout": {"type": "int", "default": 300},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        trusted, ready = state(self.node).get("ca_sha256"), options["wait_for"] == "ready"
        node = cluster.await_node(self.kubectl, self.node_name, trusted, ready, options["timeout"])
        pod_range = node["spec"].get("podCIDR")
        return {"changed": False, "bridge": pod_range and network.bridge_configuration(pod_range)}
