"""gpufleet-health drains and returns nodes of a real Slurm cluster."""

import pytest
from lab import slurm
from lab.upgrading import NEW, OLD, loaded, upgrade
from lab.watching import TIMER, check, check_at_once, uncontained_error, xid

ON = {"gpufleet_components": ["driver", "health"], "health_action": "drain", "health_max_drained": "50%"}
JOB = "exec 3</dev/nvidia0; until [ -e /run/may-end ]; do sleep 1; done"
PROGRAM = "/usr/local/sbin/gpufleet-health"


@pytest.fixture(scope="module")
def nodes(lab):
    nodes = slurm.cluster(lab, ("head", "n2", "n3", "n4", "n5"), "MinJobAge=9999\n", driver=OLD, gpus=["H100"])
    run = lab.playbook("site.yml", ON)
    assert run.rc == 0, run
    return nodes


def state(node):
    return node.output(f"{slurm.STATE} --nodes={node.name}")


def wait_for(node, text):
    node.wait_for(f"{slurm.STATE} --nodes={node.name} | grep -q '^{text}'", timeout=240)


def test_xid_95_drains_under_the_job_and_the_node_returns_by_itself(nodes):
    node = nodes["n2"]
    job = node.output(f"sbatch --parsable --nodelist=n2 --output=/dev/null --wrap='{JOB}'")
    node.wait_for("ls -l /proc/*/fd/3 | grep -q nvidia0")
    xid(node, 31)
    assert check(node)["status"] == "fit" and state(node) == "allocated none"

    uncontained_error(node)
    wait_for(node, "draining gpufleet-health: gpu-hardware-fault: GPU 0 .*Xid 95, serial 165")
    assert node.output(f"squeue --noheader --jobs={job} --format=%T") == "RUNNING"
    node.run("touch /run/may-end")
    wait_for(node, "drained")
    assert node.output(f"squeue --noheader --states=all --jobs={job} --format=%T") == "COMPLETED"
    assert check(node)["status"] == "unfit"

    node.run("nvidia-smi --gpu-reset")
    wait_for(node, "idle none")


def test_the_same_fault_everywhere_drains_no_more_than_the_limit(nodes):
    for node in nodes.values():
        node.run(f"systemctl stop {TIMER}")
        uncontained_error(node)
    for _round in range(2):
        outcomes = [verdict["schedulers"]["slurm"] for verdict in check_at_once(list(nodes.values()), "sinfo")]
        assert sorted(outcomes) == ["drained"] * 2 + ["limit"] * 3
    head = nodes["head"]
    assert len(head.output("sinfo --noheader --Node --states=drain --format=%N").split()) == 2
    assert "No reservations" in head.output("scontrol show reservations")
    for node in nodes.values():
        node.run("nvidia-smi --gpu-reset")
        assert check(node)["status"] == "fit"
    head.wait_for("sinfo --noheader --format='%T %D' | grep -qx 'idle 5'", timeout=120)


def test_another_admins_drain_is_neither_overwritten_nor_lifted(nodes):
    before, after = nodes["n3"], nodes["n4"]
    before.run("scontrol update NodeName=n3 State=DRAIN Reason='bad fan'")
    for node, outcome in ((before, "theirs"), (after, "drained")):
        uncontained_error(node)
        assert check(node)["schedulers"] == {"slurm": outcome}
    after.run("scontrol update NodeName=n4 State=DRAIN Reason='bad fan'")
    for node in (before, after):
        node.run("nvidia-smi --gpu-reset")
        assert check(node)["status"] == "fit" and state(node) == "drained bad fan"
        node.run(f"scontrol update NodeName={node.name} State=RESUME")


def test_a_node_that_a_reboot_has_mended_returns_also_if_slurm_set_it_down(nodes):
    node = nodes["n5"]
    xid(node, 79)
    check(node)
    node.write("/etc/modules-load.d/uvm.conf", "nvidia-uvm\n")
    # A container's uptime is the machine's, so slurmd has to be told of the reboot.
    node.write("/etc/default/slurmd", "SLURMD_OPTIONS=-b\n")
    node.run("systemctl enable munge slurmd; sleep 2")
    node.reboot()
    node.wait_for("scontrol show node n5 | grep -q State=DOWN", timeout=25)
    wait_for(node, "idle none")


def test_without_its_controller_a_node_only_records(nodes):
    head = node = nodes["head"]
    head.run("systemctl stop slurmctld")
    uncontained_error(node)
    verdict = check(node)
    assert (verdict["status"], verdict["schedulers"]) == ("unfit", {"slurm": "unchecked"})
    head.run("systemctl start slurmctld")
    wait_for(node, "idle none")
    node.run("nvidia-smi --gpu-reset")
    assert check(node)["status"] == "fit"


def test_as_health_check_program_and_as_prolog(own_lab):
    more = f"HealthCheckProgram={PROGRAM}\nHealthCheckInterval=5\n"
    node = slurm.cluster(own_lab, ("alone",), driver=OLD, gpus=["H100"])["alone"]
    assert own_lab.playbook("site.yml", ON).rc == 0
    node.run(f"systemctl stop {TIMER}; cat >>/etc/slurm/slurm.conf; systemctl restart slurmctld slurmd", input=more)
    uncontained_error(node)
    wait_for(node, "drained gpufleet-health: ")
    # The check that drained it may have seen only the Xid. One must see the driver ask, or the reset leaves no trace.
    node.wait_for("grep -q 'waits for the repair' /run/gpufleet-health/verdict.json")
    node.run("nvidia-smi --gpu-reset")
    wait_for(node, "idle none")

    assert own_lab.playbook("site.yml", ON | {"health_action": "record"}).rc == 0
    node.run(f"sed -i '/^HealthCheck/d; 1i Prolog={PROGRAM}' /etc/slurm/slurm.conf; systemctl restart slurmctld slurmd")
    node.run(f"systemctl stop {TIMER} gpufleet-health.service; rm /run/gpufleet-health/verdict.json; srun true")
    uncontained_error(node)
    check(node)
    node.run("sbatch --output=/dev/null --wrap='touch /run/started'")
    wait_for(node, "drained Prolog error")
    assert not node.succeeds("test -e /run/started")


def test_an_upgrade_and_checks_without_pause_do_not_disturb_each_other(lab, nodes):
    node = nodes["n3"]
    wait_for(node, "idle none")
    loop = "for n in $(seq 3000); do [ -e /run/enough ] && break; gpufleet-health; done >/run/checks"
    node.run(f"systemd-run --unit=checks sh -c '{loop.replace('$', '$$')}'")
    run = upgrade(lab, NEW, limit="n3")
    node.run("touch /run/enough")
    assert run.rc == 0 and loaded(node) == NEW, run
    said = node.read("/run/checks")
    assert "Paused" in said and "unfit" not in said
    assert check(node)["status"] == "fit"
    wait_for(node, "idle none")
