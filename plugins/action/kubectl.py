# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One kubectl command, wherever this fleet's kubectl runs."""

from typing import Any

from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction


class ActionModule(ClusterAction):
    OPTIONS = {
        "arguments": {"type": "list", "elements": "str", "required": True},
        "stdin": {"type": "str"},
        "timeout": {"type": "int", "default": 60},
        "changes": {"type": "bool", "default": True},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        if options["changes"] and self._task.check_mode:
            return {"changed": True, "stdout": ""}
        stdout = self.kubectl.run(*options["arguments"], stdin=options["stdin"], timeout=options["timeout"])
        return {"changed": options["changes"], "stdout": stdout}
