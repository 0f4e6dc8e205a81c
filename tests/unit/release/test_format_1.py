"""What users stored with the first release still opens. Never regenerate the folder format_1 to make this pass.

Its reports are read in report/test_node_files.py, and its upgrade state in upgrade/test_upgrade_plan.py.
"""

import hashlib
import shutil
from pathlib import Path

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.ledger import Ledger
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import lock
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.node import Node
from ansible_collections.gpufleet.stack.plugins.plugin_utils.sources.bundle import Bundle
from unit.fake_node import node_of
from unit.planning import accepted


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "stored")


def test_the_lock_file_pins_a_new_node(stored):
    node = Node.from_facts("new", simulated.facts("V100", driver=None, cuda=None))
    pins = lock.pins_for(node, ALL.read_settings({"gpufleet_lock_file": str(stored / "gpufleet.lock")}), None)
    assert pins == {"driver": "580.178.04", "flavor": "proprietary", "cuda": "12.4.1"}


def test_the_bundle_serves_its_plan(stored):
    file = {"url": "https://downloads.example.org/driver.run", "sha256": hashlib.sha256(b"a stand-in\n").hexdigest()}
    catalog = {"drivers": {"580.196.07": {"files": {"x86_64": file}}}}
    wanted = {"gpufleet_components": ["driver"], "nvidia_driver_version": "580.196.07", "gpufleet_catalog": catalog}
    accepted(node_of(), gpufleet_bundle=str(stored / "bundle"), **wanted)
    assert Bundle(str(stored / "bundle")).artifact(dict(file, name="driver.run")).read_text() == "a stand-in\n"


def test_the_ledger_knows_what_is_ours_and_loses_nothing_when_it_grows(stored):
    ledger, edited = Ledger(str(stored / "node")), "/etc/containerd/config.toml"
    before = ledger.components()
    assert {"kubelet", "nvidia-container-toolkit"} <= ledger.ours("packages")
    assert before["containers"]["files"][edited] == {"backup": f"/var/lib/gpufleet/originals/containers{edited}"}
    assert b"nvidia-container-runtime" in ledger.written("containers", edited)
    ledger.add("cuda", "packages", ["libxml2"])
    assert ledger.components() == before | {"cuda": {"packages": ["libxml2"]}}
