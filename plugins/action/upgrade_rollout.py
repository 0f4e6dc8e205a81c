# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Arranges the staged nodes, and says in which order."""

import re
from collections.abc import Mapping
from typing import Any

from ..module_utils.core.findings import Problem
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.node import FACTS
from ..plugin_utils.report import terminal
from ..plugin_utils.workflows.rollout import bulletin, order, overrides, preview
from ..plugin_utils.workflows.rollout.board import Board


class ActionModule(Action):
    _requires_connection = False

    def perform(self, options: dict[str, Any]) -> Result:
        hosts, alive = map(str, self.variables["ansible_play_hosts_all"]), set(self.variables["ansible_play_hosts"])
        runs = {name: self.facts_of(name).get("gpufleet_run") or {} for name in hosts}
        staged = {name: run for name, run in runs.items() if name in alive and "staged" in run.get("reached", ())}
        settings = [run["plan"]["settings"] for run in staged.values()]
        named = {name.strip() for own in settings for name in own["gpufleet_upgrade_canaries"]}
        if unknown := sorted(named - set(self.variables["groups"]["all"])):
            raise Problem("setting-invalid", "gpufleet_upgrade_canaries names hosts that do not exist.", unknown)
        places = {name: _place(run, name in named) for name, run in staged.items()}
        for name in runs.keys() - staged.keys():
            if ((self.facts_of(name).get(FACTS) or {}).get("gpu_node") or {}).get("upgrade"):
                places[name] = order.Place("", idle=False, status=order.DONE, out_of_service=True)
        # Should groups differ, the most careful setting holds.
        size = min((order.batch_size(own["gpufleet_upgrade_batch"], len(runs)) for own in settings), default=1)
        max_failures = min((int(own["gpufleet_upgrade_max_failures"]) for own in settings), default=0)
        rollout = order.arrange(places, size, max_failures)
        said = [*(preview.lines(rollout, staged) if staged else ()), *overrides.lines(self, runs)]
        if said:
            terminal.show("\n".join(said))
        if staged:
            Board().put_up(rollout)
        if staged and not self._task.check_mode:
            upgrades = {name: run["plan"]["upgrade"] for name, run in staged.items()}
            drivers = {name: own["work"]["new"]["version"] for name, own in upgrades.items() if not own["undoes"]}
            bulletin.begin(settings[0]["gpufleet_report_dir"], drivers)
        patterns = [] if self._task.check_mode else [_pattern(name) for name in rollout.places if name in staged]
        return {"ansible_facts": {"gpufleet_rollout": patterns}}


def _place(run: Mapping[str, Any], named: bool) -> order.Place:
    upgrade = run["plan"]["upgrade"]
    return order.place_for(upgrade["kind"], not run["jobs"], named, upgrade["phase"], upgrade["counts"])


def _pattern(name: str) -> str:
    """In a play's hosts, a colon or a comma would divide the name."""
    if re.fullmatch(r"[\w.-]+", name):
        return name
    return "~" + "".join(letter if letter.isalnum() else f"\\U{ord(letter):08x}" for letter in name) + "$"
