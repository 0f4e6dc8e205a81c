"""Rollouts that meet jobs, colleagues and lost connections."""

import json

from lab import advice, nvidia
from lab.upgrading import NEW, OLD, drained, loaded, start_upgrade, upgrade, variables

STATE = "/var/lib/gpufleet/upgrade.json"
DRIVER = {"gpufleet_components": ["driver"]}


def fleet(lab, *names, **options):
    return lab.fleet({name: {"gpus": ["H100"], "driver": OLD, **options} for name in names})


def hook(lab, command):
    path = lab.folder / "hook.yml"
    path.write_text(json.dumps([{"ansible.builtin.raw": command}]))
    return str(path)


def test_the_preview_then_a_bad_card_is_set_aside_and_a_busy_node_drains_on_until_an_abort(own_lab):
    lab, nodes = own_lab, fleet(own_lab, "busy", "bad", "masked", "idle")
    job, hiding = nodes["busy"].hold_gpu(), nodes["masked"].hold_gpu()
    for name in ("bad", "masked"):
        nodes[name].set(gpu=0, fault="wrong")
    nodes["masked"].vars["gpufleet_upgrade_check_tasks"] = hook(lab, "false")
    before = nodes["idle"].snapshot()
    lines = lab.playbook("playbooks/upgrade.yml", variables(lab, NEW), ["--check"]).output.splitlines()
    assert (
        any(f"busy: {OLD} -> {NEW}, busy with sleep" in line for line in lines) and nodes["idle"].snapshot() == before
    )

    keep = {"gpufleet_upgrade_on_timeout": "keep_draining", "gpufleet_upgrade_drain_timeout": 20}
    run = start_upgrade(lab, NEW, gpufleet_upgrade_batch=2, **keep)
    nodes["masked"].wait_for(f"grep -q draining {STATE}", timeout=600)
    nodes["masked"].run(f"kill {hiding}")
    run.wait()
    assert run.rc != 0 and "busy waits for sleep" in run.output, run
    assert {name: loaded(node) == NEW for name, node in nodes.items()} == dict.fromkeys(nodes, False) | {"idle": True}
    assert [drained(node) for node in nodes.values()] == [["drain"], [], ["drain", "return"], ["drain", "return"]]
    assert all("upgrade-set-aside" in run.findings(name) for name in ("bad", "masked")), run

    undone = upgrade(lab, NEW, limit="busy", gpufleet_upgrade_abort=True)
    assert undone.rc == 0 and drained(nodes["busy"]) == ["drain", "return"], undone
    assert nodes["busy"].succeeds(f"kill -0 {job} && ! test -e {STATE}")


def test_a_node_that_empties_takes_the_place_of_one_that_does_not_and_others_keep_off(own_lab):
    lab, nodes = own_lab, fleet(own_lab, "long", "short")
    jobs = {name: node.hold_gpu() for name, node in nodes.items()}
    run = start_upgrade(lab, NEW)
    first, second = nodes
    nodes[first].wait_for(f"grep -q draining {STATE}", timeout=600)
    nodes[second].run(f"kill {jobs[second]}")
    assert "upgrade-running" in lab.playbook("playbooks/doctor.yml", DRIVER, limit=first).findings(first, "warning")
    assert list(lab.playbook("site.yml", DRIVER, limit=second).findings(second, "error")) == ["node-locked"]
    nodes[second].wait_for(f"grep -q {NEW} /sys/module/nvidia/version", timeout=600)
    assert drained(nodes[first]) == ["drain", "return"]
    nodes[first].run(f"kill {jobs[first]}")
    assert run.wait().rc == 0 and loaded(nodes[first]) == NEW, run


def test_a_node_whose_lease_has_lapsed_is_planned_again(own_lab):
    lab, nodes = own_lab, fleet(own_lab, "first", "late")
    nodes["first"].vars["gpufleet_upgrade_check_tasks"] = hook(
        lab, "touch /run/at; until [ -e /run/go ]; do sleep 1; done"
    )
    run = lab.start_playbook("playbooks/upgrade.yml", variables(lab, NEW), ["--forks=1"])
    nodes["first"].wait_for("test -e /run/at", timeout=600)
    nodes["late"].run(f"""sed -i 's/"expires": [0-9.]*/"expires": 1/' {STATE}""")
    nodes["late"].write("/root/driver.run", nvidia.driver(NEW))
    nodes["late"].run(f"{advice.UNLOAD}; sh /root/driver.run --silent --dkms; modprobe nvidia; nvidia-modprobe -u -c0")
    nodes["first"].run("touch /run/go")
    assert run.wait().rc == 0 and loaded(nodes["late"]) == NEW and drained(nodes["late"]) == [], run


def test_a_lost_node_keeps_its_place_and_the_others_are_released(own_lab):
    lab, nodes = own_lab, fleet(own_lab, "lost", "other")
    cut = "systemctl stop ssh.socket ssh; pkill -KILL sshd"
    nodes["lost"].vars["gpufleet_upgrade_drain_tasks"] = hook(lab, cut)
    run = lab.playbook("playbooks/upgrade.yml", DRIVER | {"nvidia_driver_version": NEW})
    assert "node-unreachable" in run.findings("lost") and list(run.findings("other", "error")) == ["upgrade-no-room"], (
        run
    )
    assert not nodes["other"].succeeds(f"test -e {STATE}")


def test_adopted_pins_are_named_when_they_hide_the_group_and_follow_an_upgrade(own_lab):
    lab, node = own_lab, own_lab.node("a", driver=OLD)
    assert lab.playbook("playbooks/doctor.yml", DRIVER | {"gpufleet_adopt": True}).rc == 0
    held = upgrade(lab, NEW)
    assert f"overrides the group's {NEW}, for a" in held.output and loaded(node) == OLD, held
    assert upgrade(lab, NEW, nvidia_driver_version=NEW).rc == 0
    assert NEW in (lab.folder / "host_vars/a.yml").read_text()
    assert lab.playbook("site.yml", DRIVER).rc == 0 and loaded(node) == NEW
