# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the rounds of NCCL say of one node. A partner's fault is never held against it."""

from collections.abc import Iterator
from typing import NamedTuple

from ....module_utils.components.rdma.nccl import Outcome
from ....module_utils.core.findings import Finding, finding
from ...core.acceptance import Test
from .rounds import ALL, ALONE, PAIR, RAIL, Kind, Trial, rails_of, rate_of

# Of a pair's rate. A fabric's spine may be built to carry less than its leaves.
SLOWEST_WHOLE = 0.4
TITLES = {ALONE: "NCCL in the node", PAIR: "NCCL between nodes", ALL: "NCCL on all nodes"}


class Said(NamedTuple):
    tests: list[Test]
    findings: list[Finding]
    rates: dict[str, float]


def of(kind: Kind, name: str) -> Said:
    said, trials = Said([], [], {}), {stage: kind.trials[name, stage] for stage in (ALONE, PAIR, RAIL, ALL)}
    for stage, rate in ((ALONE, "nccl_node_gb_s"), (PAIR, "nccl_pair_gb_s")):
        if highest := max((rate_of(trial) or 0 for trial in trials[stage]), default=0):
            said.rates[rate] = highest
    faults = {ALONE: _alone, PAIR: _paired, ALL: _together}
    for stage, fault_of in faults.items():
        if trials[stage]:
            fault = fault_of(kind, name)
            best = max(trials[stage], key=lambda trial: rate_of(trial) or 0)
            said.findings.extend([fault] if fault else [])
            detail = fault["message"] if fault else _line(best, name)
            said.tests.append(Test(name=TITLES[stage], status="failed" if fault else "passed", detail=detail))
    outcomes = [trial["outcomes"][name] for own in trials.values() for trial in own if name in trial["outcomes"]]
    between = [
        trial["outcomes"][name]
        for trial in trials[PAIR]
        if kind.is_good(trial) or kind.is_culprit(name)
        if name in trial["outcomes"]
    ]
    said.findings.extend(_transport(kind, name, between))
    if rises := sorted({f"{port}: {', '.join(risen)}" for outcome in outcomes for port, risen in _damage(outcome)}):
        said.findings.append(finding("rdma-port-errors", "Ports counted errors during the all-reduces.", rises))
    return said


def _alone(kind: Kind, name: str) -> Finding | None:
    """Its rate is judged with the other rates."""
    failed = [trial for trial in kind.trials[name, ALONE] if rate_of(trial) is None]
    return finding("nccl-failed", "An all-reduce within the node failed.", _evidence(failed, name)) if failed else None


def _paired(kind: Kind, name: str) -> Finding | None:
    if name in kind.good:
        failed = [trial for trial in kind.trials[name, PAIR] if rate_of(trial) is None]
        unexplained = [trial for trial in failed if all(other in kind.good for other in trial["members"])]
        message = "An all-reduce with one other node failed, although each passes with others."
        return (
            finding("nccl-failed", message, _evidence(unexplained, name), severity="warning") if unexplained else None
        )
    evidence = _evidence(kind.trials[name, PAIR], name)
    if not kind.is_culprit(name):
        message = "An all-reduce with this node failed or was slow, and too few nodes passed to tell which is at fault."
        return finding("nccl-failed", message, evidence)
    ports = kind.bad_rails(name)
    evidence += _evidence(kind.trials[name, RAIL], name, rails_of(kind.entries[name]))
    where = f", through its port {' and '.join(ports)}" if ports else ""
    return finding("nccl-failed", f"This node breaks or slows an all-reduce with good nodes{where}.", evidence)


def _together(kind: Kind, name: str) -> Finding | None:
    trial = kind.trials[name, ALL][0]
    rate = rate_of(trial)
    if rate is not None and rate >= SLOWEST_WHOLE * kind.usual[PAIR]:
        return None
    message = f"All {len(trial['members'])} nodes passed in pairs, and together they fail or are slow."
    return finding(
        "nccl-failed", message, _evidence([trial], name), "Fabric admin: look at the links between the switches."
    )


def _transport(kind: Kind, name: str, outcomes: list[Outcome]) -> Iterator[Finding]:
    ports, used = kind.entries[name]["ports"], {way for outcome in outcomes for way in outcome["transports"]}
    networks = {way for way in used if way.startswith("NET/")}
    if ports and networks == {"NET/Socket"}:
        yield finding(
            "nccl-on-sockets", "NCCL used sockets, although the node has RDMA ports.", [port["name"] for port in ports]
        )
    elif networks and any(port["near_gpus"] for port in ports) and not any("GDRDMA" in way for way in networks):
        yield finding("gpudirect-missing", "NCCL staged its traffic in host memory.", sorted(networks))


def _damage(outcome: Outcome) -> Iterator[tuple[str, list[str]]]:
    """Only the counters of a port's own link: the others also rise when the far end stops."""
    for port, rises in outcome["port_errors"].items():
        own = [
            rise for rise in rises if rise.startswith(("link_", "symbol_", "local_link_", "excessive_", "port_rcv_"))
        ]
        yield from [(port, own)] * bool(own)


def _evidence(trials: list[Trial], name: str, ports: list[str] | None = None) -> list[str]:
    lines = [(f"On {ports[trial['rail'] or 0]}: " if ports else "") + _line(trial, name) for trial in trials]
    outcomes = [trial["outcomes"][name] for trial in trials if name in trial["outcomes"]]
    return lines + list(dict.fromkeys(f"NCCL: {line}" for outcome in outcomes for line in outcome["warnings"]))


def _line(trial: Trial, name: str) -> str:
    others, own = [other for other in trial["members"] if other != name], trial["outcomes"].get(name)
    company = "Alone" if not others else f"With {others[0]}" if len(others) == 1 else f"With {len(others)} nodes"
    rate = rate_of(trial)
    if rate is None or not own:
        return f"{company}: " + ((own and own["detail"]) or "another rank failed or gave no result")
    ways = f" through {', '.join(own['transports'])}" if own["transports"] else ""
    return f"{company}: sums right" + (f", {rate:g} GB/s{ways}" if rate else "") + f" (NCCL {own['version']})"
