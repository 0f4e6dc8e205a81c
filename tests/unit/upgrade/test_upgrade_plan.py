"""What an upgrade plans, also for a node that a killed run left between two drivers."""

from pathlib import Path

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.purpose import Purpose
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import make_plan
from unit.fake_node import FakeNode, node_of
from unit.planning import accepted, draft_of, refused

STORED = (Path(__file__).parents[1] / "release/format_1/node/upgrade.json").read_text()
UPGRADE = {"purpose": "upgrade", "gpufleet_components": ["driver"]}


def versions(plan):
    return {side: sections["driver"]["version"] for side, sections in plan["upgrade"]["sides"].items()}


def test_both_drivers_are_made_ready_each_with_its_fabric_manager():
    node = node_of(gpus=["H100"], driver="580.95.05", nvswitches=4)
    plan = accepted(node, nvidia_driver_version=580, **UPGRADE)
    assert versions(plan) == {"old": "580.95.05", "new": "580.178.04"}
    for version in versions(plan).values():
        assert sum(version in artifact["name"] for artifact in plan["artifacts"]) == 2


def test_auto_gives_a_working_node_nothing_to_do():
    assert accepted(node_of(driver="535.183.01"), **UPGRADE)["upgrade"] is None


def test_no_upgrade_begins_without_a_way_back():
    message = refused(node_of(driver="535.999.01"), "version-unknown", nvidia_driver_version=580, **UPGRADE)
    assert "535.999.01 cannot be kept ready" in message


def test_a_node_with_a_mismatch_is_drained_and_repaired(tmp_path):
    node = FakeNode(tmp_path, driver="535.161.07", files={"/etc/kubernetes/kubelet.conf": ""})
    node.install_driver("535.183.01")
    refused(node.node(), "upgrade-required")
    plan = accepted(node.node(), **UPGRADE)
    assert (plan["driver"]["action"], plan["upgrade"]["work"]["old"]) == ("load", None)


def test_a_stored_upgrade_of_format_1_goes_on_with_its_own_versions(tmp_path):
    node = FakeNode(tmp_path, files={"/var/lib/gpufleet/upgrade.json": STORED})
    node.add_libraries("580.196.07")
    plan = accepted(node.node(), nvidia_driver_version="550.163.01", **UPGRADE)
    assert (versions(plan), plan["upgrade"]["phase"]) == ({"old": "535.183.01", "new": "580.196.07"}, "swapping")
    assert "580.196.07" in refused(node.node(), "upgrade-unfinished")


def test_with_consent_a_driver_that_the_catalog_lacks_is_replaced_with_no_way_back():
    consent = {"gpufleet_upgrade_allow_no_fallback": True, **UPGRADE}
    work = accepted(node_of(driver="535.999.01"), nvidia_driver_version="580.178.04", **consent)["upgrade"]["work"]
    assert (work["old"], work["new"]["version"]) == (None, "580.178.04")


@pytest.mark.parametrize(("has", "gets"), [("535.183.01", "535"), ("580.65.06", "580"), ("580.178.04", None)])
def test_a_minimum_alone_moves_only_the_nodes_below_it_and_within_their_branch(has, gets):
    plan = accepted(node_of(driver=has), nvidia_driver_minimum_version=["535.230.02", "580.95.05"], **UPGRADE)
    assert (plan["upgrade"] and plan["driver"]["version"].split(".")[0]) == gets


def test_a_reimaged_node_gets_its_locked_version_and_a_running_one_moves_on():
    for driver, expected in ((None, "580.95.05"), ("580.65.06", "580.196.11")):
        draft = draft_of(node_of(driver=driver), ALL.read_settings({"nvidia_driver_version": 580}))
        draft.purpose, draft.pins = Purpose.UPGRADE, {"driver": "580.95.05"}
        assert make_plan(draft).plan["driver"]["version"] == expected


@pytest.mark.parametrize(
    ("asked", "abort", "expected"),
    [
        ("550.163.01", False, ("550.163.01", False)),
        ("auto", False, ("580.196.07", True)),
        (580, True, ("580.196.07", True)),
    ],
)
def test_a_node_that_was_only_draining_gets_what_is_asked_for_now(asked, abort, expected):
    left = {"/var/lib/gpufleet/upgrade.json": STORED.replace('"swapping"', '"draining"')}
    node = node_of(driver="535.183.01", files=left)
    upgrade = accepted(node, nvidia_driver_version=asked, gpufleet_upgrade_abort=abort, **UPGRADE)["upgrade"]
    assert (upgrade["work"]["new"]["version"], upgrade["undoes"]) == expected
    assert upgrade["work"]["swaps"] is not upgrade["undoes"]


@pytest.mark.parametrize(
    ("purpose", "kind"),
    [("site", "node-locked"), ("uninstall", "node-locked"), ("upgrade", "node-locked"), ("doctor", "upgrade-running")],
)
def test_every_playbook_heeds_a_live_lease(purpose, kind):
    draft = draft_of(node_of(driver="580.178.04"), ALL.read_settings({"gpufleet_allow_uninstall": True}))
    draft.purpose, draft.lease_holder = Purpose(purpose), {"id": "x", "controller": "ops"}
    assert kind in [item["id"] for item in make_plan(draft).findings]
