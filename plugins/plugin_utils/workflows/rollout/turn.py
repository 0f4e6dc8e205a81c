# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One node's way through an upgrade: which step comes next, given how the last one ended."""

from dataclasses import dataclass, replace
from enum import Enum


class Step(str, Enum):
    DRAIN = "drain"
    # A GPU that was busy when the node was staged has not been proved with its old driver yet.
    PROVE = "prove"
    # Whether the rollout lets the swap begin.
    ASK = "ask"
    SWAP = "swap"
    ROLL_BACK = "roll_back"
    RETURN = "return"
    END = "end"


class Ending(str, Enum):
    WELL = "well"
    FAILED = "failed"
    # Jobs were in the way, which says nothing of the driver.
    JOBS = "jobs"
    # The rollout has stopped, or needs the node's place for an idle one.
    CALLED_OFF = "called_off"


class Outcome(str, Enum):
    UPGRADED = "upgraded"
    FAILED = "failed"
    BUSY = "busy"
    SET_ASIDE = "set aside"
    UNDONE = "undone"
    GAVE_WAY = "gave way"
    NOT_BEGUN = "not begun"
    # With these the node stays out of service.
    DRAINING = "still draining"
    STUCK = "stuck"
    LOST = "lost"


DRAINING, SWAPPING, ROLLING_BACK = "draining", "swapping", "rolling-back"


@dataclass(frozen=True)
class Wishes:
    # Undo what is unfinished, as far as there is a way back.
    undo: bool = False
    keep_draining: bool = False
    has_fallback: bool = True
    needs_proof: bool = False


@dataclass(frozen=True)
class Turn:
    next: Step
    # What the node's own record has to say before that step begins.
    phase: str | None
    # Whether the driver or the kernel may differ from what they were.
    touched: bool
    outcome: Outcome | None = None


def begin(phase: str | None, wishes: Wishes) -> Turn:
    if phase in (SWAPPING, ROLLING_BACK):
        back = wishes.undo and wishes.has_fallback
        return Turn(Step.DRAIN, ROLLING_BACK if back else phase, True, Outcome.UNDONE if back else None)
    if wishes.undo:
        return Turn(Step.RETURN, DRAINING, False, Outcome.UNDONE)
    return Turn(Step.DRAIN, DRAINING, False)


def after(turn: Turn, ending: Ending, wishes: Wishes, untouched: bool = False) -> Turn:
    """`untouched` says that a swap failed before it had changed anything."""
    if turn.next is Step.RETURN:
        return replace(turn, next=Step.END, phase=None) if ending is Ending.WELL else _stuck(turn)
    if turn.next is Step.ROLL_BACK:
        outcome = turn.outcome or Outcome.FAILED
        return replace(turn, next=Step.RETURN, outcome=outcome) if ending is Ending.WELL else _stuck(turn)
    if turn.next is Step.SWAP:
        return _after_swap(turn, ending, wishes, untouched)
    if turn.touched:
        resumed = Step.SWAP if turn.phase == SWAPPING else Step.ROLL_BACK
        return replace(turn, next=resumed) if ending is Ending.WELL else _stuck(turn)
    if ending is not Ending.WELL:
        return _before_swap_failed(turn, ending, wishes)
    if turn.next is Step.ASK:
        return replace(turn, next=Step.SWAP, phase=SWAPPING)
    return replace(turn, next=Step.PROVE if turn.next is Step.DRAIN and wishes.needs_proof else Step.ASK)


def is_a_failure(turn: Turn, ending: Ending) -> bool:
    """Whether it counts against the rollout. A node that was bad already does not, nor one that stays stuck."""
    return ending is Ending.FAILED and turn.next is not Step.PROVE and turn.phase != ROLLING_BACK


def _before_swap_failed(turn: Turn, ending: Ending, wishes: Wishes) -> Turn:
    if ending is Ending.JOBS and wishes.keep_draining:
        return replace(turn, next=Step.END, outcome=Outcome.DRAINING)
    failure = Outcome.SET_ASIDE if turn.next is Step.PROVE else Outcome.FAILED
    outcome = {Ending.JOBS: Outcome.BUSY, Ending.CALLED_OFF: Outcome.GAVE_WAY}.get(ending, failure)
    return replace(turn, next=Step.RETURN, outcome=outcome)


def _after_swap(turn: Turn, ending: Ending, wishes: Wishes, untouched: bool) -> Turn:
    if ending is Ending.WELL:
        return replace(turn, next=Step.RETURN, touched=True, outcome=Outcome.UPGRADED)
    outcome = Outcome.BUSY if ending is Ending.JOBS else Outcome.FAILED
    if untouched and not turn.touched:
        return replace(turn, next=Step.RETURN, phase=DRAINING, outcome=outcome)
    if not wishes.has_fallback:
        return _stuck(replace(turn, touched=True))
    return Turn(Step.ROLL_BACK, ROLLING_BACK, True, outcome)


def _stuck(turn: Turn) -> Turn:
    return replace(turn, next=Step.END, outcome=Outcome.STUCK)
