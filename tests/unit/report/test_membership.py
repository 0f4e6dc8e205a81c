"""Hosts that have left the inventory, and those that only seem to."""

import json

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder
from unit.report.test_role import REPORT, UNFINISHED, examined


def departed(report):
    return [name for name, node in report["nodes"].items() if node["left_inventory"]]


@pytest.fixture
def run(tmp_path):
    def publish(**files):
        listing = {host: str(tmp_path / name) for name, hosts in files.items() for host in hosts}
        for name in files:
            (tmp_path / name).touch()
        return folder.publish(tmp_path, map(simulated.unreachable, listing), listing=listing)

    return publish


def test_a_host_is_marked_until_it_is_back_and_keeps_its_file_and_count(run, tmp_path):
    run(main="abc")
    run(main="ab")
    report = run(main="ab")
    assert departed(report) == departed(folder.publish(tmp_path, [])) == ["c"]
    assert (report["counts"]["unreachable"], report["counts_left_inventory"]["unreachable"]) == (3, 1)
    assert departed(run(other="c")) == []


@pytest.mark.parametrize(
    "runs",
    [
        [{"one": "ab"}, {"two": "bc"}, {"one": "ab"}],
        [{"same_path": "ab"}, {"same_path": "cd"}, {"same_path": "ab"}],
        [{"static": "a", "cloud": "bc"}, {"static": "a"}],
        [{"one": "ab"}, {"two": "bc"}, {"one": "a"}],
    ],
    ids=["two inventories", "slices", "a source that failed", "still in another inventory"],
)
def test_no_false_mark(run, runs):
    assert [departed(run(**files)) for files in runs] == [[]] * len(runs)


@pytest.mark.parametrize("name", ["inventories.json", "rollout.json", "fleet.json"])
@pytest.mark.parametrize("content", ["{", "[]", '{"inventories": [1], "state": 1, "nodes": {"a": 1}}'])
def test_a_damaged_side_file_does_not_stop_the_report(run, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert list(run(main="a")["nodes"]) == ["a"]


def test_under_ansible_only_a_real_removal_marks_and_only_whole_runs_are_compared(play, tmp_path):
    def report(hosts, *arguments):
        done = play([examined(), UNFINISHED, REPORT], hosts, *arguments)
        assert done.returncode == 0, done.stdout
        return json.loads((tmp_path / "work/reports/fleet.json").read_text())

    assert report("a,b,c")["nodes"]["a"]["changes"] is None
    limited = report("a,b,c", "--limit=a")
    assert departed(limited) == [] and limited["nodes"]["a"]["changes"]["items"] == []
    assert departed(report("a", "-e", "awx_job_id=7")) == []
    assert departed(report("a,b", "--limit=a")) == ["c"]
