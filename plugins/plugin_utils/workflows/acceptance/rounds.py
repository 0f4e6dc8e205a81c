# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which nodes run NCCL together in each round, and what the rounds prove. Nothing here touches a node.

Each node runs alone, then in a pair. One whose pair was bad meets a node that has passed, which names the bad node in
two rounds however large the fleet. It then tries its ports one at a time. Last, all that have passed run together.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict

from ....module_utils.components.rdma.nccl import Outcome
from .entry import Entry, kind_of

ALONE, PAIR, RAIL, ALL = "alone", "pair", "rail", "all"
# Under this share of what a good run reaches, a run is bad.
SLOW = 0.8
# With fewer good nodes than suspects it takes more than two. Past this, no node is good.
MAX_PARTNERS = 3


class Trial(TypedDict):
    stage: str
    # In the order of their ranks. A rail's suspect comes first.
    members: list[str]
    # The position of the one port that each member uses.
    rail: int | None
    outcomes: dict[str, Outcome]


def rate_of(trial: Trial) -> float | None:
    """None unless every member has passed."""
    outcomes = [trial["outcomes"].get(name) for name in trial["members"]]
    rates = [outcome["bus_gb_s"] or 0 for outcome in outcomes if outcome and outcome["passed"]]
    return min(rates) if len(rates) == len(outcomes) else None


def rails_of(entry: Entry) -> list[str]:
    """NCCL_IB_HCA cannot choose among EFA's devices."""
    return [port["name"] for port in entry["ports"] if port["kind"] != "EFA"]


class Kind:
    """The nodes of one kind, and their trials so far."""

    def __init__(self, entries: Mapping[str, Entry], trials: Iterable[Trial]) -> None:
        self.entries = entries
        self.trials: dict[tuple[str, str], list[Trial]] = defaultdict(list)
        rates: dict[str, list[float]] = defaultdict(list)
        for trial in (trial for trial in trials if trial["members"][0] in entries):
            rates[trial["stage"]] += [rate for rate in [rate_of(trial)] if rate is not None]
            for name in trial["members"]:
                self.trials[name, trial["stage"]].append(trial)
        # The upper quartile, since in a small fleet most runs may include the bad node.
        self.usual = {stage: sorted(own)[3 * len(own) // 4] for stage, own in rates.items() if own}
        self.sound = [name for name in entries if any(rate_of(trial) is not None for trial in self.trials[name, ALONE])]
        self.good = dict.fromkeys(name for name in self.sound if any(map(self.is_good, self.trials[name, PAIR])))

    def is_good(self, trial: Trial) -> bool:
        rate = rate_of(trial)
        return rate is not None and rate >= SLOW * self.usual[trial["stage"]]

    def partners(self, name: str) -> list[str]:
        return [other for trial in self.trials[name, PAIR] for other in trial["members"] if other != name]

    def is_culprit(self, name: str) -> bool:
        """It has been bad twice, and at least once beside a node that is good."""
        partners = self.partners(name)
        return name not in self.good and len(partners) > 1 and any(other in self.good for other in partners)

    def bad_rails(self, name: str) -> list[str]:
        rates = {rails_of(self.entries[name])[trial["rail"] or 0]: rate_of(trial) or 0 for trial in self._rails(name)}
        best = max(rates.values(), default=0)
        return [port for port, rate in rates.items() if rate < SLOW * best]

    def next_round(self, present: set[str]) -> list[Trial]:
        """No node is in two of its trials. `present` holds the nodes that can still be reached."""
        good = [name for name in self.good if name in present]
        return self._alone(present) or self._pairs(present, good) or self._by_rail(present, good) or self._all(good)

    def _alone(self, present: set[str]) -> list[Trial]:
        """Once, and once more if that was bad."""
        tried = {name: self.trials[name, ALONE] for name in self.entries if name in present}
        return [_trial(ALONE, name) for name, own in tried.items() if len(own) < 2 and not any(map(self.is_good, own))]

    def _pairs(self, present: set[str], good: list[str]) -> list[Trial]:
        sound = [name for name in self.sound if name in present]
        # Among three, only the third pair shows whether the other two were slow.
        open_ones = [name for name in sound if len(sound) == 3 or not (name in self.good or self.is_culprit(name))]
        waiting = sorted(
            (name for name in open_ones if len(self.partners(name)) < MAX_PARTNERS),
            key=lambda name: -len(self.partners(name)),
        )
        free, trials = dict.fromkeys(good + waiting), []
        for name in waiting:
            met = {name, *self.partners(name)}
            partner = next((other for other in free if other not in met), None) if name in free else None
            if partner:
                trials.append(_trial(PAIR, name, partner))
                del free[name], free[partner]
        return trials

    def _by_rail(self, present: set[str], good: list[str]) -> list[Trial]:
        partners = [name for name in good if rails_of(self.entries[name])]
        ports = {
            name: len(rails_of(self.entries[name])) for name in self.sound if name in present and self.is_culprit(name)
        }
        untried = [name for name, count in ports.items() if count > max(len(self._rails(name)), 1)]
        return [
            _trial(RAIL, name, partner, rail=len(self._rails(name)))
            for name, partner in zip(untried, partners, strict=False)
        ]

    def _all(self, good: list[str]) -> list[Trial]:
        """Pairs may never leave their switch."""
        return [_trial(ALL, *good)] if len(good) > 2 and not self.trials[good[0], ALL] else []

    def _rails(self, name: str) -> list[Trial]:
        return [trial for trial in self.trials[name, RAIL] if trial["members"][0] == name]


def kinds(entries: Mapping[str, Entry], trials: Sequence[Trial]) -> list[Kind]:
    grouped: dict[str, dict[str, Entry]] = defaultdict(dict)
    for name, entry in entries.items():
        grouped[kind_of(entry)][name] = entry
    return [Kind(group, trials) for group in grouped.values()]


def _trial(stage: str, *members: str, rail: int | None = None) -> Trial:
    return Trial(stage=stage, members=list(members), rail=rail, outcomes={})
