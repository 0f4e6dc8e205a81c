# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's dealings with the rollout: waiting to drain, waiting to swap, and leaving."""

import time
from typing import Any

from ..module_utils.core.findings import Finding, Problem, finding
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.run_state import with_result
from ..plugin_utils.report import terminal
from ..plugin_utils.workflows.rollout import bulletin, lease
from ..plugin_utils.workflows.rollout.board import Board
from ..plugin_utils.workflows.rollout.order import Rollout, Verdict
from ..plugin_utils.workflows.rollout.turn import Outcome
from ..plugin_utils.workflows.rollout.waiting import RENEW_SECONDS, progress

LOOK_SECONDS = 15


class ActionModule(Action):
    _supports_check_mode = False
    OPTIONS = {"step": {"type": "str", "required": True, "choices": ["drain", "swap", "leave"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        self.board, self.name = Board(), str(self.variables["inventory_hostname"])
        if not self.board.exists():
            return {"verdict": Verdict.GO.value}
        return self._leave() if options["step"] == "leave" else self._wait(options["step"])

    def _wait(self, step: str) -> Result:
        """The verdict `wait` asks for a new task."""
        dropped = set(self.variables["ansible_play_hosts_all"]) - set(self.variables["ansible_play_hosts"])
        renewed = looked = time.monotonic()
        while True:
            lease.require_controller()
            self.board.sign(self.name)
            with self.board.editing() as rollout:
                rollout.lose(map(str, dropped))
                verdict = rollout.may_drain(self.name) if step == "drain" else rollout.may_swap(self.name)
                answered = verdict is not Verdict.WAIT or self.board.suspects_a_loss(rollout, self.name)
            bulletin.update(rollout)
            if answered:
                break
            self.board.await_change()
            if time.monotonic() - renewed > RENEW_SECONDS:
                lease.note(self, "renewed")
                renewed = time.monotonic()
            if not rollout.places[self.name].idle and time.monotonic() - looked > LOOK_SECONDS:
                self._look()
                looked = time.monotonic()
        if step == "swap" and verdict is Verdict.HALTED:
            raise Problem("drain-interrupted", "The rollout has stopped.")
        run = with_result(self.fact("gpufleet_run"), {"findings": _why_not(verdict, rollout)})
        return {"verdict": verdict.value, "ansible_facts": {"gpufleet_run": run}}

    def _look(self) -> None:
        """Only the cluster can tell a pod that is a job from one that is not."""
        if "kubernetes" in self.plan["schedulers"]:
            return
        services = self.plan["settings"]["gpufleet_upgrade_stop_services"]
        looks = [self.module("gpufleet.stack.gpu_holders", state="looked", services=services)]
        if "slurm" in self.plan["schedulers"]:
            looks.append(self.module("gpufleet.stack.slurm_drain", state="looked"))
        with self.board.editing() as rollout:
            rollout.saw(self.name, all(look.get("jobs") == [] for look in looks), time.time())

    def _leave(self) -> Result:
        run = self.fact("gpufleet_run")
        turn = run["turn"] or {"outcome": Outcome.NOT_BEGUN, "phase": (self.plan.get("upgrade") or {}).get("phase")}
        # A turn that broke off has no outcome of its own, or one that it did not live to see.
        outcome = Outcome(turn["outcome"]) if turn.get("next", "end") == "end" else Outcome.LOST
        with self.board.editing() as rollout:
            if outcome is Outcome.LOST:
                rollout.lose([self.name])
            again = rollout.finish(self.name, outcome, not turn["phase"])
        bulletin.update(rollout)
        terminal.show(f"{self.name}: {outcome.value} ({progress(rollout)})")
        plan = run["plan"] | {"upgrade": run["plan"]["upgrade"] | {"phase": None}} if again else run["plan"]
        return {"again": again, "ansible_facts": {"gpufleet_run": run | {"turn": None, "plan": plan}}}


def _why_not(verdict: Verdict, rollout: Rollout) -> list[Finding]:
    if verdict is Verdict.HALTED:
        return [finding("upgrade-halted", "The rollout stopped before this node's swap.", rollout.failed)]
    if verdict is Verdict.NO_ROOM:
        message = f"The node has to wait: the batch of {rollout.batch} is taken by nodes that stay out of service."
        return [finding("upgrade-no-room", message, rollout.out_of_service)]
    return []
