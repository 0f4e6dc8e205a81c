# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Arranges the staged nodes into batches, and keeps count after each."""

from typing import Any

from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.collection import plain
from ..plugin_utils.workflows import rollout


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {"after": {"type": "dict"}}

    def perform(self, options: dict[str, Any]) -> Result:
        hosts = self.variables["hostvars"]
        if options["after"]:
            done = [name for name in rollout.current_batch(options["after"]) if hosts[name].get("_upgrade_done")]
            return {"ansible_facts": {"gpufleet_rollout": rollout.after_batch(options["after"], done)}}
        staged = {name: plain(hosts[name].get("_upgrade_staged")) for name in self.variables["ansible_play_hosts"]}
        staged = {name: entry for name, entry in staged.items() if entry}
        fleet = len(self.variables["ansible_play_hosts_all"])
        # Should groups differ, the most careful setting holds.
        size = min((rollout.batch_size(entry["batch"], fleet) for entry in staged.values()), default=1)
        max_failures = min((int(entry["max_failures"]) for entry in staged.values()), default=0)
        return {"ansible_facts": {"gpufleet_rollout": rollout.arrange(staged, size, max_failures)}}
