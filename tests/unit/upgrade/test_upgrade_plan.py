"""What an upgrade plans, also for a node that a killed run left between two drivers."""

from pathlib import Path

from unit.fake_node import FakeNode, node_of
from unit.planning import accepted, refused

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
