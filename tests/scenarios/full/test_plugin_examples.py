"""The example of each module, filter and lookup runs to its end, on a node that has what it needs.

Those for Slurm, the training builds and Jupyter run in the scenarios of these.
"""

import json
import re

from lab import Kernel, containers, examples, kubernetes, nvidia, packages
from lab.kubernetes import flannel
from lab.upgrading import OLD, loaded

# Half an hour of burn-in shows no more than its check mode does.
ONLY_CHECKED = {"gpu_burn_in"}
DOWNLOADS = "/var/cache/gpufleet/downloads"


def succeed(lab, need, hosts="a", **variables):
    run = lab.playbook(examples.needing(need, hosts), variables)
    assert run.rc == 0, run


def test_those_that_need_only_a_working_node(own_lab):
    lab = own_lab
    containers.publish(lab)
    lab.cuda("10.0.130")
    groups = ["gpu_nodes", "kubernetes_control_plane"]
    lab.node("a", driver=OLD, isolated=True, groups=groups, **containers.node_options("containerd"))
    lab.vars["gpufleet_components"] = ["driver", "cuda", "kubernetes", "device_plugin", "horovod", "jupyter"]
    lab.vars.update(kubernetes_version="1.34", horovod_gpu_operations="none")
    # Preflight wants room for the real files, so the stack is a small one.
    lab.vars.update(cuda_version="10.0", gpufleet_environments=[{"name": "tf1", "tensorflow": "1.15.5"}])
    shown, elsewhere = examples.of_plugins(), " ".join(examples.NEEDS.values()).split()
    plays = shown.pop("fleet_hosts")
    tasks = [{"block": shown[name], "check_mode": name in ONLY_CHECKED} for name in shown if name not in elsewhere]

    run = lab.playbook([*plays, {"hosts": "a", "gather_facts": False, "tasks": tasks}])

    assert run.rc == 0, run
    assert lab.nodes["a"].succeeds(f"ls {DOWNLOADS}/cuda_*.run")


def test_the_installers_and_a_second_kernel(own_lab):
    lab, version, kernel = own_lab, "550.163.01", Kernel("6.1.0-30-amd64")
    node = lab.node("a", gpus=["T4"])
    files = {
        f"NVIDIA-Linux-x86_64-{version}.run": nvidia.driver(version),
        "cuda_12.9.1_575.57.08_linux.run": nvidia.cuda("12.9.1"),
        "cudnn-linux-x86_64-9.10.2.21_cuda12-archive.tar.xz": nvidia.cudnn("9.10.2.21", "12"),
    }
    for name, file in files.items():
        node.write(f"{DOWNLOADS}/{name}", file)

    succeed(lab, "no driver")
    assert loaded(node) == version and node.output("modinfo -F license nvidia") == "Dual MIT/GPL"
    assert node.succeeds("test -x /usr/local/cuda-12.9/bin/nvcc && ls /opt/gpufleet/cudnn-*/lib/libcudnn*")

    node.offer(kernel.image(), kernel.headers())
    node.run(f"apt-get update; apt-get install --yes linux-image-{kernel.release} linux-headers-{kernel.release}")
    succeed(lab, "a second kernel")
    node.reboot()
    assert (node.output("uname -r"), node.output("modinfo -F version nvidia")) == (kernel.release, version)


def test_signing_asks_for_the_enrolment_and_then_succeeds(own_lab):
    node = own_lab.node("a", driver=OLD, secure_boot=True)
    own_lab.vars["nvidia_driver_signing_key"] = "generate"
    run = own_lab.playbook(examples.needing("an enrolled key", "a"))
    assert run.rc != 0 and "secure-boot-untrusted" in run.output, run
    node.run("mokutil --import /var/lib/gpufleet/signing/mok.der && labgpu enrol")
    succeed(own_lab, "an enrolled key")
    assert node.succeeds("grep -r /var/lib/gpufleet/signing/mok.key /etc/dkms")


def test_containers_and_a_refusal(own_lab):
    lab = own_lab
    containers.publish(lab)
    node = lab.node("a", driver=OLD, **containers.node_options("docker"))
    assert lab.playbook(examples.of_role("nvidia_container_toolkit")).rc == 0
    # The lab cannot sign with NVIDIA's key.
    shown = re.sub(
        "[0-9A-F]{40}", packages.SigningKey("toolkit").fingerprint, json.dumps(examples.needing("docker", "a"))
    )
    run = lab.playbook(json.loads(shown))
    assert run.rc == 0, run
    assert "nvidia-container-toolkit-base" in node.output("apt-mark showhold").split()

    run = lab.playbook(examples.needing("to fail", "a"))
    assert run.rc != 0 and "[reboot-required] The old driver cannot be unloaded." in run.output, run


def test_saved_facts(own_lab):
    lab = own_lab
    containers.publish(lab)
    lab.node("a", driver=OLD, **containers.node_options("docker"))
    lab.node("builder", groups=["builders"], files={"/etc/apt/sources.list": ""})
    assert lab.playbook("playbooks/doctor.yml").fleet
    succeed(lab, "saved facts", "localhost", cuda_version="12.4")
    assert "install CUDA 12.4" in (lab.report_dir / "plan/fleet.json").read_text()
    made = {"gpufleet_bundle": str(lab.folder / "bundle"), "bundle_builders": {"debian-12-x86_64": "builder"}}
    succeed(lab, "a folder for a bundle", "localhost", **made)
    assert list((lab.folder / "bundle").rglob("nvidia-container-toolkit*.deb"))


def test_kubernetes(own_lab):
    lab = own_lab
    cluster, node = kubernetes.ready(lab, {"a": {}}), lab.nodes["a"]
    node.write(f"{DOWNLOADS}/kube-flannel-0.28.9.yml", flannel.stand_in_manifest())
    succeed(lab, "a cluster")
    assert cluster.get("node", "a")["spec"]["unschedulable"] and cluster.get("daemonsets", "--namespace=kube-flannel")

    node.run("kubeadm reset --force")
    succeed(lab, "no cluster yet")
    assert kubernetes.Cluster(node).kubectl("get", "nodes", "--output=name").split() == ["node/a"]
