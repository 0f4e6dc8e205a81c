"""Questions with no node in reach: what fits a GPU, and saved nodes planned again."""

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.models import DEVICES
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows import fits
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.replan import replan, replanned_record


def ask(gpus, overlay=None, **question):
    return fits.answer(gpus, {"os": "ubuntu2204", "architecture": "x86_64", **question}, overlay)


def errors(found):
    return [item["id"] for item in found["findings"] if item["severity"] == "error"]


def test_a_v100_gets_the_last_driver_and_cuda_that_know_it():
    found = ask("v100")
    assert found["fits"] and found["findings"] == []
    assert found["driver"]["version"].startswith("580.") and found["driver"]["flavor"] == "proprietary"
    assert found["cuda"]["version"] == "12.9.1"


@pytest.mark.parametrize(
    "gpus, question, expected",
    [
        ("V100, B200", {}, "gpus-incompatible"),
        ("V100", {"cuda": "13.0"}, "cuda-unsupported-gpu"),
        ("V100", {"driver": "440.64.00", "cuda": 11.3}, "driver-too-old-for-cuda"),
        ("B200", {"flavor": "proprietary"}, "open-modules-required"),
    ],
)
def test_what_cannot_work_is_an_answer_with_its_reason(gpus, question, expected):
    found = ask(gpus, **question)
    assert (found["fits"], errors(found)) == (False, [expected])


@pytest.mark.parametrize(
    "gpus, question, said",
    [
        ("V10O", {}, "the nearest is V100"),
        ("", {}, "No GPU is called"),
        ("Tesla", {}, "several generations"),
        ("1002:740f", {}, "not known"),
        ("V100", {"os": "plan9"}, "not one of"),
        ("V100", {"kernel": 6.1}, "in quotes"),
        ("V100", {"cuda": 12.10}, "12.10"),
        ("V100", {"driver": "581"}, "not in the catalog"),
    ],
)
def test_a_bad_question_is_an_error(gpus, question, said):
    with pytest.raises(Problem, match=said):
        ask(gpus, **question)


def test_tensorflow_brings_its_own_cuda_and_cudnn():
    found = ask("V100", tensorflow="2.9")
    environment = found["environment"]
    assert found["fits"] and found["driver"]["version"].startswith("580.")
    assert (environment["cuda"][:4], environment["cudnn"][:2], environment["python"]) == ("11.2", "8.", "3.10")


def test_names_match_by_whole_words():
    assert [ask(name)["gpus"] for name in ("A10", "NVIDIA L4", "10de:1DB6")] == [
        ["A10"],
        ["L4"],
        ["Tesla V100 PCIe 32GB"],
    ]


def test_every_known_gpu_and_system_has_an_answer():
    one_of_each = {capability: name for name, capability in DEVICES.values()}
    assert [name for name in one_of_each.values() if not ask(name)["fits"]] == []
    assert [name for name in Catalog()["stock_systems"] if not ask("A100", os=name)["fits"]] == []


def test_an_nvswitch_board_gets_the_fabric_manager_of_its_driver():
    found = ask("H100", nvswitch=True)
    assert found["fabric_manager"]["version"] == found["driver"]["version"]


def test_replanning_keeps_the_saved_settings_under_the_new_ones():
    record = simulated.record(
        "a", None, "site", {"nvidia_driver_version": simulated.OLDER_DRIVER, "nvidia_driver_allow_downgrade": True}
    )
    record["settings"]["gpufleet_retired_setting"] = 1
    plan = replan(record, {"cuda_version": "12.4"}).plan
    assert (plan["driver"]["version"], plan["cuda"]["version"]) == (simulated.OLDER_DRIVER, "12.4.1")


def test_replanning_drops_the_old_runs_results_and_names_what_stops_it():
    seen = simulated.facts()
    saved = simulated.record("a", seen, proofs=simulated.proofs(seen))
    refused = replanned_record(saved, {"cuda_version": "13.0"}, "site", None)
    assert (errors(refused), refused["proofs"]) == (["cuda-unsupported-gpu"], [])
    assert errors(replanned_record(simulated.unreachable("b"), {}, "site", None)) == ["facts-not-saved"]
    del saved["facts"]["gpu_node"]["os"]
    assert errors(replanned_record(saved, {}, "site", None)) == ["node-file-damaged"]
