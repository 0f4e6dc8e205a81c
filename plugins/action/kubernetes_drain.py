# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Drains the node through its cluster, or returns it."""

from typing import Any

from ..plugin_utils.components.kubernetes import drain
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction


class ActionModule(ClusterAction):
    _supports_check_mode = False
    OPTIONS = {
        "state": {"type": "str", "required": True, "choices": ["drained", "resumed", "checked"]},
        "timeout": {"type": "int", "default": 3600},
        "kill_jobs": {"type": "bool", "default": False},
        "options": {"type": "list", "elements": "str", "default": []},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        if options["state"] == "drained":
            more = options["options"] or self.settings()["gpufleet_upgrade_kubectl_drain_options"]
            drain.drain(self.kubectl, self.node_name, options["timeout"], options["kill_jobs"], more)
            return dict(self.kubectl.result(), agent_pods=drain.agent_pods(self.kubectl, self.node_name))
        if options["state"] == "checked":
            drain.require_cordon(self.kubectl, self.node_name)
        else:
            drain.release(self.kubectl, self.node_name)
        return self.kubectl.result()
