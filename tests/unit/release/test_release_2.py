"""What release 2.0.0 stored in the lab still opens. Never regenerate the folder release_2 to make this pass.

Its paths and addresses were replaced by examples. The watch's files are in format_1, and health/test_bad_input.py
reads them.
"""

import json
import shutil
from pathlib import Path

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.builds import conda
from ansible_collections.gpufleet.stack.plugins.module_utils.core import trees
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import noting_company, proof
from ansible_collections.gpufleet.stack.plugins.module_utils.core.ledger import Ledger
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.settings import declared
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.purpose import Purpose
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import (
    cards,
    folder,
    membership,
    node_files,
    rollout_file,
)
from ansible_collections.gpufleet.stack.plugins.plugin_utils.sources import products
from ansible_collections.gpufleet.stack.plugins.plugin_utils.sources.build_locks import BuildLocks
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.replan import replan
from unit.fake_node import node_of
from unit.planning import errors, planned


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("release_2"), tmp_path / "stored")


def test_the_reports_open_with_their_history_cards_and_rollout(stored):
    reports = stored / "reports"
    known, before = cards.read(reports), json.loads((reports / "fleet.json").read_text())["nodes"]
    fleet = folder.publish(reports, [])
    assert fleet["skipped"] == [] and len(known) == 2 and cards.read(reports) == known
    for name, node in before.items():
        assert {key: fleet["nodes"][name][key] for key in node} == node
    assert [(node["name"], node["step"]) for node in rollout_file.read(reports)["nodes"]] == [("b", "upgraded")]
    assert list(membership.update(reports, {"a": "/srv/fleet/inventory.json"}, ["a", "b"])) == ["b"]


@pytest.mark.parametrize(("nodes", "status"), [(1, "failed"), (2, "healthy")])
def test_a_stored_failure_across_nodes_ends_only_across_nodes(stored, nodes, status):
    reports = stored / "failed_across_nodes"
    before = node_files.read(reports / "nodes/a.json")
    passed = [dict(item, status="passed") for item in before["proofs"] if item["name"] != "horovod"]
    passed += noting_company([proof("horovod", "tf1", "passed", nodes=nodes)], True)
    later = simulated.record("a", before["facts"], "verify", proofs=passed)
    assert folder.publish(reports, [later])["nodes"]["a"]["status"] == status


def test_a_node_with_slurm_and_gpu_settings_is_reported_and_planned_again(stored):
    reports = stored / "slurm_and_settings"
    assert list(folder.publish(reports, [])["nodes"]) == ["a"]
    record = node_files.read(reports / "nodes/a.json")
    draft = replan(record, {}, Purpose.SITE)
    assert errors(draft) == {} and draft.plan["components"] == ["driver", "gpu_settings", "slurm"]


def test_a_saved_environment_is_kept_and_its_locks_and_product_still_serve(stored):
    record = node_files.read(stored / "reports/nodes/a.json")
    draft = replan(record, {"gpufleet_components": ["driver", "pytorch"]}, Purpose.SITE)
    order = draft.plan["environments"][0]["build"]
    BuildLocks(stored / "gpufleet.lock").attach(order)
    assert not order["missing"] and "torch==2.14.1+cu126 --hash=sha256:" in order["locked"]["pip"]
    assert "\nhttps://mirror/conda-forge/linux-64/python-3.11" in conda.through(
        "https://mirror", order["locked"]["conda"]
    )
    assert products.serves(json.loads((stored / "builds" / order["name"] / "manifest.json").read_text()), order)


def test_the_ledger_and_a_trees_listing_say_what_is_ours(stored):
    ledger, toolkit = Ledger(str(stored / "node")), stored / "node/toolkit"
    assert "/usr/local/cuda-10.2" in ledger.ours("listed_trees") and "health" in ledger.components()
    (toolkit / "bin").mkdir()
    (toolkit / "notes.txt").write_text("the site's")
    assert trees.our_part(str(toolkit), ledger) == ["bin", trees.LISTING]


def test_the_gpus_settings_and_their_originals(stored):
    now, before = (declared.stored(str(stored / f"node/gpu-settings{end}.json")) for end in ("", "-before"))
    assert [gpu["power_limit"] for gpu in (*now.values(), *before.values())] == [200, 250]


def test_an_unfinished_upgrade_goes_on_with_its_own_versions(stored):
    files = {"/var/lib/gpufleet/upgrade.json": (stored / "node/upgrade.json").read_text()}
    draft = planned(node_of(gpus=["H100"], files=files), "upgrade", gpufleet_components=["driver"])
    work = draft.plan["upgrade"]["work"]
    assert errors(draft) == {} and (work["old"]["version"], work["new"]["version"]) == ("580.196.07", "580.196.11")
