# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Each rate against the site's minimum, the model's floor, its like across the fleet, and the card's own past."""

import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from ....module_utils.core.findings import Finding, finding
from ....module_utils.gpu.cards import CardRecord
from ....module_utils.gpu.models import BESIDE_GRACE
from ....module_utils.gpu.rules.scene import Scene
from ....module_utils.gpu.signals import Gpu
from ...core.acceptance import OF_THE_CARD, RATES, Measure
from ...report.cards import best_rates
from .entry import Entry, kind_of
from .expectations import is_capped

TO_THE_HOST = ("host_to_device_gb_s", "device_to_host_gb_s")
# GB/s on one lane, by PCIe generation.
LANE = {3: 0.985, 4: 1.969, 5: 3.938}
# Healthy GPUs differ by a few per cent, so a doubt also has to stand out from their spread.
DEVIATIONS, NORMAL_SCALE = 3.5, 1.4826
UNDER_ITS_PAST = 0.1
WORDS = {"minimum": "the site's minimum", "floor": "the model's floor", "like": "its like", "past": "its own past"}
BOARD = 8


class Candidate(NamedTuple):
    node: str
    like: Hashable
    measure: Measure


def judged(
    entries: Mapping[str, Entry], of_nodes: Mapping[str, Mapping[str, float]], cards: Mapping[str, CardRecord]
) -> dict[str, list[Measure]]:
    """By node. `of_nodes` holds the rates that belong to no one GPU."""
    groups: dict[Hashable, list[Candidate]] = defaultdict(list)
    for name, entry in entries.items():
        for candidate in (*_of_gpus(name, entry, cards), *_of_the_node(name, entry, of_nodes.get(name, {}))):
            groups[candidate.measure["rate"], candidate.like].append(candidate)
    measures: dict[str, list[Measure]] = {name: [] for name in entries}
    for group in groups.values():
        values = [candidate.measure["value"] for candidate in group]
        usual = statistics.median_high(values)
        spread = NORMAL_SCALE * statistics.median_low(abs(value - usual) for value in values)
        for name, _like, measure in group:
            if len(group) > 1:
                measure["yardsticks"]["like"] = usual
            measure["verdict"] = _verdict(measure, spread)
            measures[name].append(measure)
    return measures


def findings(entry: Entry, measures: list[Measure]) -> Iterator[Finding]:
    """A rate that a lowered power limit or lost lanes explain is not reported beside its cause."""
    scene = Scene(entry["gpus"], [])
    for gpu in entry["gpus"]:
        own = [measure for measure in measures if measure["gpu"] == gpu["pci_address"]]
        capped = is_capped(gpu, entry["expected"])
        explained = OF_THE_CARD * capped + TO_THE_HOST * _is_narrow(gpu)
        if slow := [measure for measure in own if measure["verdict"] != "ok" and measure["rate"] not in explained]:
            yield scene.about(gpu, "acceptance-slow", "is too slow", map(_line, slow), severity=_worst(slow))
        elif own and not capped and not any(measure["yardsticks"] for measure in own if measure["rate"] in OF_THE_CARD):
            fix = (
                "Admin: test it with others of its model, or state a minimum such as memory_gb_s in acceptance_expect."
            )
            yield scene.about(gpu, "acceptance-incomplete", "has no like, floor or minimum to be judged by", (), fix)
    if slow := [measure for measure in measures if not measure["gpu"] and measure["verdict"] != "ok"]:
        yield finding("acceptance-slow", "The node's all-reduce is too slow.", map(_line, slow), severity=_worst(slow))


def _of_gpus(name: str, entry: Entry, cards: Mapping[str, CardRecord]) -> Iterator[Candidate]:
    for gpu in entry["gpus"]:
        proofs = [
            proof for run in entry["burn_ins"] for proof in run.get("proofs", ()) if proof["subject"] == gpu["uuid"]
        ]
        past = best_rates(cards.get(gpu["uuid"] or ""), gpu["power_limit_w"])
        for rate in RATES:
            # Whatever disturbs a run only slows it.
            values = [proof[rate] for proof in proofs if proof["status"] == "passed" and rate in proof]
            if values:
                yardsticks = {
                    "minimum": entry["expected"].get(rate),
                    "floor": _floor(entry, gpu, rate),
                    "past": past.get(rate),
                }
                like = (
                    (gpu["power_limit_w"], proofs[0].get("tensor_kernel"))
                    if rate in OF_THE_CARD
                    else (kind_of(entry), entry["cpus"])
                )
                yield Candidate(
                    name,
                    (gpu["name"], like),
                    _measure(rate, gpu["pci_address"], gpu["name"] or "", max(values), yardsticks),
                )


def _of_the_node(name: str, entry: Entry, rates: Mapping[str, float]) -> Iterator[Candidate]:
    for rate, value in rates.items():
        floor = _floor(entry, entry["gpus"][0], rate) if len(entry["gpus"]) == BOARD else None
        yardsticks = {"minimum": entry["expected"].get(rate), "floor": floor}
        yield Candidate(name, kind_of(entry), _measure(rate, None, kind_of(entry), value, yardsticks))


def _measure(rate: str, gpu: str | None, model: str, value: float, yardsticks: Mapping[str, float | None]) -> Measure:
    known = {name: round(limit, 1) for name, limit in yardsticks.items() if limit}
    return Measure(rate=rate, gpu=gpu, model=model, value=value, yardsticks=known, verdict="ok")


def _floor(entry: Entry, gpu: Gpu, rate: str) -> float | None:
    """A site that lowers the power limit on purpose lowers the floor with it."""
    peak = entry["peaks"].get(gpu["pci_id"] or "", {}).get(rate, 0)
    if rate in TO_THE_HOST and gpu["pcie"] and gpu["link"] and (gpu["pci_id"] or "")[5:] not in BESIDE_GRACE:
        peak = LANE.get(gpu["pcie"]["max_generation"] or 0, 0) * (gpu["link"]["width"] or 0)
    elif rate in OF_THE_CARD and gpu["power_limit_w"] and gpu["default_power_limit_w"]:
        peak *= min(gpu["power_limit_w"] / gpu["default_power_limit_w"], 1)
    return peak * RATES[rate].floor


def _verdict(measure: Measure, spread: float) -> str:
    value, limits, rate = measure["value"], measure["yardsticks"], RATES[measure["rate"]]
    like = limits.get("like", 0)
    if value < max(limits.get("minimum", 0), limits.get("floor", 0)) or (
        like and round(1 - value / like, 2) >= rate.fault
    ):
        return "error"
    odd = value < like * (1 - rate.doubt) and like - value > DEVIATIONS * spread
    return "warning" if odd or value < limits.get("past", 0) * (1 - UNDER_ITS_PAST) else "ok"


def _is_narrow(gpu: Gpu) -> bool:
    return bool(gpu["link"] and 0 < (gpu["link"]["width"] or 0) < (gpu["link"]["max_width"] or 0))


def _line(measure: Measure) -> str:
    rate = RATES[measure["rate"]]
    under = [f"{WORDS[name]} ({limit:g})" for name, limit in measure["yardsticks"].items() if measure["value"] < limit]
    return f"{rate.title}: {measure['value']:g} {rate.unit}, under {' and '.join(under)}"


def _worst(measures: list[Measure]) -> str:
    return "error" if any(measure["verdict"] == "error" for measure in measures) else "warning"
