# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the actions share whose module makes one attempt at emptying the node."""

from typing import Any

from ...core.action import Action, Result
from .waiting import until_empty

WAITING_OPTIONS = {
    "state": {"type": "str", "required": True},
    "timeout": {"type": "int", "default": 3600},
    "kill_jobs": {"type": "bool", "default": False},
}


class DrainAction(Action):
    _supports_check_mode = False
    MODULE = WAITS_IN = ""

    def perform(self, options: dict[str, Any]) -> Result:
        if options["state"] != self.WAITS_IN:
            return self.module(self.MODULE, **options)
        return until_empty(
            self,
            lambda kill: self.module(self.MODULE, **options | {"kill_jobs": kill}),
            options["timeout"],
            options["kill_jobs"],
        )
