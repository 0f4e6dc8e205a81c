# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Makes the cluster's tally of the nodes that their watch has cordoned."""

from typing import Any

from ..plugin_utils.components.health import tally
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction


class ActionModule(ClusterAction):
    def perform(self, options: dict[str, Any]) -> Result:
        if self._task.check_mode and (self.plan["kubernetes"] or {}).get("step"):
            return {"changed": True}
        tally.ensure(self.kubectl)
        return self.kubectl.result()
