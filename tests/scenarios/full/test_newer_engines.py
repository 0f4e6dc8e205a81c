"""Docker 28 on containerd 2, and Debian 13's podman 5, with containers that sit idle through a driver swap."""

import pytest
from lab import containers, images
from lab.upgrading import NEW, OLD

IDLE = "{0} run --detach --name idle --network=none --device nvidia.com/gpu=all {1} sleep 3600"
STARTED = "{0} inspect --format '{{{{.State.StartedAt}}}}' idle"


@pytest.fixture(scope="module")
def run(lab):
    containers.publish(lab)
    lab.driver(OLD)
    lab.driver(NEW)
    docker = containers.node_options("docker")
    trixie = images.derive("tools", base=images.debian("trixie"), packages=["dkms", "build-essential", "gcc-12", "gpg"])
    options = {
        "docker": dict(docker, image=containers.newer("docker", base=docker["image"])),
        "podman": containers.node_options("podman", base=trixie),
    }
    lab.fleet({name: dict(given, driver=OLD) for name, given in options.items()})
    lab.vars.update(gpufleet_components=["driver", "containers"])
    return lab.playbook("site.yml")


@pytest.mark.parametrize(
    ("name", "major", "proofs"), [("docker", 28, {"docker", "docker-cdi"}), ("podman", 5, {"podman"})]
)
def test_each_computes_and_reads_the_newest_cdi_spec(lab, run, name, major, proofs):
    assert run.findings(name, "error") == {}, run
    assert int(lab.nodes[name].output(f"{name} --version").split()[2].split(".")[0]) >= major
    assert proofs <= {proof["name"] for proof in run.node(name)["proofs"] if proof["status"] == "passed"}
    assert "cdiVersion: 0.7.0" in lab.nodes[name].read("/run/cdi/nvidia.yaml")


def test_at_boot_the_spec_is_written_before_the_engine_starts(lab, run):
    lab.nodes["docker"].reboot()
    lab.nodes["docker"].run("nvidia-modprobe -u -c0")
    assert "docker.service" in lab.nodes["docker"].output("systemctl show --property=Before nvidia-cdi-refresh.service")


def test_an_idle_container_is_named_after_a_swap_and_restarted_only_with_consent(lab, run):
    for name, node in lab.nodes.items():
        node.run(IDLE.format(name, containers.PROOF_IMAGE))
    before = {name: node.output(STARTED.format(name)) for name, node in lab.nodes.items()}
    lab.nodes["docker"].vars["container_engine_allow_restart"] = True
    watch = "systemctl show --property=ActiveState,InvocationID nvidia-cdi-refresh.path"
    watching = lab.nodes["docker"].output(watch)
    upgraded = lab.playbook("playbooks/upgrade.yml", {"nvidia_driver_version": NEW})
    assert upgraded.rc == 0, upgraded
    assert upgraded.findings("podman")["container-stale-driver"]["evidence"] == ["idle"]
    assert "container-stale-driver" not in upgraded.findings("docker")
    assert [node.output(STARTED.format(name)) == before[name] for name, node in lab.nodes.items()] == [False, True]
    assert f"libcuda.so.{NEW}" in lab.nodes["docker"].output("docker exec idle cat /proc/self/mountinfo")
    assert "ActiveState=active" in lab.nodes["docker"].output(watch) != watching
