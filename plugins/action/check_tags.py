# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fails a run whose tags select nothing."""

from typing import Any

from ansible import context

from ..plugin_utils.components import ALL
from ..plugin_utils.core import settings, tags
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.collection import plain


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {"others": {"type": "list", "elements": "str"}}

    def perform(self, options: dict[str, Any]) -> Result:
        if tags.are_all_ours(context.CLIARGS.get("args") or ()):
            only, skipped = (plain(self.variables[name]) for name in ("ansible_run_tags", "ansible_skip_tags"))
            tags.check(only, skipped, self._components(), options["others"])
        return {"changed": False}

    def _components(self) -> set[str]:
        found: set[str] = set()
        for host in self.variables["ansible_play_hosts_all"]:
            own = self.variables["hostvars"][host]
            found.update(ALL.switched_on(own, plain))
            found.update(settings.listed("uninstall_components", own, plain) or ())
        return found
