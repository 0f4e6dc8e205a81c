"""The drain against Debian's Slurm. Each node is a cluster of its own, with slurmctld and slurmd."""

import time

from lab import examples, images
from lab.upgrading import NEW, OLD, loaded, start_upgrade

CONFIGURATION = """\
ClusterName=lab
SlurmctldHost={name}(127.0.0.1)
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MessageTimeout=90
SlurmdParameters=config_overrides
NodeName={name} NodeAddr=127.0.0.1 CPUs=1
PartitionName=gpu Nodes={name} Default=YES State=UP
"""
JOB = "exec 3</dev/nvidia0; until [ -e /run/may-end ]; do sleep 1; done; cat /sys/module/nvidia/version >/run/ended"
STATE = "sinfo --noheader --format='%T %E'"


def test_a_job_runs_to_its_end_and_another_admins_drain_stays(lab):
    image = images.derive("slurm", packages=["slurmd", "slurmctld", "slurm-client", "munge"])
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
    assert list(sent_on.findings("parked", "error")) == ["upgrade-required"], sent_on
    run = start_upgrade(lab, NEW)
    working.wait_for(f"{STATE} | grep -q 'draining gpufleet upgrade'", timeout=1200)
    time.sleep(5)
    working.run("touch /run/may-end")
    run.wait()

    assert run.rc == 0, run
    assert "upgrade-required" not in run.findings("parked")
    assert working.read("/run/ended").strip() == OLD
    assert loaded(working) == loaded(parked) == NEW
    assert working.output(STATE).startswith("idle")
    assert parked.output(STATE) == "drained bad fan"

    shown = lab.playbook(examples.needing("slurm", "working"))
    assert shown.rc == 0 and working.output(STATE).startswith("drained gpufleet"), shown
