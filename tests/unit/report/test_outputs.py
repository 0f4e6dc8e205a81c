"""The fleet's summary and its forms: terminal, JUnit and Prometheus, the last two read by independent parsers."""

import junitparser
import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core import text
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding, proof
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder, junit, prometheus, terminal
from hypothesis import example, given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families


def publish(path, *records):
    return folder.publish(path, records)


def samples(content):
    return [sample for family in text_string_to_metric_families(content.decode()) for sample in family.samples]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    seen, partly = simulated.facts(), simulated.facts()
    partly["gpu_node"]["unchecked"]["Secure Boot"] = "It needs root."
    full = finding("disk-space", "The disk is full.", ["/usr: 0 MiB"])
    return publish(
        tmp_path_factory.mktemp("mixed"),
        simulated.record("good", partly, proofs=simulated.proofs(seen, gpu1="busy")),
        simulated.record("full-1", findings=[full]),
        simulated.record("full-2", findings=[full]),
        simulated.record("odd", findings=[finding("peer-vbios", "Odd.")]),
        simulated.unreachable("away"),
    )


def test_the_summary_has_the_public_fields(mixed):
    assert mixed["format"] == 1
    assert mixed["counts"] == {"failed": 2, "unreachable": 1, "warning": 1, "healthy": 1}
    plan = mixed["nodes"]["good"]["plan"]
    assert (plan["driver"]["version"], plan["driver"]["flavor"]) == (simulated.DRIVER, "proprietary")
    assert (plan["cuda"]["version"], plan["fabric_manager"]) == (simulated.CUDA, None)
    assert mixed["nodes"]["away"]["plan"]["driver"] is None
    assert set(mixed["nodes"]["full-1"]["findings"][0]) == {"id", "severity", "message", "evidence", "fix"}


def test_a_failed_proof_fails_the_node_even_with_no_finding(tmp_path):
    node = publish(tmp_path, simulated.record("a", proofs=[proof("pod", "a", "failed")]))["nodes"]["a"]
    assert node["status"] == "failed"


def test_each_gpu_takes_the_state_of_what_names_it(tmp_path):
    seen = simulated.facts(count=5)
    addresses = [gpu["pci_address"] for gpu in seen["nvidia_gpus"]]
    xid = finding("gpu-hardware-fault", "Xid 48.", [f"NVRM: Xid (PCI:{addresses[0][:-2].upper()}): 48"])
    narrow = finding("pcie-link-narrow", f"{addresses[1]} is narrow.")
    tried = simulated.proofs(seen, gpu2="busy")[:4]
    node = publish(tmp_path, simulated.record("a", seen, findings=[xid, narrow], proofs=tried))["nodes"]["a"]
    assert [gpu["state"] for gpu in node["gpus"]] == ["failed", "warning", "busy", "proved", "seen"]


def test_the_terminal_has_a_line_a_node_and_each_finding_once(mixed, tmp_path):
    lines = terminal.render(mixed, mixed["nodes"], tmp_path).splitlines()
    assert [line.split()[:2] for line in lines[1:6]] == [
        [name, node["status"]] for name, node in mixed["nodes"].items()
    ]
    assert "ERROR disk-space on full-1, full-2" in lines
    assert lines.count("  The disk is full.") == lines.count("    | /usr: 0 MiB") == 1
    assert "NOT CHECKED Secure Boot on good: It needs root." in lines


def test_the_terminal_shows_only_this_run_but_counts_the_folder(mixed, tmp_path):
    shown = terminal.render(mixed, ["odd"], tmp_path)
    assert "full-1" not in shown and "2 failed" in shown


@pytest.mark.parametrize("check_mode", [True, False])
def test_only_a_dry_run_says_what_would_change(tmp_path, check_mode):
    bare = simulated.record(
        "a", simulated.facts(driver=None, cuda=None), "site", {"nvidia_driver_version": "580.178.04"}
    )
    shown = terminal.render(publish(tmp_path, dict(bare, check_mode=check_mode)), ["a"], tmp_path)
    assert ("WOULD CHANGE on a\n  - install driver 580.178.04" in shown) == check_mode
    assert ("none -> 580.178.04" in shown) == check_mode


def test_a_finding_on_many_nodes_stays_short(tmp_path):
    records = [dict(simulated.unreachable(f"n{number}")) for number in range(100)]
    for record in records:
        record["findings"][0]["message"] += record["name"]
    report = publish(tmp_path, *records)
    assert len(terminal.render(report, report["nodes"], tmp_path).splitlines()) < 100 + 30


def test_junit_counts_errors_busy_gpus_and_unchecked_items(mixed):
    suites = {suite.name: suite for suite in junitparser.JUnitXml.fromstring(junit.render(mixed))}
    totals = {name: (suite.failures, suite.errors, suite.skipped) for name, suite in suites.items()}
    assert totals == {"good": (0, 0, 2), "full-1": (1, 0, 0), "full-2": (1, 0, 0), "odd": (0, 0, 0), "away": (0, 1, 0)}
    [failure] = [result for case in suites["full-1"] for result in case.result]
    assert failure.message == "The disk is full." and "Fix: Free or add space" in failure.text


def test_metrics_give_each_series_once(mixed):
    found = samples(prometheus.render(mixed))
    values = {(sample.name, *sample.labels.values()): sample.value for sample in found}
    assert len(values) == len(found)
    assert values["gpufleet_node_status", "full-1", "failed"] == 1
    assert values["gpufleet_node_status", "full-1", "healthy"] == 0
    assert values["gpufleet_node_gpus", "full-1", "seen"] == 2
    assert values["gpufleet_node_findings", "away", "node-unreachable", "error"] == 1


@given(said=st.text(st.characters(), min_size=1, max_size=40))
@example(said='"} 1\nevil_metric{a="\\')
@example(said="]]></failure><x>&amp;\x00\x1b[2J\ud800")
def test_text_from_a_node_stays_text(mixed, said):
    item = {"id": "x", "severity": "error", "message": said, "evidence": [said], "fix": said}
    node = dict(mixed["nodes"]["good"], findings=[item], versions=dict(mixed["nodes"]["good"]["versions"], kernel=said))
    report = dict(mixed, nodes={said: node})
    [suite] = junitparser.JUnitXml.fromstring(junit.render(report))
    assert suite.name == next(iter(suite)).result[0].message == text.printable(said)
    [info] = [sample for sample in samples(prometheus.render(report)) if sample.name == "gpufleet_node_info"]
    assert info.labels["kernel"] == info.labels["node"] == text.printable(said)
    shown = terminal.render(report, [said], folder.resolve(""))
    assert not set(shown) & set("\x00\x1b\r\x9b") and shown.encode()


def test_what_a_burn_in_could_not_check_is_in_the_report(tmp_path):
    report = publish(tmp_path, simulated.record("a", unchecked={"ECC errors": "nvidia-smi did not answer."}))
    assert report["nodes"]["a"]["unchecked"]["ECC errors"] == "nvidia-smi did not answer."
