"""The lock file: what it pins, and that it survives slices, editors and merge conflicts."""

import json
import subprocess
from concurrent.futures import ProcessPoolExecutor

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem, finding
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import lock
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.node import Node
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.inventory_update import InventoryUpdate
from lab.playbook import tool

OLD = {"driver": simulated.OLDER_DRIVER, "cuda": "12.4.1"}
ENTRY = {"driver": "580.178.04", "kind": "any"}


def ran(inventory, name, purpose="site", variables=None, check_mode=False, findings=(), **state):
    """Report a run on a node, and return what the terminal says of the lock."""
    record = simulated.record(name, simulated.facts(**state), purpose, variables, findings=list(findings))
    update = InventoryUpdate({name: {"inventory_dir": str(inventory)}})
    update.note(dict(record, check_mode=check_mode))
    return list(update.finish())


def planned(inventory, name="new", model="V100", release=None, **variables):
    """The driver and CUDA that a bare node would get."""
    seen = simulated.facts(model, driver=None, cuda=None)
    seen["gpu_node"]["os"]["version"] = release or seen["gpu_node"]["os"]["version"]
    pins = lock.pins_for(Node.from_facts(name, seen), ALL.read_settings(variables), inventory and str(inventory))
    plan = simulated.run_of(name, seen, "site", variables, pins)["plan"]
    return {part: plan[part]["version"] for part in OLD}


@pytest.mark.parametrize("wanted", ["auto", 580, "580"])
def test_a_new_node_gets_what_its_peer_got(tmp_path, wanted):
    assert planned(tmp_path, nvidia_driver_version=wanted)["driver"] != OLD["driver"]
    ran(tmp_path, "first", **OLD)
    assert planned(tmp_path, nvidia_driver_version=wanted) == OLD


@pytest.mark.parametrize(
    "other", [{"model": "H100"}, {"release": "13"}, {"gpufleet_lock": "update"}, {"gpufleet_lock": "ignore"}], ids=str
)
def test_another_kind_or_an_operator_who_asks_is_not_pinned(tmp_path, other):
    ran(tmp_path, "first", **OLD)
    assert planned(tmp_path, **other) == planned(None, **other) != OLD


def test_the_inventory_wins_over_the_lock(tmp_path):
    ran(tmp_path, "first", **OLD)
    assert planned(tmp_path, nvidia_driver_version=simulated.DRIVER)["driver"] == simulated.DRIVER
    assert planned(tmp_path, nvidia_driver_version="570")["driver"].startswith("570.")


def test_a_reinstalled_node_gets_its_own_versions_and_a_new_one_those_of_the_majority(tmp_path):
    for name in ("a", "b"):
        ran(tmp_path, name, **OLD)
    ran(tmp_path, "canary")
    assert planned(tmp_path, "canary") == {"driver": simulated.DRIVER, "cuda": simulated.CUDA}
    assert planned(tmp_path, "new") == OLD


def test_peers_that_asked_for_the_same_count_first(tmp_path):
    for name in ("a", "b"):
        ran(tmp_path, name, variables={"nvidia_driver_version": simulated.DRIVER})
    ran(tmp_path, "c", **OLD)
    assert planned(tmp_path) == OLD


def test_an_upgrade_moves_the_lock(tmp_path):
    ran(tmp_path, "a", **OLD)
    ran(tmp_path, "a", "upgrade")
    assert planned(tmp_path)["driver"] == simulated.DRIVER


@pytest.mark.parametrize(
    "run",
    [
        {"purpose": "doctor"},
        {"check_mode": True},
        {"findings": [finding("task-failed", "It failed.")]},
        {"variables": {"gpufleet_lock": "ignore"}},
        {"driver": None},
    ],
    ids=lambda run: next(iter(run)),
)
def test_only_a_real_run_that_succeeds_is_locked(tmp_path, run):
    assert ran(tmp_path, "a", **run) == []
    assert list(tmp_path.iterdir()) == []


def test_a_second_run_leaves_the_file_alone(tmp_path):
    assert "Updated the lock file" in ran(tmp_path, "a")[0]
    inode = (tmp_path / lock.DEFAULT_NAME).stat().st_ino
    assert ran(tmp_path, "a") == []
    assert (tmp_path / lock.DEFAULT_NAME).stat().st_ino == inode


def test_concurrent_slices_lose_no_entry(tmp_path):
    with ProcessPoolExecutor(4) as pool:
        list(pool.map(lock.update, [tmp_path / "lock"] * 40, [{f"n{number}": ENTRY} for number in range(40)]))
    assert len(lock.read(tmp_path / "lock")) == 40


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n"])
def test_an_emptied_lock_is_named_and_not_taken_for_a_new_one(tmp_path, content):
    (tmp_path / "lock").write_bytes(content)
    with pytest.raises(Problem, match="it is empty"):
        lock.read(tmp_path / "lock")


def test_a_byte_order_mark_and_crlf_are_fine(tmp_path):
    path = tmp_path / "lock"
    lock.update(path, {"a": ENTRY})
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert lock.read(path) == {"a": ENTRY}


@pytest.mark.parametrize(
    "content",
    [
        "<<<<<<< HEAD\n",
        "[]",
        '{"format": 2, "nodes": {}}',
        '{"format": 1, "nodes": {"a": {"kind": "any", "driver": 580.10}}}',
    ],
)
def test_an_unusable_lock_stops_the_plan_and_is_not_overwritten(tmp_path, content):
    (tmp_path / lock.DEFAULT_NAME).write_text(content)
    with pytest.raises(Problem, match=lock.DEFAULT_NAME) as raised:
        planned(tmp_path)
    assert raised.value.finding["id"] == "lock-unusable"
    assert ran(tmp_path, "a")[0].startswith("WARNING")
    assert (tmp_path / lock.DEFAULT_NAME).read_text() == content


def test_ansible_passes_over_the_lock_in_an_inventory_folder(tmp_path):
    ran(tmp_path, "a")
    (tmp_path / "hosts").write_text("[gpu_nodes]\nb\n")
    argv = [tool("ansible-inventory"), "-i", tmp_path, "--list"]
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
    assert json.loads(done.stdout)["all"]["children"] == ["ungrouped", "gpu_nodes"]
    assert lock.DEFAULT_NAME not in done.stderr
