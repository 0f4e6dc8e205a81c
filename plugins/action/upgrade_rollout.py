# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Arranges the staged nodes into batches, and keeps count after each."""

from collections.abc import Iterable
from typing import Any

from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.workflows import rollout


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {"after": {"type": "dict"}}

    def perform(self, options: dict[str, Any]) -> Result:
        if options["after"]:
            done = self._that_reached("upgraded", rollout.current_batch(options["after"]))
            return {"ansible_facts": {"gpufleet_rollout": rollout.after_batch(options["after"], done)}}
        staged = self._that_reached("staged", self.variables["ansible_play_hosts"])
        settings = [plan["settings"] for plan in staged.values()]
        fleet = len(self.variables["ansible_play_hosts_all"])
        # Should groups differ, the most careful setting holds.
        size = min((rollout.batch_size(own["gpufleet_upgrade_batch"], fleet) for own in settings), default=1)
        max_failures = min((int(own["gpufleet_upgrade_max_failures"]) for own in settings), default=0)
        upgrades = {name: plan["upgrade"] for name, plan in staged.items()}
        return {"ansible_facts": {"gpufleet_rollout": rollout.arrange(upgrades, size, max_failures)}}

    def _that_reached(self, step: str, hosts: Iterable[str]) -> dict[str, Any]:
        """Each with its plan."""
        runs = {str(name): self.facts_of(name).get("gpufleet_run", {}) for name in hosts}
        return {name: run["plan"] for name, run in runs.items() if step in run.get("reached", ())}
