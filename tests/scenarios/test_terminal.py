"""What an operator reads in a clone, on ansible-core 2.16 and the newest too."""

import json
import signal
import time

import pytest
from lab import controllers
from lab.host import REPO
from lab.playbook import Run, tool
from lab.upgrading import NEW, OLD
from lab.watching import xid

PROGRAMS = {"usual": lambda: tool("ansible-playbook"), "oldest": controllers.oldest, "newest": controllers.newest}


@pytest.fixture(scope="module")
def fleet(lab):
    lab.vars.update(gpufleet_components=["driver"], gpufleet_report_dir=str(lab.report_dir))
    nodes = lab.fleet({"good": {"driver": OLD}, "faulty": {"driver": OLD}, "bare": {}})
    nodes["faulty"].set(gpu=0, fault="lost")
    xid(nodes["faulty"], 79)
    lab.unreachable("away")
    return nodes


def started(lab, playbook, hosts, *more, program="usual"):
    """With the clone's own settings, and nothing in the environment."""
    environment = {key: value for key, value in lab.environment().items() if not key.startswith("ANSIBLE_")}
    argv = [PROGRAMS[program](), playbook, "-i", lab.inventory(), "--limit", hosts, *more]
    return Run(argv, lab.folder / "terminal.log", lab.report_dir, environment, cwd=REPO)


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_fault_is_printed_once_and_the_summary_last(lab, fleet, program):
    run = started(lab, "site.yml", "good,faulty,away", program=program).wait()
    lines = run.output.splitlines()
    faults = [item for name in ("faulty", "away") for item in run.findings(name, "error").values()]
    assert (
        run.rc != 0 and len(faults) >= 2 and [run.output.count(item["message"]) for item in faults] == [1] * len(faults)
    ), run
    assert lines[-1].startswith("Fleet: ") and len(lines) < 40 and "WARNING]" not in run.output, run
    assert [line.split()[1] for line in lines if line.startswith("away ")] == [
        "unreachable"
    ] and "ok" not in run.output.split()


def test_changes_are_named_as_they_happen_and_diffs_are_shown(lab, fleet):
    dry = started(lab, "site.yml", "bare", "--check", "--diff").wait()
    assert "(a dry run)" in dry.output and "Would change: bare" in dry.output and "+blacklist nouveau" in dry.output, (
        dry
    )
    run = started(lab, "site.yml", "bare").wait()
    assert run.rc == 0 and "Load the driver" in run.output and "Changed: bare" in run.output, run
    assert "Changed" not in started(lab, "site.yml", "bare").wait().output


def test_a_failure_that_no_report_takes_up_is_printed(lab, fleet):
    run = started(lab, "site.yml", "good", "--tags", "drivr").wait()
    assert run.rc != 0 and run.output.count("There is no tag drivr") == 1, run


def test_a_failures_words_do_not_steer_the_terminal(lab, fleet):
    run = started(lab, "site.yml", "good", "--tags", "drivr\x1bc").wait()
    assert "There is no tag drivr c" in run.output and "\x1b" not in run.output, run


def test_a_long_step_is_named_and_ctrl_c_loses_no_failure(lab, fleet):
    lab.alias("wrong", fleet["good"], {"nvidia_driver_version": "999"})
    slow = lab.node("slow", vars={"nvidia_driver_version": NEW})
    slow.set(pause="build")
    run, deadline = started(lab, "site.yml", "wrong,slow"), time.monotonic() + 600
    try:
        slow.wait_until_paused(run)
        while "Install the driver" not in run.output and time.monotonic() < deadline:
            time.sleep(0.5)
        assert "wrong stopped at" in run.output and "999" not in run.output, run
        run.process.send_signal(signal.SIGINT)
        assert "999 is not in the catalog" in run.wait(120).output, run
    finally:
        run.kill()


def test_other_plays_and_verbose_runs_look_as_usual(lab, fleet):
    own = lab.folder / "own.yml"
    own.write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": [{"name": "Mine", "ping": None}]}]))
    for playbook, more in ((own, []), ("playbooks/doctor.yml", ["-v"])):
        output = started(lab, playbook, "good", *more).wait().output
        assert "TASK [" in output and "ok: [good]" in output and "PLAY RECAP" in output
