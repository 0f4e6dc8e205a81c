# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to add a package repository."""

from typing import Any

from ..plugin_utils.core.action import Result
from ..plugin_utils.sources.delivery import SourceAction


class ActionModule(SourceAction):
    OPTIONS = {"repository": {"type": "dict", "required": True}, "component": {"type": "str", "required": True}}

    def perform(self, options: dict[str, Any]) -> Result:
        if self.bundle:
            return {"changed": False, "paths": []}
        plan = self.plan
        manager = (plan.get("platform") or {}).get("package_manager")
        return self.with_sources("repository", manager=manager, renew=bool(plan.get("packages")), **options)
