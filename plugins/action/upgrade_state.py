# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Claims and releases a node."""

from typing import Any

from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.workflows.rollout import lease


class ActionModule(Action):
    OPTIONS = {"step": {"type": "str", "required": True, "choices": ["claimed", "renewed", "released"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        return lease.note(self, options["step"])
