"""The controller is killed at each step of the swap, and one more run ends in a proved driver on every node."""

import time

from lab.upgrading import BAD, NEW, OLD, drained, loaded, start_upgrade, upgrade

# A node for each step, with the tasks that its controller gets through before it is killed.
STEPS = {
    "drain": ["Wait for GPU processes"],
    "note": ["Note that the swap begins"],
    "installer": ["Remove the packaged driver"],
    "boot-files": ["Have the modules, device nodes and daemons come back"],
    "load": ["Load the driver and start its daemons"],
    "restore": ["Restore the modules, the GPUs' settings"],
    "prove": ["Swap in the staged driver", "Run a kernel on every GPU"],
    "return": ["Site return"],
    "back": ["Note that the step has failed", "Have the modules, device nodes and daemons come back"],
}


def reached(output, tasks):
    for task in tasks:
        _before, found, output = output.partition(task)
        if not found:
            return False
    return True


def wait_until(run, condition):
    deadline = time.monotonic() + 1800
    while not condition():
        assert run.process.poll() is None and time.monotonic() < deadline, run
        time.sleep(0.1)


def test_the_next_run_finishes_or_undoes_each_node(lab):
    lab.driver(BAD, fault="wrong")
    options = {name: {"gpus": ["H100"], "driver": OLD} for name in STEPS}
    options["back"]["vars"] = {"nvidia_driver_version": BAD}
    nodes = lab.fleet(options)
    for node in nodes.values():
        node.run("nvidia-smi -pl 400")

    for name, tasks in STEPS.items():
        node = nodes[name]
        if name == "installer":
            node.set(pause="files")
        run = start_upgrade(lab, NEW, limit=name)
        wait_until(run, lambda: reached(run.output, tasks))  # noqa: B023
        if name == "installer":
            node.wait_for("test -s /run/labgpu/paused", timeout=600)
            rival = upgrade(lab, NEW, limit=name)
            assert list(rival.findings(name, "error")) == ["node-locked"], rival
        run.kill()
        if name == "installer":
            # The worst moment: the old driver is gone, and the installer dies with half of the new one in place.
            node.run("kill -9 $(cat /run/labgpu/paused)")
            node.set(pause=None)

    refused = lab.playbook("site.yml", {"gpufleet_components": ["driver"]}, limit="load")
    assert "upgrade-unfinished" in refused.findings("load", "error"), refused

    run = upgrade(lab, NEW)

    for name, node in nodes.items():
        back = name == "back"
        assert list(run.findings(name, "error")) == ["upgrade-rolled-back"] * back, run
        assert [proof["status"] for proof in run.node(name)["proofs"]] == ["passed"]
        assert loaded(node) == node.output("modinfo -F version nvidia") == (OLD if back else NEW)
        assert node.output("dkms status").endswith(": installed")
        assert node.output("nvidia-smi --query-gpu=power.limit --format=csv,noheader") == "400.00 W"
        assert drained(node)[-1] == "return"
        assert not node.succeeds("test -e /var/lib/gpufleet/upgrade.json")
