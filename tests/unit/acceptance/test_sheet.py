"""Each node's sheet, and what later reports remember of an acceptance."""

import json

import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import cards, folder
from unit.acceptance.delivery import burn_in, delivery, facts, records

MARKUP = "<img src=x>$name"


def sheets(path):
    return {file.name.partition("-")[0]: file.read_text() for file in (path / "acceptance").iterdir()}


def test_only_a_node_with_no_warning_passes_and_its_text_stays_text(tmp_path):
    entries = delivery(3)
    entries["n1"]["burn_ins"][0]["findings"] = [finding("burn-in-throttled", MARKUP, [MARKUP])]
    folder.publish(tmp_path, records(entries))
    written = sheets(tmp_path)
    assert {name: ">PASS<" in text for name, text in written.items()} == {"n0": True, "n1": False, "n2": True}
    assert "<img" not in written["n1"] and written["n1"].count("&lt;img src=x&gt;$name") == 2


def test_a_failure_stands_until_an_acceptance_passes_and_is_no_yardstick(tmp_path):
    def standing():
        folder.publish(tmp_path, [simulated.record("n1", facts(1))])
        node = json.loads((tmp_path / "fleet.json").read_text())["nodes"]["n1"]
        return "acceptance-failed" in [item["id"] for item in node["findings"]]

    entries = delivery(3)
    gpus = entries["n1"]["gpus"]
    entries["n1"]["burn_ins"] = [burn_in(gpus, tensor_tflops=600)]
    folder.publish(tmp_path, records(entries))
    assert standing() and cards.best_rates(cards.read(tmp_path)[gpus[0]["uuid"]], 700) == {}
    folder.publish(tmp_path, records(delivery(3)))
    assert not standing() and cards.best_rates(cards.read(tmp_path)[gpus[0]["uuid"]], 700)["tensor_tflops"] == 800
