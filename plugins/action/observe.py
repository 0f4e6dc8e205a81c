# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads the node's facts again in the middle of a run."""

from typing import Any

from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.collection import plain
from ..plugin_utils.core.node import as_ansible_facts


class ActionModule(Action):
    def perform(self, options: dict[str, Any]) -> Result:
        result = self.module("gpufleet.stack.node_facts")
        if result.get("failed"):
            return result
        return {"changed": False, "ansible_facts": as_ansible_facts(plain(result["ansible_facts"]))}
