# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lets a role stop its node with a finding."""

from typing import Any

from ..module_utils.core.findings import Problem
from ..plugin_utils.core.action import Action, Result


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {
        "findings": {"type": "list", "elements": "dict"},
        "id": {"type": "str", "default": "task-failed"},
        "message": {"type": "str", "default": "The node was stopped."},
        "fix": {"type": "str"},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        if options["findings"]:
            return {"failed": True, "findings": options["findings"]}
        raise Problem(options["id"], options["message"], fix=options["fix"])
