# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Moves a node's turn on by one step, and writes that into the node's record before the step begins."""

from collections.abc import Iterator
from typing import Any

from ..module_utils.core.findings import Finding, finding
from ..module_utils.gpu.results import HOST
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.run_state import RunState, with_result
from ..plugin_utils.workflows.rollout import lease, turn
from ..plugin_utils.workflows.rollout.board import Board
from ..plugin_utils.workflows.rollout.turn import Ending, Outcome, Step, Turn, Wishes

ENDINGS = {
    "drain-timeout": Ending.JOBS,
    "gpu-in-use": Ending.JOBS,
    "proof-busy": Ending.JOBS,
    "drain-interrupted": Ending.CALLED_OFF,
}


class ActionModule(Action):
    _supports_check_mode = False
    OPTIONS = {"failure": {"type": "dict"}, "task": {"type": "str"}}

    def perform(self, options: dict[str, Any]) -> Result:
        run: RunState = self.fact("gpufleet_run")
        self.upgrade: Any = self.plan.get("upgrade")
        failure = options["failure"]
        if not self.upgrade:
            return {"changed": False}
        before, wishes = _stored(run["turn"]), self._wishes(run)
        ending = ENDINGS.get((failure.get("findings") or [{}])[0].get("id"), Ending.FAILED) if failure else Ending.WELL
        if before:
            untouched = bool(failure) and before.next is Step.SWAP and self._has_old_driver()
            now = turn.after(before, ending, wishes, untouched)
        else:
            now = turn.begin(self.upgrade["phase"], wishes)
        if failure or not before or now.phase != before.phase:
            self._note(now)
        self._tell_rollout(before, ending)
        if failure and ending is not Ending.CALLED_OFF:
            run = with_result(run, failure, options["task"])
        run = with_result(run, {"findings": list(self._findings(before, now))})
        run["reached"] += ["upgraded"] * (now.next is Step.END and now.outcome is Outcome.UPGRADED)
        run["turn"] = {**vars(now), "next": now.next.value, "outcome": now.outcome and now.outcome.value}
        return {"changed": False, "ansible_facts": {"gpufleet_run": run}}

    def _wishes(self, run: RunState) -> Wishes:
        on_host = {item["status"] for item in run["proofs"] if item["name"] == HOST}
        in_rollout = not self.plan["replaces_driver"]
        return Wishes(
            undo=self.upgrade["undoes"],
            keep_draining=in_rollout and self.plan["settings"]["gpufleet_upgrade_on_timeout"] == "keep_draining",
            has_fallback=bool(self.upgrade["work"]["old"]),
            needs_proof=self.upgrade["proves_first"] and on_host != {"passed"},
        )

    def _has_old_driver(self) -> bool:
        work = self.upgrade["work"]
        facts = self.module("gpufleet.stack.nvidia_driver_facts").get("ansible_facts", {}).get("nvidia_driver")
        if not facts or not work["swaps"] or work["old"]["version"] == work["new"]["version"]:
            return False
        versions = {facts[key] for key in ("loaded_version", "library_version", "on_disk_version")}
        return versions == {work["old"]["version"]} and facts["smi"]["status"] == "ok"

    def _note(self, now: Turn) -> None:
        swaps = now.phase in (turn.SWAPPING, turn.ROLLING_BACK)
        seconds = lease.SWAP_SECONDS + self.plan["settings"]["gpufleet_reboot_timeout"] if swaps else lease.SECONDS
        lease.note(self, now.phase or "finished", seconds, work=self.upgrade["work"])

    def _tell_rollout(self, before: Turn | None, ending: Ending) -> None:
        board, name = Board(), str(self.variables["inventory_hostname"])
        if not board.exists():
            return
        board.sign(name)
        if before and turn.is_a_failure(before, ending):
            with board.editing() as rollout:
                rollout.fail(name)

    def _findings(self, before: Turn | None, now: Turn) -> Iterator[Finding]:
        work = self.upgrade["work"]
        if now.outcome is Outcome.STUCK:
            yield finding("upgrade-stuck", "The node could not be brought back to a proved driver and into service.")
        elif now.outcome is Outcome.DRAINING:
            yield finding("upgrade-draining", "The node takes no new jobs, and a later run finishes it.")
        elif now.next is not Step.RETURN:
            return
        elif now.outcome is Outcome.UNDONE:
            yield finding("upgrade-undone", f"The unfinished upgrade to {work['new']['version']} was undone.")
        elif now.outcome is Outcome.SET_ASIDE:
            yield finding("upgrade-set-aside", "The node fails its proof with the driver that it has.")
        elif before and before.next is Step.ROLL_BACK:
            message = f"The upgrade failed; driver {work['old']['version']} is back and proved."
            message += " So are the former settings." * bool(work.get("settings"))
            yield finding("upgrade-rolled-back", message)


def _stored(fields: dict[str, Any] | None) -> Turn | None:
    if not fields:
        return None
    return Turn(
        Step(fields["next"]), fields["phase"], fields["touched"], fields["outcome"] and Outcome(fields["outcome"])
    )
