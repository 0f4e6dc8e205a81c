# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Drains the node through its cluster, or returns it."""

from typing import Any

from ..plugin_utils.components.kubernetes import drain
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction
from ..plugin_utils.workflows.rollout.waiting import until_empty


class ActionModule(ClusterAction):
    _supports_check_mode = False
    OPTIONS = {
        "state": {"type": "str", "required": True, "choices": ["drained", "resumed", "checked", "looked"]},
        "timeout": {"type": "int", "default": 3600},
        "kill_jobs": {"type": "bool", "default": False},
        "options": {"type": "list", "elements": "str", "default": []},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        kubectl, name = self.kubectl, self.node_name
        if options["state"] == "drained":
            more = options["options"] or self.settings()["gpufleet_upgrade_kubectl_drain_options"]
            timeout, consent = options["timeout"], options["kill_jobs"]
            until_empty(self, lambda kill: {"jobs": drain.drain(kubectl, name, kill, consent, more)}, timeout, consent)
            return dict(kubectl.result(), agent_pods=drain.agent_pods(kubectl, name))
        if options["state"] == "looked":
            return {"jobs": drain.jobs(kubectl, name), "in_service": not drain.is_cordoned(kubectl, name)}
        if options["state"] == "checked":
            drain.require_cordon(self.kubectl, self.node_name)
        else:
            drain.release(self.kubectl, self.node_name)
        return self.kubectl.result()
