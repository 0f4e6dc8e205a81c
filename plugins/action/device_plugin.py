# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Puts NVIDIA's device plugin on the node, checks what the cluster then offers, or takes the plugin off."""

from typing import Any

from ..module_utils.core.findings import finding
from ..plugin_utils.components.containers import handover
from ..plugin_utils.components.device_plugin import plugin
from ..plugin_utils.components.device_plugin.offer import offer
from ..plugin_utils.components.device_plugin.plugin_objects import daemon_set
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction
from ..plugin_utils.kubernetes.topology import state


class ActionModule(ClusterAction):
    OPTIONS = {"state": {"type": "str", "default": "present", "choices": ["present", "offering", "absent"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        settings = self.plan["settings"]
        timeout = settings["k8s_device_plugin_timeout"]
        if options["state"] == "absent":
            plugin.remove(self.kubectl, self.node_name, timeout)
            return self.kubectl.result()
        if self._task.check_mode and (self.plan["kubernetes"] or {}).get("step"):
            return {"changed": True}
        offered = offer(self.node, settings)
        wanted = daemon_set(offered, settings, state(self.node)["selinux"], handover.of(self.node))
        if options["state"] == "present":
            plugin.deploy(self.kubectl, self.node_name, offered, wanted, settings["k8s_device_plugin_taint"])
            return self.kubectl.result()
        plugin.await_gpus(self.kubectl, self.node_name, offered, wanted, timeout)
        plugin.prune(self.kubectl)
        mixed = finding("gpu-models-mixed", "The node has no gpu.product label.", offered.mixed_models)
        return dict(self.kubectl.result(), allocatable=offered.resources, findings=[mixed] * bool(offered.mixed_models))
