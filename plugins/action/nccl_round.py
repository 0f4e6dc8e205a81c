# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One round of NCCL: planned once for the fleet, then led, joined and collected by each node that is in it."""

from collections import Counter
from typing import Any, cast

from ..module_utils.components.rdma import nccl
from ..module_utils.core.findings import Problem
from ..plugin_utils.core.action import Result
from ..plugin_utils.workflows.acceptance import jobs, judgement, rounds
from ..plugin_utils.workflows.acceptance.action import AcceptanceAction
from ..plugin_utils.workflows.acceptance.rounds import Trial

# What a node may take to start its ranks. With few forks, a rank waits for many nodes' turns.
SECONDS_TO_START = 6


class ActionModule(AcceptanceAction):
    OPTIONS = {"step": {"type": "str", "required": True, "choices": ["plan", "lead", "join", "collect"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        if options["step"] == "plan":
            return {"changed": False, "members": self._plan()}
        turn = self.place("turns").entry(self.name) or {}
        self.round, self.trial = turn["round"], cast(Trial, turn["trial"])
        outcomes, leads = self.place("outcomes", self.round), self.trial["members"][0] == self.name
        try:
            if options["step"] == "collect" and not outcomes.entry(self.name):
                result = self.wait_for(nccl.NAME, "NCCL")
                outcomes.sign(self.name, result.get("outcome") or dict(jobs.failure(str(result.get("msg")))))
            elif options["step"] == ("lead" if leads else "join"):
                self._start(leads)
        except Problem as problem:
            outcomes.sign(self.name, dict(jobs.failure(str(problem))))
        return {"changed": False}

    def _plan(self) -> list[str]:
        # A node that was stopped has had an error, and takes no further task of the tests.
        hosts = [name for name in self.variables["ansible_play_hosts"] if not self._has_stopped(name)]
        kinds = rounds.kinds(judgement.for_nccl(self.entries()), self.trials())
        trials = [trial for kind in kinds for trial in kind.next_round(set(map(str, hosts)))]
        number = f"{len(self.place('rounds').entries()) + 1:04d}"
        self.place("rounds").sign(number, {"trials": trials})
        for trial in trials:
            for name in trial["members"]:
                self.place("turns").sign(name, {"round": number, "trial": trial})
        if trials:
            stages = Counter(trial["stage"] for trial in trials)
            self.say(
                f"NCCL, round {int(number)}: " + ", ".join(f"{count} x {stage}" for stage, count in stages.items())
            )
        return [name for trial in trials for name in trial["members"]]

    def _has_stopped(self, name: str) -> bool:
        return any(item["severity"] == "error" for item in self.facts_of(name)["gpufleet_run"]["events"])

    def _start(self, leads: bool) -> None:
        ids, leader = self.place("ids", self.round), self.trial["members"][0]
        unique_id = (ids.entry(leader) or {}).get("unique_id")
        if not leads and not unique_id:
            raise Problem("nccl-failed", f"{leader} did not open the all-reduce")
        turns = len(self.variables["ansible_play_hosts"]) // self.variables["ansible_forks"]
        timeout = self.wanted["acceptance_nccl_timeout"] + SECONDS_TO_START * turns
        job = jobs.job_of(
            self.trial, self.name, self.entry(), unique_id, timeout, self.wanted["acceptance_nccl_environment"]
        )
        with self.unlogged():
            ids.sign(self.name, {"unique_id": self.on_the_node(nccl=job)["unique_id"]})
