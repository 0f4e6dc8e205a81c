# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Waiting for a node's jobs. The controller looks again and again, so a node on its own ends nothing."""

import time
from collections.abc import Callable

from ....module_utils.core.findings import Problem
from ...core.action import Action, Result
from ...kubernetes.client import attempts
from ...report import terminal
from . import bulletin, lease
from .board import Board
from .order import DONE, Rollout

RENEW_SECONDS, REPEAT_SECONDS = 120, 300
# A monitor's nvidia-smi is gone by then.
GRACE_SECONDS = 3
AFTER_KILL_SECONDS = 300


def until_empty(action: Action, attempt: Callable[[bool], Result], timeout: int, kill_jobs: bool) -> Result:
    """`attempt` is told whether to end the jobs, and returns those that are left as `jobs`."""
    wait = _Wait(action)
    for kill, seconds in [(False, timeout), *[(True, AFTER_KILL_SECONDS)] * kill_jobs]:
        for _attempt in attempts(seconds):
            wait.keep_hold(force=kill)
            result = attempt(kill)
            if not result.get("jobs"):
                return result
            if not kill:
                wait.for_jobs(result["jobs"], timeout)
    raise Problem("drain-timeout", f"The node was still in use after {timeout} s.", result["jobs"])


def progress(rollout: Rollout) -> str:
    return f"{sum(place.status == DONE for place in rollout.places.values())} of {len(rollout.places)} nodes done"


class _Wait:
    def __init__(self, action: Action) -> None:
        self.action, self.name, self.board = action, str(action.variables["inventory_hostname"]), Board()
        self.started = self.renewed = self.told = time.monotonic()
        self.jobs: list[str] = []
        # A delegated task has no way to the node's record.
        self.has_lease = bool((action.fact("gpufleet_run") or {}).get("turn")) and not action._task.delegate_to

    def keep_hold(self, force: bool) -> None:
        lease.require_controller()
        if self.has_lease and (force or time.monotonic() - self.renewed > RENEW_SECONDS):
            lease.note(self.action, "renewed")
            self.renewed = time.monotonic()

    def for_jobs(self, jobs: list[str], timeout: int) -> None:
        now, done = time.monotonic(), ""
        if self.board.exists():
            self.board.sign(self.name)
            with self.board.editing() as rollout:
                in_earnest = now - self.started >= min(GRACE_SECONDS, timeout)
                gives_way, done = (
                    in_earnest and rollout.must_give_way(self.name, time.time()),
                    f" ({progress(rollout)})",
                )
            bulletin.update(rollout)
            if gives_way:
                raise Problem("drain-interrupted", "The rollout has stopped, or an idle node is to go first.")
        if jobs != self.jobs or now - self.told > REPEAT_SECONDS:
            terminal.show(f"{self.name} waits for {listed(jobs)}{done}")
            self.jobs, self.told = jobs, now


def listed(jobs: list[str]) -> str:
    """Users name their jobs, so nothing in a name may steer the terminal."""
    text = "; ".join(jobs[:3]) + (f"; and {len(jobs) - 3} more" if len(jobs) > 3 else "")
    return "".join(letter if letter.isprintable() else "?" for letter in text)[:400]
