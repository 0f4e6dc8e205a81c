"""Nodes and settings that between them reach every section of a plan."""

import tempfile

from unit.containers.engines import EngineNode
from unit.fake_node import KERNEL, FakeNode, node_of
from unit.planning import planned
from unit.settings.cards import with_settings

OLD, NEW = "580.95.05", "580.178.04"
EVERYTHING = ["driver", "cuda", "containers", "kubernetes", "device_plugin", "horovod", "jupyter", "health"]
FIRST = ("gpu_nodes", "kubernetes_control_plane")
CGROUP_V2 = {"/sys/fs/cgroup/cgroup.controllers": ""}
TRAINING = {
    "gpufleet_environments": [{"name": "new", "tensorflow": "2.9"}, {"name": "old", "tensorflow": "1.15.5+nv23.03"}],
    "horovod_compiler": "/usr/bin/gcc-10",
}
OTHER_KERNEL = {"kernel_headers_release": "6.1.0-30-amd64", "gpufleet_allow_reboot": True}
OURS = '{"format": 1, "components": {"driver": {"runfiles": ["580.178.04"]}, "cuda": {}, "openmpi": {}}}'


def with_docker():
    with tempfile.TemporaryDirectory() as folder:
        node = EngineNode(folder, cuda="12.9.1")
        node.docker()
        node.toolkit()
        return node.node()


def mismatched():
    with tempfile.TemporaryDirectory() as folder:
        node = FakeNode(folder, gpus=["V100", "V100"], driver=OLD, cuda="13.0.1")
        node.install_driver(NEW)
        node.log("NVRM: Xid (PCI:0000:3d:00): 79, GPU has fallen off the bus.")
        return node.node()


def drafts():
    """Each by a name that says what it is."""
    bare, working = node_of(groups=FIRST, files=CGROUP_V2), node_of(driver=OLD)
    rocky = {"os_release": ("rocky", "9.4", ""), "kernel": "5.14.0-427.13.1.el9_4.x86_64", "kernel_gcc": "11.4.1"}
    ubuntu = {"os_release": ("ubuntu", "24.04", "noble")}
    switched = node_of(gpus=["H100"] * 2, driver=OLD, nvswitches=4)
    ours = node_of(driver=NEW, files={"/var/lib/gpufleet/ledger.json": OURS})
    to_packages = {"nvidia_driver_version": NEW, "nvidia_driver_method": "package"}
    return {
        "everything": planned(bare, gpufleet_components=EVERYTHING, **TRAINING),
        "everything absent": planned(working, "verify", gpufleet_components=EVERYTHING, **TRAINING),
        "worker": planned(node_of(files=CGROUP_V2), gpufleet_components=["kubernetes", "device_plugin"]),
        "control plane": planned(node_of(gpus=[], groups=FIRST[1:], files=CGROUP_V2), gpufleet_components=EVERYTHING),
        "other compiler": planned(node_of(kernel_gcc="11.3.0"), gpufleet_components=["driver", "openmpi"]),
        "interface": planned(working, gpufleet_components=["openmpi"], openmpi_interface="eth0", openmpi_cuda="12"),
        "rocky": planned(node_of(gcc=None, headers=False, **rocky), cuda_cudnn_version="auto", cuda_nccl_version="2"),
        "signed": planned(node_of(gpus=["H100"], nvswitches=4, secure_boot=True), nvidia_driver_signing_key="generate"),
        "replaced by site": planned(working, nvidia_driver_version=NEW),
        "to packages": planned(switched, "upgrade", **to_packages),
        "new kernel": planned(working, "upgrade", **OTHER_KERNEL),
        "older g++": planned(node_of(gcc="13.2.0", kernel_gcc="13.2.0", **ubuntu), cuda_version="12.2"),
        "further modules": planned(node_of(packages={f"linux-modules-extra-{KERNEL}": "1"}), **OTHER_KERNEL),
        "kernel first": planned(bare, **OTHER_KERNEL),
        "docker": planned(with_docker(), gpufleet_components=["driver", "cuda", "containers"]),
        "docker, diagnosed": planned(with_docker(), "doctor", gpufleet_components=["containers"], cuda_version="12.4"),
        "broken": planned(mismatched(), "doctor"),
        "in a cluster": planned(node_of(driver=OLD, files={"/var/lib/kubelet/kubeconfig": ""}), "doctor"),
        "rdma": planned(
            node_of(files={"/sys/class/infiniband/mlx5_0/ports/1/state": "4: ACTIVE"}), gpufleet_components=["rdma"]
        ),
        "settings": planned(
            with_settings(),
            "upgrade",
            gpufleet_components=["driver", "gpu_settings"],
            gpu_settings_mig={"7g.80gb": 1},
            nvidia_driver_module_params={"EnableGpuFirmware": 0},
        ),
        "modulefiles": planned(bare, gpufleet_components=EVERYTHING, cuda_modulefiles=True, **TRAINING),
        "self-contained": planned(working, gpufleet_components=["driver", "pytorch", "jax"], cuda_modulefiles=True),
        "refused": planned(node_of(), nvidia_driver_version="595"),
        "cuda refused": planned(working, gpufleet_components=EVERYTHING, cuda_version="13.0", **TRAINING),
        "uninstall": planned(ours, "uninstall", gpufleet_allow_uninstall=True, uninstall_components=["openmpi"]),
    }
