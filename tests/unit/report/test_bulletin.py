"""A rollout's progress on its way into the report."""

import json

import pytest
import simulated_fleet as simulated
from ansible import constants
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import run_identity
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder, page
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout import bulletin, order
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout.board import Board
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout.turn import Outcome
from unit.report.test_role import REPORT, UNFINISHED

NAMES = [f"n{number}" for number in range(10)]


def shown(path):
    return json.loads((path / "fleet.html").read_bytes().partition(page.ROLLOUT_TAG)[2].partition(b"<")[0])


def done(path):
    return sum(node["done"] for node in shown(path)["nodes"])


def finish(name):
    with Board().editing() as rollout:
        rollout.finish(name, Outcome.UPGRADED, True)
    bulletin.update(rollout)
    return rollout


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(bulletin.time, "monotonic", lambda: now[0])
    return now


@pytest.fixture
def reports(tmp_path, monkeypatch, clock):
    monkeypatch.setattr(constants, "DEFAULT_LOCAL_TMP", str(tmp_path / "run"))
    folder.publish(tmp_path / "reports", [simulated.record()])
    Board().put_up(order.arrange({name: order.Place("kind", idle=True) for name in NAMES}, 2, 0))
    bulletin.begin(str(tmp_path / "reports"), {})
    return tmp_path / "reports"


def test_updates_are_spaced_and_made_up_for_and_the_last_nodes_are_never_left_out(reports, clock):
    summary = (reports / "fleet.json").stat().st_ino
    rollout = finish(NAMES[0])
    assert done(reports) == 0
    clock[0] += 60
    bulletin.update(rollout)
    assert done(reports) == 1
    for name in NAMES[1:-1]:
        finish(name)
    assert done(reports) == 9 and (reports / "fleet.json").stat().st_ino == summary
    bulletin.end()
    folder.publish(reports, [])
    assert (shown(reports)["state"], shown(reports)["nodes"][-1]["step"]) == ("ended", "lost")


def test_a_report_that_is_held_or_cannot_be_written_fails_no_turn(reports, clock):
    clock[0] += 60
    with folder.held(reports, 0):
        finish(NAMES[0])
    (reports / "rollout.json").unlink()
    (reports / "rollout.json").mkdir()
    finish(NAMES[1])
    bulletin.begin(str(reports), {})
    bulletin.end()
    assert done(reports) == 0


def test_the_next_report_calls_a_killed_rollout_cut_short(reports, monkeypatch):
    folder.publish(reports, [])
    assert shown(reports)["state"] == "running"
    monkeypatch.setattr(run_identity, "has_ended", lambda _run: True)
    folder.publish(reports, [])
    assert shown(reports)["state"] == "cut short"


@pytest.mark.parametrize("dry", [False, True])
def test_the_real_actions_post_progress_and_outcome_but_not_in_a_dry_run(play, tmp_path, dry):
    seen = simulated.facts(driver=simulated.OLDER_DRIVER)
    run = simulated.run_of("any", seen, "upgrade", {"nvidia_driver_version": simulated.DRIVER})
    run.update(reached=["staged"], jobs=[], turn={"outcome": "upgraded", "phase": None})
    tasks = [
        {"set_fact": {"gpufleet_facts": seen, "gpufleet_run": run, "cacheable": True}},
        UNFINISHED,
        {"gpufleet.stack.upgrade_rollout": {}, "run_once": True},
        *[
            {"gpufleet.stack.upgrade_turn": {"step": "leave"}, "when": "inventory_hostname == 'a'"},
            {
                "debug": {"msg": "{{ lookup('file', page) is search('step.:.upgraded') }}"},
                "vars": {"page": str(tmp_path / "work/reports/fleet.html")},
            },
        ]
        * (not dry),
        REPORT,
    ]
    result = play(tasks, "a,b", *["--check"] * dry)
    rollout = shown(tmp_path / "work/reports")
    if dry:
        assert rollout is None and "The rollout, with" in result.stdout
        return
    assert '"msg": true' in result.stdout, result.stdout
    steps = [(node["step"], node["driver"]) for node in rollout["nodes"]]
    assert (rollout["state"], steps) == ("ended", [("upgraded", simulated.DRIVER), ("lost", simulated.DRIVER)])
