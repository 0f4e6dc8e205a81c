"""Like compared with like, and the near misses that must stay silent."""

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder


def eight(**options):
    return simulated.facts(**{"count": 8, **options})


@pytest.fixture
def odd_among(tmp_path):
    """The peer findings of a fleet of so many usual nodes and these records."""

    def compare(usual, *records):
        report = folder.publish(tmp_path, [*(simulated.record(f"usual-{n}", eight()) for n in range(usual)), *records])
        found = ((name, item) for name, node in report["nodes"].items() for item in node["findings"])
        return {(name, item["id"]): item for name, item in found if item["id"].startswith("peer-")}

    return compare


def test_seven_gpus_among_eights(odd_among):
    found = odd_among(2, simulated.record("odd", eight(count=7)))
    assert list(found) == [("odd", "peer-gpu-count")]
    assert found["odd", "peer-gpu-count"]["message"] == "The node has 7 GPUs, and 2 nodes like it have 8."


def test_another_driver(odd_among):
    assert list(odd_among(2, simulated.record("odd", eight(driver=simulated.OLDER_DRIVER)))) == [("odd", "peer-driver")]


def test_another_vbios_names_its_gpu(odd_among):
    seen = eight()
    seen["nvidia_gpus"][3]["vbios"] = "88.00.00.00.01"
    found = odd_among(2, simulated.record("odd", seen))
    assert list(found) == [("odd", "peer-vbios")]
    assert found["odd", "peer-vbios"]["evidence"] == [f"{seen['nvidia_gpus'][3]['pci_address']}: 88.00.00.00.01"]


def test_one_against_one_and_two_against_two_set_no_norm(odd_among):
    other = eight(count=7, driver=simulated.OLDER_DRIVER)
    assert odd_among(1, simulated.record("a", other)) == {}
    assert odd_among(2, simulated.record("b", other)) == {}


def test_another_model_is_no_peer(odd_among):
    assert odd_among(3, simulated.record("t4", eight(model="T4", count=1, driver=simulated.OLDER_DRIVER))) == {}


def test_a_smaller_server_and_a_larger_one_are_not_odd(odd_among):
    small = eight(count=4)
    small["gpu_node"]["cpus"] = 999
    assert odd_among(3, simulated.record("small", small), simulated.record("large", eight(count=9))) == {}


def test_what_the_inventory_asks_for_is_not_odd(odd_among):
    asked = {"gpufleet_expected_gpus": 7, "nvidia_driver_version": simulated.OLDER_DRIVER}
    assert odd_among(3, simulated.record("a", eight(count=7, driver=simulated.OLDER_DRIVER), variables=asked)) == {}


def test_a_known_cause_is_not_repeated_as_a_difference(odd_among):
    assert odd_among(3, simulated.record("a", eight(count=7), findings=[finding("gpu-off-bus", "Gone.")])) == {}


def test_the_old_facts_of_an_unreachable_node_are_not_judged(odd_among):
    assert odd_among(3, simulated.record("a", eight(count=7)), simulated.unreachable("a")) == {}
