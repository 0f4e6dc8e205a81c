"""What crosses a boundary has the shape that its type says."""

from typing import TypedDict

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Finding
from ansible_collections.gpufleet.stack.plugins.module_utils.facts.node import Facts
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder, node_files
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report.record import Record
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import KEYS
from unit.shapes import misfits
from unit.varied_nodes import drafts

Plan = TypedDict("Plan", KEYS)


@pytest.fixture(scope="module")
def varied():
    return drafts()


def test_facts_plans_and_findings(varied):
    for name, draft in varied.items():
        node = draft.node
        facts = {"nvidia_gpus": node.gpus, "nvidia_driver": node.driver, "cuda": node.cuda, "gpu_node": node.system}
        assert misfits(facts, Facts) + misfits(draft.plan, Plan) + misfits(draft.findings, list[Finding]) == [], name


def test_those_plans_reach_every_section(varied):
    assert {key for draft in varied.values() for key in KEYS if draft.plan[key]} == set(KEYS)


def test_a_saved_node(tmp_path):
    folder.publish(tmp_path, [simulated.record(purpose="verify", proofs=simulated.proofs(simulated.facts()))])
    assert misfits(node_files.read(node_files.file_of(tmp_path, "gpu-1")), Record) == []


def test_a_value_of_another_shape_is_named():
    item = {"id": 1, "severity": None, "fix": None, "evidence": [], "hint": ""}
    assert misfits([item], list[Finding]) == ["[].message is missing", "[].hint is not declared", "[].id is 1"]
