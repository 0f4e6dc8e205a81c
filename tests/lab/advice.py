"""For each finding whose fix is one of our playbooks: a node that has it, and how an operator follows that fix."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from lab import Kernel, containers, nvidia, nvidia_packages, toolkit
from lab.toolkit import other_engines
from lab.upgrading import NEW, OLD

ENDED = "550.163.01"
UNLOAD = "modprobe -r nvidia_uvm nvidia_drm nvidia_modeset nvidia; rm -f /dev/nvidia*"
LATER = Kernel("6.1.0-30-amd64")
WITH_CUDA = {"gpufleet_components": ["driver", "cuda"]}
CONTAINERS = {"gpufleet_components": ["driver", "containers"]}
CDI = "/run/cdi/nvidia.yaml"
TOML = "/etc/containerd/config.toml"


@dataclass
class Case:
    options: dict
    # A shell command, or a function of the node.
    harm: str | Callable = "true"
    # Variables from the start, and those that the fix says to set.
    given: dict = field(default_factory=dict)
    advised: dict = field(default_factory=dict)
    playbook: str = "site.yml"
    # Whether site has run before the harm is done.
    converged: bool = False
    # The playbook that shows the finding.
    shown_by: str = "playbooks/doctor.yml"
    # What the fix leaves to a person.
    by_hand: str = "true"


def _new_kernel(node):
    node.install(LATER.image())
    node.offer(LATER.headers())
    node.reboot()


def _installed(version, *flags):
    def harm(node):
        node.write("/root/driver.run", nvidia.driver(version))
        node.run(f"sh /root/driver.run --silent --dkms --skip-module-load {' '.join(flags)}; modprobe nvidia || true")

    return harm


def _nova(node):
    """Until the next boot, nouveau's successor holds the card."""
    node.set(modules={"nova_core": {"version": None, "depends": [], "open": True, "taint": "", "fault": None}})
    node.set(gpu=0, bound="nova_core")


def _job_until_drained(node):
    pid, hook = node.hold_gpu(), node.lab.folder / "job-ends.yml"
    hook.write_text(json.dumps([{"ansible.builtin.raw": f"kill {pid}"}]))
    node.vars["gpufleet_upgrade_drain_tasks"] = str(hook)


def _wrong_once(node):
    node.set(gpu=0, fault="wrong")
    node.lab.playbook(VERIFY, limit=node.name)
    node.set(gpu=0, fault=None)


def _toolkit(version):
    return lambda node: node.install(*toolkit.debs(version))


def publish(lab):
    containers.publish(lab)
    lab.driver(ENDED)
    lab.publish("fabric_manager", OLD, nvidia_packages.fabric_manager_archive(OLD))


def _engine(name):
    return lambda: dict(containers.node_options(name), driver=OLD)


WORKING = {"driver": OLD}
UPGRADE, VERIFY = "playbooks/upgrade.yml", "playbooks/verify.yml"
CASES = {
    "driver-missing": Case({}),
    "driver-not-loaded": Case(WORKING, UNLOAD),
    "module-missing-for-kernel": Case(WORKING, _new_kernel),
    "dkms-stale": Case(WORKING, "mkdir /var/lib/dkms/nvidia/470.1 && ln -s /nowhere /var/lib/dkms/nvidia/470.1/source"),
    "nouveau-bound": Case({"nouveau": "bound"}, advised={"gpufleet_allow_reboot": True}),
    "open-modules-required": Case({"gpus": ["B200"]}, _installed(OLD, "--kernel-module-type=proprietary")),
    "proprietary-modules-required": Case({}, _installed(OLD, "--kernel-module-type=open")),
    "driver-unsupported-gpu": Case({}, _installed("620.70.10")),
    "uvm-missing": Case(WORKING, "rm /dev/nvidia-uvm*"),
    "fabric-manager": Case({"gpus": ["H100"], "nvswitches": 4, "driver": OLD}),
    "cuda-unsupported-gpu": Case(WORKING | {"cuda": "13.0.2"}, given=WITH_CUDA, advised={"cuda_version": "12.9"}),
    "cuda-cannot-compile": Case(WORKING, "apt-get remove -y g++ gcc", WITH_CUDA, converged=True, shown_by=VERIFY),
    "other-driver-bound": Case({}, _nova, advised={"gpufleet_allow_reboot": True}),
    "gpu-in-use": Case(
        WORKING, _job_until_drained, {"nvidia_driver_version": NEW}, playbook=UPGRADE, shown_by="site.yml"
    ),
    "proof-failed": Case(WORKING, _wrong_once, playbook=VERIFY),
    "not-proved": Case(
        WORKING, lambda node: node.hold_gpu(), playbook=VERIFY, shown_by=VERIFY, by_hand="pkill -x sleep"
    ),
    "inventory-drift": Case(WORKING, given=WITH_CUDA | {"cuda_version": "12.9"}),
    "driver-end-of-life": Case({"driver": ENDED}, advised={"nvidia_driver_version": "580"}, playbook=UPGRADE),
    "driver-below-minimum": Case(
        WORKING, given={"nvidia_driver_minimum_version": NEW}, advised={"nvidia_driver_version": NEW}, playbook=UPGRADE
    ),
    "runtime-not-registered": Case(_engine("docker"), given=CONTAINERS),
    "cdi-missing": Case(_engine("podman"), f"rm {CDI}", CONTAINERS, converged=True),
    "cdi-stale": Case(_engine("podman"), f"sed -i 's/{OLD}/550.54.14/' {CDI}", CONTAINERS, converged=True),
    "cdi-too-new": Case(_engine("podman"), f"sed -i '/^cdiVersion/s/0.5.0/0.7.0/' {CDI}", CONTAINERS, converged=True),
    "containerd-config-ignored": Case(
        _engine("containerd"),
        f"sed -i '1i disabled_plugins = [\"io.containerd.grpc.v1.cri\"]' {TOML}",
        CONTAINERS,
        converged=True,
    ),
    "containerd-config-unsafe": Case(
        _engine("containerd"), f"sed -i '/BinaryName.*nvidia/a SystemdCgroup = true' {TOML}", CONTAINERS, converged=True
    ),
    "embedded-containerd": Case(
        WORKING | {"files": other_engines.FILES},
        "systemctl enable --now k3s",
        CONTAINERS,
        {"container_engine_allow_restart": True, "nvidia_container_toolkit_default_runtime": True},
    ),
    "container-toolkit-vulnerable": Case(
        _engine("podman"), _toolkit("1.16.1"), CONTAINERS, {"nvidia_container_toolkit_version": "1.20.0"}
    ),
}

TRAINING = "full/test_training_horovod.py::"
# Followed in the scenarios that can bring the finding about.
ELSEWHERE = {
    "upgrade-required": "full/test_upgrade_slurm.py::test_a_job_runs_to_its_end_and_another_admins_drain_stays",
    "upgrade-unfinished": "full/test_upgrade_interrupted.py::test_the_next_run_finishes_or_undoes_each_node",
    "peer-driver": "full/test_real_servers.py::test_a_node_that_lags_its_peers_is_brought_into_line",
    "mpi-peers-partial": TRAINING + "test_site_mends_a_partial_list_of_peers_and_a_broken_horovod",
    "horovod-not-loadable": TRAINING + "test_site_mends_a_partial_list_of_peers_and_a_broken_horovod",
    "build-not-in-bundle": TRAINING + "test_a_node_that_reaches_nothing_gets_the_finished_builds_from_a_bundle",
    "upgrade-stuck": "full/test_real_servers.py::test_a_stuck_node_is_returned_once_its_fault_is_mended",
    "driver-held-back": "full/test_real_servers.py::test_a_release_is_added_with_one_command_and_then_installed",
}
