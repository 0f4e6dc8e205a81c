"""A run that is killed in the middle of an installer finishes next time."""

COMPONENTS = {"gpufleet_components": ["driver", "cuda"]}


def kill_at(lab, points):
    """Run site.yml until each node's installer stands at its point, then kill the controller. Returns their ids."""
    for name, point in points.items():
        lab.nodes[name].set(pause=point)
    run = lab.start_playbook("site.yml", COMPONENTS)
    installers = {name: lab.nodes[name].wait_until_paused(run) for name in points}
    run.kill()
    return installers


def kill_installer(node, pid):
    node.run(f"kill -KILL {pid}; rm /run/labgpu/paused")
    node.set(pause=None)


def kill_module(node, installer):
    pid = installer
    for _ancestor in range(5):
        pid = node.read(f"/proc/{pid}/stat").rpartition(")")[2].split()[1]
        if node.read(f"/proc/{pid}/comm").startswith("python"):
            node.run(f"kill -KILL {pid}")
            return
    raise AssertionError("the installer has no module above it")


def test_killed_in_the_driver_and_again_in_cuda(own_lab):
    lab = own_lab
    nodes = lab.fleet({"early": {}, "late": {}, "outlives": {}})

    installers = kill_at(lab, {"early": "files", "late": "modules", "outlives": "files"})
    for name in ("early", "late"):
        kill_installer(nodes[name], installers[name])
        assert not nodes[name].succeeds("nvidia-smi")
    nodes["outlives"].set(pause=None)

    installers = kill_at(lab, {"early": "toolkit"})
    # Its module too, which would otherwise take the half-made toolkit away.
    kill_module(nodes["early"], installers["early"])
    kill_installer(nodes["early"], installers["early"])
    assert nodes["early"].succeeds("test -x /usr/local/cuda-12.9/bin/nvcc && test ! -e /usr/local/cuda-12.9/lib64")

    run = lab.playbook("site.yml", COMPONENTS)
    assert run.rc == 0, run
    for name, node in nodes.items():
        assert run.node(name)["status"] == "healthy", run.findings(name)
        assert node.output("dkms status").endswith(": installed")
        assert "libcudart.so.12" in node.output("ldconfig -p")
        assert node.output("find /var/cache /tmp -name 'selfgz*'") == ""
