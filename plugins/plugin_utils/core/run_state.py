# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a run has learnt about a node so far. It travels in the fact gpufleet_run, and the report stores it."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from ...module_utils.core.findings import Finding, Proof, finding
from .acceptance import Acceptance
from .finding_catalog import completed
from .purpose import Purpose


class RunState(TypedDict):
    purpose: str
    reachable: bool
    plan: dict[str, Any] | None
    # Those of the plan's components that the run's tags select, and whether that leaves any out.
    selected: list[str]
    narrowed: bool
    # What the node's latest examination gave, and what steps and proofs met.
    findings: list[Finding]
    events: list[Finding]
    proofs: list[Proof]
    unchecked: dict[str, str]
    # How far the replacing of the node's driver has come: claimed, staged, upgraded.
    reached: list[str]
    # What would keep a drain waiting, and the node's present turn in an upgrade.
    jobs: list[str]
    turn: dict[str, Any] | None
    acceptance: Acceptance | None


def new_run(purpose: Purpose) -> RunState:
    return RunState(
        purpose=purpose.value,
        reachable=True,
        plan=None,
        selected=[],
        narrowed=False,
        findings=[],
        events=[],
        proofs=[],
        unchecked={},
        reached=[],
        jobs=[],
        turn=None,
        acceptance=None,
    )


def all_findings(run: RunState) -> list[Finding]:
    return completed(run["events"] + run["findings"])


def with_result(run: RunState, result: Mapping[str, Any], task: str | None = None) -> RunState:
    """Add a task's findings, its proofs and what it could not check. A failure that brings no finding becomes one."""
    events, proofs = list(run["events"]), {(item["name"], item["subject"]): item for item in run["proofs"]}
    unchecked = dict(run.get("unchecked", {}))
    # A proof that runs again, as after a rollback, may have other subjects than before.
    again = {item["name"] for part in _parts(result) for item in part.get("proofs") or ()}
    proofs = {key: item for key, item in proofs.items() if item["name"] not in again}
    for part in _parts(result):
        unchecked.update(part.get("unchecked") or {})
        events += part.get("findings") or ([_plain_failure(part, task)] if part.get("failed") else [])
        proofs.update({(item["name"], item["subject"]): item for item in part.get("proofs") or ()})
    reachable = run["reachable"] and not any(item["id"] == "node-unreachable" for item in events)
    return {
        **run,
        "reachable": reachable,
        "events": completed(events),
        "proofs": list(proofs.values()),
        "unchecked": unchecked,
    }


def _parts(result: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """The result itself, or each item of a loop."""
    items = [item for item in result.get("results") or () if isinstance(item, Mapping)]
    yield from items or [result]


def _plain_failure(result: Mapping[str, Any], task: str | None) -> Finding:
    said = [str(result.get(key) or "") for key in ("msg", "stderr", "module_stderr", "censored")]
    return finding(
        "task-failed", f"The step '{task}' failed." if task else "A step failed.", "\n".join(said).split("\n")
    )
