"""One run of site.yml on nodes that each need something other than the usual, and what holds afterwards."""

import pytest
from lab import Kernel, images, nvidia

COMPONENTS = {"gpufleet_components": ["driver", "cuda"]}
LEGACY = {"nvidia_driver_version": "440.64.00", "cuda_version": 10.2, "cuda_extra_versions": ["9.2"]}
NODES = {
    "noexec": {
        "noexec_tmp": True,
        "headers": "available",
        "vars": {"nvidia_driver_version": 580, "cuda_version": 11.3},
    },
    "blackwell": {"gpus": ["B200"], "vars": {"cuda_cudnn_version": "auto", "cuda_nccl_version": "auto"}},
    "legacy": {"kernel": "4.19.12", "vars": LEGACY | {"cuda_cudnn_version": "auto"}},
    "other-gcc": {"kernel": Kernel("4.19.12", compiler="11.3.0"), "vars": LEGACY | {"cuda_extra_versions": []}},
}


@pytest.fixture(scope="module")
def run(lab):
    lab.driver("440.64.00")
    for version in ("9.2.148", "10.2.89", "11.3.1"):
        lab.cuda(version)
    lab.publish("cudnn", "7.6.5.32+cuda10.2", nvidia.cudnn("7.6.5.32", "10.2"))
    lab.publish("cudnn", "9.25.0.15+cuda13", nvidia.cudnn("9.25.0.15", "13"))
    lab.publish("nccl", "2.32.7+cuda13", nvidia.nccl_wheel("2.32.7", "13"))
    lab.server.fault("flaky", node=lab.fleet(NODES)["noexec"])
    return lab.playbook("site.yml", COMPONENTS)


def default_toolkit(node):
    return node.output("sh -lc 'nvcc --version'").split("release ")[1].split(",")[0]


@pytest.mark.parametrize("name", NODES)
def test_the_planned_driver_runs_and_computes(lab, run, name):
    assert run.findings(name, "error") == {}, run
    version = run.node(name)["plan"]["driver"]["version"]
    assert lab.nodes[name].output("nvidia-smi --query-gpu=driver_version --format=csv,noheader") == version
    assert lab.nodes[name].output("dkms status").startswith(f"nvidia/{version}, ")
    assert {proof["status"] for proof in run.node(name)["proofs"]} == {"passed"}


def test_unquoted_versions_work_with_a_noexec_tmp_and_a_flaky_mirror(lab, run):
    assert run.node("noexec")["plan"]["driver"]["version"] == "580.196.11"
    assert default_toolkit(lab.nodes["noexec"]) == "11.3"


def test_blackwell_gets_open_modules_with_cudnn_and_nccl(lab, run):
    node = lab.nodes["blackwell"]
    assert "Open Kernel Module" in node.read("/proc/driver/nvidia/version")
    assert {"libcudnn.so.9", "libnccl.so.2", "libcudart.so.13"} <= set(node.output("ldconfig -p").split())


def test_toolkits_sit_side_by_side_and_the_chosen_one_is_the_default(lab, run):
    node = lab.nodes["legacy"]
    assert "release 9.2" in node.output("/usr/local/cuda-9.2/bin/nvcc --version")
    assert default_toolkit(node) == "10.2"
    assert node.output("readlink -f /usr/local/cuda") == "/usr/local/cuda-10.2"
    assert "libcudnn.so.7" in node.output("ldconfig -p")
    assert "stubs" not in node.output("ldconfig -p")


def test_the_kernels_compiler_builds_the_module_now_and_for_the_next_kernel(lab, run):
    node = lab.nodes["other-gcc"]
    assert node.output("gcc -dumpfullversion") == images.compiler()
    assert "gcc version 11." in node.read("/proc/driver/nvidia/version")
    update = Kernel("4.19.13", compiler="11.3.0")
    node.install(update.headers(), update.image())
    assert node.output("modinfo -k 4.19.13 -F lab_compiler nvidia").startswith("11.")


def test_a_reboot_brings_back_the_driver_its_device_nodes_and_its_daemon(lab, run):
    node = lab.nodes["other-gcc"]
    node.reboot()
    assert node.output("uname -r") == node.output("ls /lib/modules | tail -1")
    node.run("test -c /dev/nvidia0 && test -c /dev/nvidia-uvm && systemctl is-active nvidia-persistenced")


def test_a_second_run_needs_no_downloads_and_only_moves_the_default_where_asked(lab, run):
    lab.server.stop()
    lab.nodes["legacy"].vars.update(cuda_version="9.2", cuda_extra_versions=["10.2"], cuda_cudnn_version=None)
    module = lab.nodes["legacy"].output("stat -c %Y $(modinfo -n nvidia)")
    second = lab.playbook("site.yml", COMPONENTS)
    assert second.rc == 0, second
    assert [name for name in NODES if second.recap[name]["changed"]] == ["legacy"], second
    assert default_toolkit(lab.nodes["legacy"]) == "9.2"
    assert lab.nodes["legacy"].output("stat -c %Y $(modinfo -n nvidia)") == module
