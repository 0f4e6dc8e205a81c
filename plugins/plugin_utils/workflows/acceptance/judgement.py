# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The fleet's entries and trials in; each node's tests, measures, proofs and findings out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....module_utils.core.findings import Finding, finding, proof
from ....module_utils.gpu.cards import CardRecord
from ...core.acceptance import NCCL_PROOF, Acceptance, Test
from . import expectations, nccl_verdict, rates, rounds
from .entry import Entry, burnt_in, kind_of
from .rounds import Trial

BURN_IN, NCCL = "Burn-in", "NCCL"


def for_nccl(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    return {
        name: entry for name, entry in entries.items() if entry["wants_nccl"] and entry["library"] and burnt_in(entry)
    }


def outliers(entries: Mapping[str, Entry], cards: Mapping[str, CardRecord]) -> list[str]:
    """The nodes to measure again."""
    measures = rates.judged(entries, {}, cards)
    slow = {name: [item["id"] for item in rates.findings(entry, measures[name])] for name, entry in entries.items()}
    return [name for name, found in slow.items() if "acceptance-slow" in found]


def judge(
    entries: Mapping[str, Entry], trials: Sequence[Trial], cards: Mapping[str, CardRecord]
) -> dict[str, dict[str, Any]]:
    """By node, a result as `record` takes it, with `acceptance` beside it."""
    kinds = {name: kind for kind in rounds.kinds(for_nccl(entries), trials) for name in kind.entries}
    nccl = {name: nccl_verdict.of(kind, name) for name, kind in kinds.items()}
    measures = rates.judged(entries, {name: said.rates for name, said in nccl.items()}, cards)
    results = {}
    for name, entry in entries.items():
        said = nccl.get(name) or nccl_verdict.Said([], [], {})
        tests = [_burn_in(entry), *said.tests, *_nccl_left_out(entry, said, len(entries) > 1)]
        findings = [*expectations.findings(entry), *rates.findings(entry, measures[name]), *said.findings]
        findings += [item for run in entry["burn_ins"] for item in run.get("findings", ())]
        # A failure in either run counts.
        proofs = sorted(
            (item for run in entry["burn_ins"] for item in run.get("proofs", ())),
            key=lambda item: item["status"] != "passed",
        )
        proofs += [proof(NCCL_PROOF, test["name"], test["status"], test["detail"]) for test in said.tests]
        results[name] = {
            "findings": findings + list(_skipped(tests)),
            "proofs": proofs,
            "unchecked": {what: why for run in entry["burn_ins"] for what, why in run.get("unchecked", {}).items()},
            "acceptance": Acceptance(tests=tests, measures=measures[name], expected=entry["expected"]),
        }
    return results


def untested() -> dict[str, Any]:
    """For a node that was stopped before its tests."""
    tests = [Test(name=name, status="skipped", detail="The node was stopped before it.") for name in (BURN_IN, NCCL)]
    return {"findings": list(_skipped(tests[:1])), "acceptance": Acceptance(tests=tests, measures=[], expected={})}


def _burn_in(entry: Entry) -> Test:
    proofs = [item for run in entry["burn_ins"] for item in run.get("proofs", ())]
    for status, outcome in (("failed", "failed"), ("busy", "skipped")):
        if found := [item for item in proofs if item["status"] == status]:
            return Test(name=BURN_IN, status=outcome, detail=f"{found[0].get('pci_address')}: {found[0]['detail']}")
    if any(gpu["mig_enabled"] for gpu in entry["gpus"]):
        return Test(name=BURN_IN, status="skipped", detail="A GPU in MIG mode cannot be tested whole.")
    if not burnt_in(entry):
        return Test(name=BURN_IN, status="skipped", detail="It did not reach every GPU.")
    kernels = sorted({item.get("tensor_kernel") or "no tensor cores" for item in proofs})
    again = ", measured twice" * (len(entry["burn_ins"]) > 1)
    return Test(name=BURN_IN, status="passed", detail=f"{kind_of(entry)} ({', '.join(kernels)}){again}")


def _nccl_left_out(entry: Entry, said: nccl_verdict.Said, in_company: bool) -> Iterator[Test]:
    between = nccl_verdict.TITLES[rounds.PAIR]
    if not entry["wants_nccl"]:
        yield Test(name=NCCL, status="not asked for", detail="acceptance_nccl is off.")
    elif not said.tests and not (len(entry["gpus"]) > 1 or entry["ports"] or in_company):
        yield Test(name=NCCL, status="not asked for", detail="One GPU has nothing to reduce with.")
    elif not said.tests:
        missing = "libnccl.so.2 was not found. Set cuda_nccl_version, or name one in acceptance_nccl_library."
        yield Test(name=NCCL, status="skipped", detail="The burn-in did not pass." if entry["library"] else missing)
    elif entry["ports"] and [test["status"] for test in said.tests] == ["passed"]:
        yield Test(name=between, status="skipped", detail="Its RDMA ports need a second node of its kind in the run.")


def _skipped(tests: Sequence[Test]) -> Iterator[Finding]:
    failed = any(test["status"] == "failed" for test in tests)
    for test in (test for test in tests if test["status"] == "skipped" and not failed):
        yield finding("acceptance-incomplete", f"{test['name']} was skipped. {test['detail']}")
