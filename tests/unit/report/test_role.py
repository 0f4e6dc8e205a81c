"""The role and the offline playbook under the real ansible-playbook, with no ansible.cfg and no node.

Every host's SSH port is a closed one on loopback, so whatever needs a connection fails.
"""

import json

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder

REPORT = {"import_role": {"name": "gpufleet.stack.report"}}
UNFINISHED = {"include_role": {"name": "gpufleet.stack.report", "tasks_from": "unfinished"}}
LOSE_CONNECTION = {"raw": "true"}


def examined():
    """A task that leaves what `examine` leaves on a healthy node."""
    seen = simulated.facts()
    return {
        "set_fact": {"gpufleet_facts": seen, "gpufleet_run": simulated.run_of("any", seen, "site"), "cacheable": True}
    }


def on(host, task):
    return {**task, "when": f"inventory_hostname == '{host}'"}


def results(path):
    nodes = json.loads((path / "fleet.json").read_text())["nodes"]
    return {name: (node["status"], *(item["id"] for item in node["findings"])) for name, node in nodes.items()}


def test_good_failed_and_dropped_hosts_are_reported_once_across_batches(play, tmp_path):
    fault = {"gpufleet.stack.record": {"result": {"findings": [finding("disk-space", "The disk is full.")]}}}
    tasks = [examined(), on("bad", fault), on("lost", LOSE_CONNECTION), REPORT]
    done = play(tasks, "bad,good,lost,late", serial=2)
    assert results(tmp_path / "work/reports") == {
        "bad": ("failed", "disk-space"),
        "good": ("healthy",),
        "lost": ("unreachable", "node-unreachable"),
        "late": ("healthy",),
    }, done.stdout
    assert done.returncode != 0 and "changed=1" not in done.stdout
    assert done.stdout.count("\nERROR disk-space on bad\n  The disk is full.\n") == 1
    assert sorted(json.loads((tmp_path / "elsewhere/.gpufleet.lock").read_text())["nodes"]) == ["good", "late"]


def test_a_limited_dry_run_adds_to_the_report_and_answers_only_for_its_hosts(play, tmp_path):
    folder.publish(tmp_path / "work/out", [simulated.unreachable("other")])
    done = play([examined(), REPORT], "good,other", "--check", "--limit=good", "-e", "gpufleet_report_dir=out")
    assert done.returncode == 0, done.stdout
    assert results(tmp_path / "work/out") == {"good": ("healthy",), "other": ("unreachable", "node-unreachable")}
    assert not (tmp_path / "elsewhere/.gpufleet.lock").exists()


def test_a_report_stands_when_every_node_drops_out(play, tmp_path):
    done = play([examined(), on("second", UNFINISHED), LOSE_CONNECTION, REPORT], "first,second")
    assert done.returncode != 0
    assert results(tmp_path / "work/reports") == dict.fromkeys(("first", "second"), ("failed", "run-unfinished"))


def test_alone_under_the_free_strategy_it_keeps_saved_results_and_vouches_for_nothing(play, tmp_path):
    folder.publish(tmp_path / "work/reports", [simulated.record("saved")])
    done = play([REPORT], "saved,new", strategy="free", vars={})
    assert done.returncode == 0, done.stdout
    assert results(tmp_path / "work/reports") == {"saved": ("healthy",), "new": ("warning", "node-not-examined")}


def test_doctor_reports_a_fleet_that_is_all_unreachable(play, tmp_path):
    done = play("gpufleet.stack.doctor", "a,b")
    assert done.returncode != 0
    assert results(tmp_path / "work/reports") == dict.fromkeys("ab", ("unreachable", "node-unreachable")), done.stdout


def test_plan_takes_settings_from_the_inventory_or_the_saved_file_and_leaves_the_report_alone(play, tmp_path):
    reports = tmp_path / "work/reports"
    older = {"nvidia_driver_version": simulated.OLDER_DRIVER, "nvidia_driver_allow_downgrade": True}
    saved = [simulated.record(name, simulated.facts("H100"), variables=older) for name in ("listed", "unlisted")]
    folder.publish(reports, [*saved, simulated.record("volta")])
    (reports / "nodes/later.json").write_text('{"format": 2}')
    before = {path: path.read_bytes() for path in reports.rglob("*.*")}
    done = play("gpufleet.stack.plan", "listed gpufleet_components=driver,", "-e", "cuda_version=13.0")
    assert done.returncode != 0 and "have an error: volta, nodes/later.json" in done.stdout, done.stdout
    nodes = json.loads((reports / "plan/fleet.json").read_text())["nodes"]
    assert nodes["listed"]["plan"]["changes"] == []
    assert nodes["unlisted"]["plan"]["driver"]["version"] == simulated.OLDER_DRIVER
    assert nodes["unlisted"]["plan"]["cuda"]["version"].startswith("13.0")
    assert results(reports / "plan")["volta"] == ("failed", "cuda-unsupported-gpu")
    assert {path: path.read_bytes() for path in before} == before


def test_the_lookup_answers_and_names_a_misspelt_option(play):
    ask = "{{{{ lookup('gpufleet.stack.fits', 'V100', {0}='11.3').cuda.version }}}}".format
    done = play([{"debug": {"msg": ask("cuda")}}, {"debug": {"msg": ask("kuda")}}], "any")
    assert '"msg": "11.3.1"' in done.stdout and "the nearest is cuda" in done.stdout, done.stdout


@pytest.mark.parametrize("strict", [False, True])
def test_a_warning_fails_the_run_only_when_strict(play, strict):
    seen = simulated.facts()
    run = simulated.run_of("any", seen, "doctor", {"gpufleet_strict": strict, "cuda_version": "12.4"})
    done = play([{"set_fact": {"gpufleet_facts": seen, "gpufleet_run": run, "cacheable": True}}, REPORT], "node")
    assert "WARNING inventory-drift" in done.stdout and bool(done.returncode) is strict, done.stdout
