"""What the report says has changed, which cards it remembers, and which versions it faults."""

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder

FULL = finding("disk-space", "The disk is full.")


@pytest.fixture
def changes(tmp_path):
    def publish(*records):
        said = folder.publish(tmp_path, records)["nodes"]["gpu-1"]["changes"]
        return said and [tuple(item.values()) for item in said["items"]]

    return publish


def test_status_findings_versions_and_gpus_are_compared_with_the_previous_run(changes):
    before, after = simulated.facts(cuda="12.4.1"), simulated.facts()
    old = before["nvidia_gpus"][0]
    after["nvidia_gpus"][0]["uuid"] = "GPU-1"
    assert changes(simulated.record(node_facts=before, findings=[FULL])) is None
    assert changes(simulated.record(node_facts=after)) == [
        ("status", "", "failed", "healthy"),
        ("finding", "disk-space", "error", None),
        ("version", "cuda", "12.4.1", simulated.CUDA),
        ("gpu", old["pci_address"], old["uuid"], "GPU-1"),
    ]
    assert changes(simulated.record(node_facts=after)) == []


def test_an_unfinished_report_is_no_run(changes):
    changes(simulated.record())
    for _killed in range(2):
        assert changes(dict(simulated.record(findings=[finding("run-unfinished", "Begun.")]), unfinished=True)) is None
    assert changes(simulated.record()) == []


def test_a_finding_neither_goes_nor_comes_because_the_node_was_away(changes):
    changes(simulated.record(findings=[FULL]))
    for record in (simulated.unreachable("gpu-1"), simulated.record(findings=[FULL])):
        assert [item[1] for item in changes(record)] == ["", "node-unreachable"]


def test_a_node_that_stays_unlike_its_peers_has_not_changed(changes):
    odd = simulated.record(node_facts=simulated.facts(driver=simulated.OLDER_DRIVER))
    changes(odd, simulated.record("b"), simulated.record("c"))
    assert changes(odd) == []
    assert ("finding", "peer-driver", "warning", None) in changes(simulated.record())


def test_a_card_that_stops_answering_is_the_same_card_and_one_that_is_replaced_is_remembered(tmp_path):
    def publish(**fields):
        seen = simulated.with_own_cards(simulated.facts(), "a", 0)
        seen["nvidia_gpus"][0].update(fields)
        node = folder.publish(tmp_path, [simulated.record("a", seen)])["nodes"]["a"]
        swaps = [item for item in (node["changes"] or {"items": []})["items"] if item["what"] == "gpu"]
        return [(card["state"], card["serial"]) for card in node["silent_gpus"]], len(swaps)

    assert publish() == ([], 0)
    assert publish(uuid=None, serial=None) == ([("unnamed", "0165230000000")], 0)
    assert publish(uuid="GPU-1", serial="1") == ([("former", "0165230000000")], 1)


@pytest.mark.parametrize(
    ("facts", "variables", "expected"),
    [
        ({}, {}, []),
        ({}, {"cuda_version": "12.4"}, [("cuda", "inventory-drift")]),
        ({}, {"nvidia_driver_version": "580.196.11"}, [("driver", "inventory-drift")]),
        ({}, {"nvidia_driver_minimum_version": ["580.196.11"]}, [("driver", "driver-below-minimum")]),
        ({"driver": "550.163.01"}, {}, [("driver", "driver-end-of-life")]),
        ({"driver": "550.163.01"}, {"gpufleet_known_findings": ["driver-end-of-life"]}, []),
        ({"cuda": "13.0.2"}, {}, [("cuda", "cuda-unsupported-gpu")]),
    ],
)
def test_a_version_is_faulted_by_the_findings_about_it(tmp_path, facts, variables, expected):
    record = simulated.record("a", simulated.facts(**facts), variables=variables)
    node = folder.publish(tmp_path, [record])["nodes"]["a"]
    assert [(item["part"], item["id"]) for item in node["version_findings"]] == expected, node["findings"]


def test_a_refused_version_does_not_fault_the_one_that_runs(tmp_path):
    record = simulated.record("a", purpose="site", variables={"cuda_version": "13.0"})
    node = folder.publish(tmp_path, [record])["nodes"]["a"]
    assert "cuda-unsupported-gpu" in [item["id"] for item in node["findings"]] and node["version_findings"] == []
