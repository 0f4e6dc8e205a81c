"""The drain against Debian's Slurm."""

import os
import signal
import time

from lab import examples, slurm
from lab.slurm import CONFIGURATION, STATE
from lab.upgrading import NEW, OLD, loaded, start_upgrade, upgrade, variables

JOB = "exec 3</dev/nvidia0; until [ -e /run/may-end ]; do sleep 1; done; cat /sys/module/nvidia/version >/run/ended"


def test_a_job_runs_to_its_end_and_another_admins_drain_stays(lab):
    image = slurm.image()
    nodes = lab.fleet(
        {
            name: {"driver": OLD, "image": image, "files": {"/etc/slurm/slurm.conf": CONFIGURATION.format(name=name)}}
            for name in ("working", "parked")
        }
    )
    for node in nodes.values():
        node.run("nvidia-smi -L && systemctl restart munge slurmctld slurmd")
        node.wait_for(f"{STATE} | grep -q '^idle '", timeout=300)
    working, parked = nodes.values()
    parked.run("scontrol update NodeName=parked State=DRAIN Reason='bad fan'")
    working.run(f"sbatch --output=/dev/null --wrap='{JOB}'")
    working.wait_for("squeue --noheader --states=running | grep -q .", timeout=300)

    sent_on = lab.playbook("site.yml", {"gpufleet_components": ["driver"], "nvidia_driver_version": NEW})
    assert list(sent_on.findings("working", "error")) == ["upgrade-required"], sent_on
    assert loaded(parked) == NEW, "site may change a member that is drained and empty"
    back = lab.playbook("playbooks/upgrade.yml", variables(lab, OLD), limit="parked")
    assert back.rc == 0 and "(a downgrade)" in back.output, back
    run = start_upgrade(lab, NEW)
    working.wait_for(f"{STATE} | grep -q 'draining gpufleet upgrade'", timeout=1200)
    time.sleep(5)
    working.run("touch /run/may-end")
    run.wait()

    assert run.rc == 0, run
    assert "upgrade-required" not in run.findings("working")
    assert working.read("/run/ended").strip() == OLD
    assert loaded(working) == loaded(parked) == NEW
    assert working.output(STATE).startswith("idle")
    assert parked.output(STATE) == "drained bad fan"

    shown = lab.playbook(examples.needing("slurm", "working"))
    assert shown.rc == 0 and working.output(STATE).startswith("drained gpufleet"), shown


def test_with_a_queue_that_never_empties_repeated_runs_upgrade_every_node_and_lose_no_job(own_lab):
    lab = own_lab
    nodes = slurm.cluster(lab, ("n1", "n2", "n3"), "MinJobAge=9999\n", driver=OLD)
    head = nodes["n1"]
    # A job lasts until the test lets it end, which it does only between two runs.
    job = "exec 3</dev/nvidia0; until [ -e /run/may-end ]; do sleep 1; done; rm /run/may-end"
    head.run(f"for n in $(seq 30); do sbatch --output=/dev/null --wrap='{job}'; done")
    head.wait_for("test $(squeue --noheader --states=running | wc -l) = 3", timeout=300)

    cancelled = start_upgrade(lab, NEW, gpufleet_upgrade_kill_jobs=True, gpufleet_upgrade_drain_timeout=15)
    head.wait_for(f"{STATE} | grep -q 'draining gpufleet upgrade'", timeout=600)
    os.kill(cancelled.process.pid, signal.SIGINT)
    cancelled.process.wait(60)
    time.sleep(25)

    for _run in range(4):
        run = upgrade(lab, NEW, gpufleet_upgrade_on_timeout="keep_draining", gpufleet_upgrade_drain_timeout=2)
        out = head.output("sinfo --noheader --Node --states=drain --format=%N").split()
        assert len(out) == (run.rc != 0), run
        for name in out:
            nodes[name].run("touch /run/may-end")
            head.wait_for(f"! squeue --noheader --nodelist={name} | grep -q .", timeout=120)
    assert run.rc == 0 and {loaded(node) for node in nodes.values()} == {NEW}, run
    assert set(head.output("squeue --noheader --states=all --format=%T").split()) == {"PENDING", "RUNNING", "COMPLETED"}
