"""Rates against their yardsticks, and nodes against what the site expects."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.acceptance import expectations, judgement
from unit.acceptance.delivery import burn_in, delivery, entry, ids, said

SLOW, DOUBTFUL = [("acceptance-slow", "error")], [("acceptance-slow", "warning")]


def measured(node, *runs):
    node["burn_ins"] = [burn_in(node["gpus"], **rates) for rates in runs]


@pytest.mark.parametrize(("rate", "expected"), [(780, {}), (730, {"n2": DOUBTFUL}), (680, {"n2": SLOW})])
def test_a_gpu_is_held_against_its_like(rate, expected):
    entries = delivery(4) | {"older": entry(9, "A100")}
    measured(entries["n2"], {"tensor_tflops": rate})
    assert ids(said(entries)) == expected and judgement.outliers(entries, {}) == list(expected)


def test_a_second_measure_clears_a_rate_but_not_a_failure():
    entries = delivery(4)
    measured(entries["n0"], {"tensor_tflops": 600}, {})
    measured(entries["n1"], {"status": "failed"}, {})
    results = judgement.judge(entries, [], {})
    assert [results[name]["acceptance"]["tests"][0]["status"] for name in ("n0", "n1")] == ["passed", "failed"]
    assert results["n0"]["findings"] == [] and results["n1"]["proofs"][-1]["status"] == "failed"


def test_a_delivery_that_is_slow_throughout_meets_the_floor():
    entries = delivery(3, gpus=1)
    for node in entries.values():
        measured(node, {"memory_gb_s": 1500})
    found = said(entries)
    assert ids(found) == dict.fromkeys(entries, SLOW)
    assert "Memory: 1500 GB/s, under the model's floor (2010)" in found["n0"][0]["evidence"]


@pytest.mark.parametrize(("limit", "expected"), [(700, {"n0": DOUBTFUL}), (800, {})])
def test_a_card_is_held_against_its_past_under_the_same_power_limit(limit, expected):
    entries = delivery(1, gpus=1)
    past = {"entries": [{"kind": "rates", "detail": json.dumps({"power_limit_w": limit, "tensor_tflops": 900})}]}
    assert ids(said(entries, cards={entries["n0"]["gpus"][0]["uuid"]: past})) == expected


def test_a_lone_gpu_of_an_unknown_model_passes_only_by_a_stated_minimum():
    assert [item["id"] for item in said(delivery(1, model="T4", gpus=1))["n0"]] == ["acceptance-incomplete"]
    assert said(delivery(1, model="T4", gpus=1, expected={"memory_gb_s": 3000})) == {}
    assert ids(said(delivery(1, model="T4", gpus=1, expected={"memory_gb_s": 3001}))) == {"n0": SLOW}


@pytest.mark.parametrize("model", ["H100", "T4"])
def test_a_power_cap_is_named_as_the_cause_unless_the_site_expects_it(model):
    entries = delivery(3, model=model)
    entries["n1"]["gpus"][0]["power_limit_w"] = 350.0
    measured(entries["n1"], {"tensor_tflops": 200})
    assert [item["id"] for item in said(entries)["n1"]] == ["gpu-power-capped"]
    measured(entries["n1"], {"tensor_tflops": 420})
    entries["n1"]["expected"] = {"power_limit_w": 350, "memory_gb_s": 1}
    assert said(entries) == {}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda node: measured(node, {"status": "busy"}),
        lambda node: node["burn_ins"][0]["proofs"].pop(),
        lambda node: node["gpus"][0].update(mig_enabled=True),
        lambda node: node.update(wants_nccl=True, library=None),
    ],
    ids=["busy", "a GPU left out", "MIG", "no NCCL"],
)
def test_a_skipped_test_is_no_pass(spoil):
    entries = delivery(3)
    spoil(entries["n1"])
    assert ids(said(entries)) == {"n1": [("acceptance-incomplete", "warning")]}


@pytest.mark.parametrize("typed", [400, 400.0, "400", "400W", " 400 w "])
def test_a_number_may_be_typed_with_its_unit(typed):
    assert expectations.read({"power_limit_w": typed, "model": None}) == {"power_limit_w": 400}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"gpu": 8}, "the nearest is gpus"),
        ({"power_limit_w": "400 kW"}, "a number, in W"),
        ({"gpus": True}, "it takes a number"),
        ({"gpus": -1}, "it takes a number"),
        ({"driver": 580.10}, "YAML may have shortened"),
    ],
)
def test_a_wrong_expectation_is_refused(typed, words):
    with pytest.raises(Problem, match=words):
        expectations.read(typed)


@pytest.mark.parametrize(
    ("typed", "holds"),
    [
        ({"gpus": 2, "model": "l40s", "driver": 580, "pcie_width": "x16", "rdma_rate_gbps": 400}, True),
        ({"gpus": 8}, False),
        ({"model": "L4"}, False),
        ({"driver": "58"}, False),
        ({"nvlinks": 18}, False),
        ({"rdma_ports": 2}, False),
        ({"rdma_rate_gbps": 800}, False),
    ],
)
def test_a_node_is_held_against_what_is_expected(typed, holds):
    node = entry(model="L40S", ports=1, expected=expectations.read(typed))
    assert {item["id"] for item in expectations.findings(node)} == (set() if holds else {"acceptance-mismatch"})
