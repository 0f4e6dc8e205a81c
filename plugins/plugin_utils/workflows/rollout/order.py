# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which nodes may leave service and swap, and when the rollout stops."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ....module_utils.core.findings import Problem
from .turn import Outcome

WAITING, DRAINING, SWAPPING, DONE = "waiting", "draining", "swapping", "done"
# A gap between two jobs is no reason to give up another node's drain.
SETTLE_SECONDS = 30
MAX_GIVING_WAY = 3


class Verdict(str, Enum):
    GO = "go"
    WAIT = "wait"
    HALTED = "halted"
    NO_ROOM = "no room"


@dataclass
class Place:
    # Nodes of one kind share a canary.
    kind: str
    idle: bool
    # Whether gpufleet_upgrade_canaries names it.
    named: bool = False
    status: str = WAITING
    out_of_service: bool = False
    # Not so for a node that only finishes what another run had begun with another driver, or is being undone.
    counts: bool = True
    canary: bool = False
    failed: bool = False
    outcome: str | None = None
    # Ansible works on no more nodes than it has forks, in their order. This one's turn has begun.
    present: bool = False
    idle_since: float = 0
    gave_way: int = 0
    giving_way: bool = False


@dataclass
class Rollout:
    places: dict[str, Place]
    batch: int
    max_failures: int

    @property
    def failed(self) -> list[str]:
        return [name for name, place in self.places.items() if place.failed]

    @property
    def halted(self) -> bool:
        """A canary's failure always halts: its kind would otherwise go on untested."""
        return len(self.failed) > self.max_failures or any(self.places[name].canary for name in self.failed)

    @property
    def out_of_service(self) -> list[str]:
        return [name for name, place in self.places.items() if place.out_of_service]

    def may_drain(self, name: str) -> Verdict:
        place = self.places[name]
        place.present = True
        if place.out_of_service:
            return Verdict.GO
        if self.halted:
            return Verdict.HALTED
        free = self.batch - len(self.out_of_service)
        if free <= 0:
            at_work = any(self.places[other].status != DONE for other in self.out_of_service)
            return Verdict.WAIT if at_work else Verdict.NO_ROOM
        if name in (self._next_idle(name) if place.idle else self._next_busy(name))[:free]:
            place.status, place.out_of_service = DRAINING, True
            return Verdict.GO
        return Verdict.WAIT

    def may_swap(self, name: str) -> Verdict:
        """Of nodes that drain together, the first to be empty is the canary."""
        place = self.places[name]
        if self.halted:
            return Verdict.HALTED
        place.idle, as_canary = True, self._is_untried(place, self._proved())
        if as_canary and any(other.canary and other.status == SWAPPING for other in self.places.values()):
            return Verdict.WAIT
        place.status, place.canary = SWAPPING, as_canary
        return Verdict.GO

    def must_give_way(self, name: str, now: float) -> bool:
        """Asked by a node whose drain is waiting for jobs."""
        place = self.places[name]
        if place.status != DRAINING:
            return False
        place.idle = False
        if self.halted:
            return True
        free = self.batch - sum(other.out_of_service and not other.giving_way for other in self.places.values())
        ready = [other for other in self._next_idle(name) if now - self.places[other].idle_since >= SETTLE_SECONDS]
        place.giving_way = place.giving_way or (place.gave_way < MAX_GIVING_WAY and len(ready) > max(free, 0))
        return place.giving_way

    def saw(self, name: str, idle: bool, now: float) -> None:
        place = self.places[name]
        if idle != place.idle:
            place.idle, place.idle_since = idle, now

    def fail(self, name: str) -> None:
        """At once, so that no swap begins while this node is still rolling back."""
        self.places[name].failed = self.places[name].counts

    def finish(self, name: str, outcome: Outcome, in_service: bool) -> bool:
        """Says whether the node has gone back into the queue."""
        place = self.places[name]
        place.out_of_service, place.giving_way = not in_service, False
        if outcome is Outcome.GAVE_WAY:
            place.status, place.idle, place.gave_way = WAITING, False, place.gave_way + 1
            return True
        if outcome is Outcome.FAILED:
            self.fail(name)
        place.status, place.outcome = DONE, outcome.value
        return False

    def lose(self, names: Iterable[str]) -> None:
        """Nobody knows what such a node is doing, so it keeps its place."""
        for name in names:
            place = self.places[name]
            if place.status == SWAPPING:
                self.fail(name)
            if place.status != DONE:
                self.finish(name, Outcome.LOST, not place.out_of_service)

    def _proved(self) -> set[str]:
        return {place.kind for place in self.places.values() if place.counts and place.outcome == Outcome.UPGRADED}

    @staticmethod
    def _is_untried(place: Place, proved: set[str]) -> bool:
        return place.named or place.kind not in proved

    def _waiting(self, asker: str, idle: bool) -> list[str]:
        """Nobody waits for a later node whose turn has not begun: it may need the asker's fork."""
        names = list(self.places)
        reach = set(names[: names.index(asker)])
        return [
            name
            for name, place in self.places.items()
            if place.status == WAITING and place.idle == idle and (place.present or name in reach)
        ]

    def _on_trial(self) -> list[Place]:
        proved = self._proved()
        return [
            place
            for place in self.places.values()
            if (place.status == SWAPPING and place.canary)
            or (place.status == DRAINING and place.idle and self._is_untried(place, proved))
        ]

    def _next_idle(self, asker: str) -> list[str]:
        """The idle nodes that could go now. Canaries go one at a time, and named ones before all others."""
        waiting, proved, on_trial = self._waiting(asker, idle=True), self._proved(), self._on_trial()
        untried = [name for name in waiting if self._is_untried(self.places[name], proved)]
        canary = [] if on_trial else untried[:1]
        if any(place.named for place in [*on_trial, *(self.places[name] for name in untried)]):
            return canary
        return canary + [name for name in waiting if name not in set(untried)]

    def _next_busy(self, asker: str) -> list[str]:
        on_trial = self._on_trial()
        if self._waiting(asker, idle=True) or any(place.named for place in on_trial):
            return []
        kinds = {place.kind for place in on_trial}
        return [name for name in self._waiting(asker, idle=False) if self.places[name].kind not in kinds]


def batch_size(wanted: Any, fleet: int) -> int:
    """A number, or a percentage of the fleet rounded down; at least one."""
    found = re.fullmatch(r"\s*([1-9]\d*)\s*(%?)\s*", str(wanted))
    if not found or (found[2] and int(found[1]) > 100):
        raise Problem("setting-invalid", f"gpufleet_upgrade_batch is {wanted!r}, not a number or a percentage.")
    return max(fleet * int(found[1]) // 100, 1) if found[2] else int(found[1])


def place_for(kind: str, idle: bool, named: bool, phase: str | None, counts: bool) -> Place:
    """`phase` is where an earlier run left the node."""
    place = Place(kind, idle, named, counts=counts, out_of_service=bool(phase))
    if phase:
        place.status = DRAINING if phase == "draining" else SWAPPING
        place.canary = counts and place.status == SWAPPING
    return place


def arrange(places: Mapping[str, Place], batch: int, max_failures: int) -> Rollout:
    """Nodes that are out of service already, then the named canaries, idle nodes and busy ones."""

    def rank(name: str) -> tuple[bool, ...]:
        place = places[name]
        return not place.out_of_service, not (place.named and place.idle), not place.idle, not place.named

    return Rollout({name: places[name] for name in sorted(places, key=rank)}, batch, max_failures)


def likely_canaries(rollout: Rollout) -> list[str]:
    first: dict[str, str] = {}
    hopeful = {name: place for name, place in rollout.places.items() if place.counts and place.status != DONE}
    for name, place in sorted(hopeful.items(), key=lambda item: not item[1].idle):
        first.setdefault(place.kind, name)
    return [name for name, place in hopeful.items() if place.named or first[place.kind] == name]
