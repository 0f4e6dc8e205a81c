"""A failure stands until it is disproved, and `healthy` needs evidence."""

import json
import shutil
from pathlib import Path

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import noting_company, proof
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder, terminal, verdict
from unit.fake_node import FakeNode, facts_of

XID_48 = "NVRM: Xid (PCI:0000:3d:00): 48, pid=1, An uncorrectable double bit error"


@pytest.fixture
def report(tmp_path):
    def publish(record):
        node = folder.publish(tmp_path / "reports", [record])["nodes"]["gpu-1"]
        return (node["status"], *(item["id"] for item in node["findings"] if item["severity"] != "info"))

    return publish


def verified(seen=None, name="host", variables=None, **statuses):
    seen = seen or simulated.facts()
    tried = simulated.proofs(seen, **(statuses if name == "host" else {}))
    tried += [dict(item, name=name) for item in simulated.proofs(seen, **statuses)] * (name != "host")
    return simulated.record("gpu-1", seen, "verify", variables, proofs=tried)


def with_new_card():
    seen = simulated.facts()
    seen["nvidia_gpus"][0]["uuid"] = "GPU-new"
    return seen


def after_xid(tmp_path):
    node = FakeNode(tmp_path / "node", gpus=["V100"] * 2, driver=simulated.DRIVER, cuda=simulated.CUDA)
    node.log(XID_48)
    return simulated.record(node_facts=node.facts())


NO_EVIDENCE = {
    "doctor": simulated.record,
    "a dry run": lambda: dict(simulated.record(purpose="site"), check_mode=True),
    "a busy proof": lambda: verified(gpu0="busy"),
    "an uninstall": lambda: simulated.record(purpose="uninstall", variables={"gpufleet_allow_uninstall": True}),
}


@pytest.mark.parametrize("between", NO_EVIDENCE)
@pytest.mark.parametrize("failure", ["proof-failed", "gpu-hardware-fault"])
def test_a_failure_stands_until_a_proof_passes_on_that_gpu(report, tmp_path, failure, between):
    assert report(verified(gpu0="failed") if failure == "proof-failed" else after_xid(tmp_path))[0] == "failed"
    assert report(simulated.unreachable("gpu-1"))[0] == "unreachable"
    for _run in range(2):
        assert report(NO_EVIDENCE[between]()) == ("failed", failure)
    assert report(verified(gpu1="busy")) == ("healthy",)
    assert report(simulated.record()) == ("healthy",)


def test_a_new_card_ends_the_old_ones_failure_and_another_slot_does_not(report):
    report(verified(gpu0="failed"))
    swapped = simulated.facts()
    first, second = swapped["nvidia_gpus"]
    first["uuid"], second["uuid"] = second["uuid"], first["uuid"]
    assert report(verified(swapped, gpu1="busy")) == ("failed", "proof-failed")
    assert report(simulated.record(node_facts=with_new_card())) == ("healthy",)


def test_only_a_burn_in_clears_a_failed_burn_in(report):
    report(verified(name="burn-in", gpu0="failed"))
    assert report(verified()) == ("failed", "proof-failed")
    assert report(verified(name="burn-in")) == ("healthy",)


def all_reduce(status, nodes, wanted=True):
    record = verified()
    record["proofs"] += noting_company([proof("horovod", "tf1", status, nodes=nodes)], wanted)
    return record


@pytest.mark.parametrize("enough", [{"nodes": 2}, {"nodes": 1, "wanted": False}])
def test_a_node_that_passes_alone_does_not_clear_a_failure_across_nodes(report, enough):
    report(all_reduce("failed", 1))
    assert report(all_reduce("passed", 1)) == ("healthy",)
    report(all_reduce("failed", 1))
    report(all_reduce("failed", 2))
    assert report(all_reduce("passed", 1)) == ("failed", "proof-failed")
    assert report(all_reduce("passed", **enough)) == ("healthy",)


def accepted(variables=None, **rounds):
    record = dict(verified(variables=variables), acceptance={"tests": [], "measures": [], "expected": {}})
    record["proofs"] += [proof("nccl", name, status) for name, status in rounds.items()]
    return record


@pytest.mark.parametrize("enough", [{"alone": "passed", "pair": "passed"}, {"variables": {"acceptance_nccl": False}}])
def test_a_failed_round_of_nccl_stands_until_an_acceptance_passes_it_or_has_nccl_off(report, enough):
    report(accepted(alone="passed", pair="failed"))
    for easier in (verified(), verified(variables={"acceptance_nccl": False}), accepted(), accepted(alone="passed")):
        assert report(easier) == ("failed", "proof-failed")
    assert report(accepted(**enough)) == ("healthy",)


def test_a_failed_proof_of_a_component_ends_with_the_component_but_not_under_tags(report):
    report(simulated.record(purpose="verify", proofs=[proof("jupyter", "port 8888", "failed")]))
    assert report(dict(verified(), narrowed=True)) == ("failed", "proof-failed")
    assert report(verified()) == ("healthy",)


def test_a_failure_that_release_1_0_saved_stands_too(tmp_path):
    reports = shutil.copytree(Path(__file__).parents[1] / "release/format_1/reports", tmp_path / "reports")
    saved = json.loads((reports / "nodes/working.json").read_text())
    saved["proofs"] = [proof("host", saved["facts"]["nvidia_gpus"][0]["uuid"], "failed")]
    (reports / "nodes/working.json").write_text(json.dumps(saved))
    fleet = folder.publish(reports, [simulated.record("working", saved["facts"])])
    assert verdict.errors_of(fleet["nodes"]["working"]) == ["proof-failed"]


def test_a_gpu_fewer_is_a_warning_until_it_is_back_or_the_number_is_given(report):
    one = simulated.facts(count=1)
    assert report(verified()) == ("healthy",)
    assert report(verified(one)) == report(verified(one)) == ("warning", "gpu-count-dropped")
    assert report(verified()) == ("healthy",)
    assert report(verified(one, variables={"gpufleet_expected_gpus": 1})) == report(verified(one)) == ("healthy",)


@pytest.mark.parametrize(("what", "status"), [("kernel log", "warning"), ("ledger", "warning"), ("MPI", "healthy")])
def test_what_was_not_read_is_a_warning_if_it_could_hide_a_fault(report, what, status):
    seen = simulated.facts()
    seen["gpu_node"]["unchecked"][what] = "It failed."
    assert report(simulated.record(node_facts=seen))[0] == status


def test_a_dry_run_on_a_bare_node_and_an_unproved_change_are_not_healthy(report):
    assert report(dict(simulated.record(node_facts=facts_of(), purpose="site"), check_mode=True)) == (
        "warning",
        "not-proved",
    )
    assert report(simulated.record(node_facts=simulated.facts(cuda=None), purpose="site")) == ("warning", "not-proved")


def test_busy_gpus_count_only_on_a_node_that_was_proved_with_this_driver(report):
    busy = {"gpu0": "busy", "gpu1": "busy"}
    assert report(verified(**busy)) == ("warning", "not-proved")
    assert report(verified()) == report(verified(**busy)) == ("healthy",)
    assert report(verified(simulated.facts(driver=simulated.OLDER_DRIVER), **busy)) == ("warning", "not-proved")


def test_a_damaged_file_cannot_pass_for_a_clean_history(report, tmp_path):
    report(verified(gpu0="failed"))
    (tmp_path / "reports/nodes/gpu-1.json").write_text("{")
    assert report(simulated.record()) == ("warning", "node-file-damaged")


def test_each_node_is_shown_with_its_own_evidence(tmp_path):
    same = {"id": "gpu-xid", "severity": "warning", "message": "The same words."}
    records = [simulated.record(name, findings=[dict(same, evidence=[f"log of {name}"])]) for name in "ab"]
    text = terminal.render(folder.publish(tmp_path, records), "ab", tmp_path)
    assert "a: The same words.\n    | log of a" in text and "b: The same words.\n    | log of b" in text


@pytest.mark.parametrize("between", NO_EVIDENCE)
def test_only_uninstall_succeeds_under_a_failure_that_stands(tmp_path, between):
    folder.publish(tmp_path, [verified(gpu0="failed")])
    node = folder.publish(tmp_path, [NO_EVIDENCE[between]()])["nodes"]["gpu-1"]
    assert verdict.fails_the_run(node) == ([] if between == "an uninstall" else ["proof-failed"])
