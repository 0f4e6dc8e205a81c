# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one verdict on a node. `healthy` needs evidence, and a failure stands until it is disproved."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...module_utils.core.findings import Finding, finding
from ...module_utils.facts.node import Facts, NodeFacts
from ...module_utils.gpu.known import accepted
from ...module_utils.gpu.ours import usable
from ...module_utils.gpu.rules import board
from ..core import known_findings
from ..core.finding_catalog import completed
from ..core.purpose import Purpose
from . import history
from .history import History
from .record import Record

# Not knowing these cannot hide a fault of the GPUs or their driver.
HARMLESS_GAPS = ("MPI", "conda environments", "kernel compiler", "Secure Boot")
ONLY_ACCEPTANCE_FINDS = ("acceptance-slow", "acceptance-mismatch", "nccl-failed")


def judged(record: Record, earlier: Record | None) -> Record:
    """The record with its history, and with a finding for whatever else keeps the node from being healthy."""
    known = history.after(record, history.of(earlier))
    findings = record["findings"] + _unless_known(record, _standing(record, known))
    findings += _failed_acceptance(record, earlier)
    if facts := record["facts"]:
        findings += _lost_gpus(record, known, findings) if facts.get("nvidia_gpus") is not None else []
        findings = _sparing_the_cards(completed(findings), record, facts, history.of(earlier))
        if not any(item["severity"] == "error" for item in findings):
            findings += [
                *_unread(facts["gpu_node"], facts["nvidia_driver"].get("owner")),
                *_unproved(record, facts, known),
            ]
    # An error of this run stays one: it has stopped the node.
    errors = [item for item in completed(findings) if item["severity"] == "error"]
    others = _unless_known(record, (item for item in completed(findings) if item not in errors))
    findings = completed(errors + others)
    return {
        **record,
        "findings": findings,
        "history": {**known, "acceptance": _latest_acceptance(record, findings, earlier)},
    }


def _latest_acceptance(record: Record, findings: list[Finding], earlier: Record | None) -> dict[str, Any] | None:
    """A run that measured nothing does not take the place of one that did."""
    acceptance = record.get("acceptance")
    if not acceptance or not acceptance["measures"]:
        return history.of(earlier).get("acceptance")
    failures = [
        item["message"] for item in findings if item["severity"] == "error" and item["id"] in ONLY_ACCEPTANCE_FINDS
    ]
    return {"time": record["time"], "measures": acceptance["measures"], "failures": failures}


def _failed_acceptance(record: Record, earlier: Record | None) -> list[Finding]:
    last = history.of(earlier).get("acceptance")
    if record.get("acceptance") or not last or not last["failures"]:
        return []
    return [finding("acceptance-failed", f"The node failed its acceptance on {last['time'][:10]}.", last["failures"])]


def _sparing_the_cards(findings: list[Finding], record: Record, facts: Facts, before: History) -> list[Finding]:
    gpus = usable(facts.get("nvidia_gpus") or [], (record["settings"] or {}).get("gpufleet_ignore_gpus") or ())
    driver = facts["nvidia_driver"].get("loaded_version")
    return board.sparing_the_cards(findings, gpus, driver, (before["proved"] or {}).get("driver"))


def _unless_known(record: Record, findings: Iterable[Finding]) -> list[Finding]:
    gpus = (record["facts"] and record["facts"].get("nvidia_gpus")) or []
    entries = known_findings.read(record["settings"])
    return [accepted(item, entries, gpus) for item in findings]


def status_of(node: Mapping[str, Any]) -> str:
    if not node["reachable"]:
        return "unreachable"
    if errors_of(node):
        return "failed"
    return "warning" if any(item["severity"] == "warning" for item in node["findings"]) else "healthy"


def errors_of(node: Mapping[str, Any], strict: bool = False) -> list[str]:
    """The ids of what fails the node's run. A failed proof counts even if nothing explains it."""
    failing = ("error", "warning") if strict else ("error",)
    errors = [item["id"] for item in node["findings"] if item["severity"] in failing]
    failed = [f"proof {item['name']}" for item in node["proofs"] if item["status"] == "failed"]
    return list(dict.fromkeys(errors or failed))


def fails_the_run(node: Mapping[str, Any]) -> list[str]:
    """A broken node must be possible to clear, so `uninstall` succeeds under a failure that stands."""
    own = [item for item in node["findings"] if "since" not in item or node["purpose"] != Purpose.UNINSTALL]
    return errors_of({**node, "findings": own}, node["strict"])


def _standing(record: Record, known: History) -> Iterator[Finding]:
    """Those that this run has not found again by itself."""
    for failure in known["standing"]:
        item: Finding = failure["finding"]
        address = (failure["gpu"] or {}).get("pci_address") or ""
        if failure["proof"]:
            again = any(p["name"] == failure["proof"]["name"] and p["status"] == "failed" for p in record["proofs"])
        else:
            errors = [other for other in record["findings"] if other["severity"] == "error"]
            again = any(other["id"] == item["id"] and address in other["message"].lower() for other in errors)
        if not again:
            message = f"{item['message']} That was on {failure['since'][:10]}, and no proof has cleared it since."
            fix = item["fix"] if failure["proof"] else f"{item['fix']} Then run verify, which clears this if it passes."
            yield {**item, "message": message, "fix": fix, "since": failure["since"]}


def _lost_gpus(record: Record, known: History, findings: list[Finding]) -> list[Finding]:
    lost = history.missing_cards(record, known)
    if not lost or any(item["id"] == "gpu-off-bus" for item in findings):
        return []
    message = f"The node has {len(known['gpus']) - len(lost)} GPUs, and it had {len(known['gpus'])}."
    return [
        finding("gpu-count-dropped", message, [f"Missing: {card['pci_address']} {card['uuid'] or ''}" for card in lost])
    ]


def _unread(system: NodeFacts, owner: str | None) -> Iterator[Finding]:
    said = [*HARMLESS_GAPS, *(system.get("failed_collectors") or ())]
    # The Operator configures and restarts containerd itself, and proves the result.
    said += ["the running containerd"] * (owner == "gpu-operator")
    gaps = {what: why for what, why in (system.get("unchecked") or {}).items() if what not in said}
    if gaps:
        message = f"Not everything could be read: {', '.join(sorted(gaps))}."
        yield finding("not-checked", message, [f"{what}: {why}" for what, why in sorted(gaps.items())])


def _unproved(record: Record, facts: Facts, known: History) -> Iterator[Finding]:
    faults = sorted({item["id"] for item in record["findings"] if item.get("awaits_repair")})
    tried = {item["status"] for item in record["proofs"]}
    driver = facts["nvidia_driver"].get("loaded_version")
    changed = (
        record["purpose"] == Purpose.SITE and not record.get("check_mode") and (record["plan"] or {}).get("changes")
    )
    if faults:
        message = f"The node does not work until the plan is applied and proved: {', '.join(faults)}."
        yield finding("not-proved", message, fix="Run the playbook without --check, and to its end.")
    elif "busy" in tried and (known["proved"] or {}).get("driver") != driver:
        yield finding("not-proved", f"Every GPU was busy, and none has ever been proved with driver {driver}.")
    elif (record["plan"] or {}).get("host_computes") is False and record["purpose"] == Purpose.VERIFY:
        fix = "Prove them from a pod or a guest."
        yield finding("not-proved", "The host has no CUDA of its own, so nothing was run on the GPUs.", fix=fix)
    elif changed and not tried and facts.get("nvidia_gpus"):
        yield finding("not-proved", "The run changed the node, and no proof ran afterwards.")
