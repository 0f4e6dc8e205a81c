"""The collectors as a whole: what they run, what they survive, and unusual hosts."""

import os
import threading
import time

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.cuda import facts as cuda
from ansible_collections.gpufleet.stack.plugins.module_utils.facts import node as collector
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import kernel_log, smi
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.models import CAPABILITIES, DEVICES, RANGES, model_of
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host, gather
from unit.fake_node import KERNEL, SECURE_BOOT


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a real shell script first on the PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install


def test_a_bare_node_reports_its_models(make):
    node = make(driver=None, gpus=["V100", "B200", {"model": "RTX3080"}, {"model": "T4", "device": "ffff"}])
    node.add_pci("0000:3d:00.1", "10f9", "0403")
    node.write(
        "/usr/share/misc/pci.ids", "#\n1002  Other\n\t2216  Wrong\n10de  NVIDIA\n\t2216  GA102 [GeForce RTX 3080]\n"
    )
    found = [(gpu["name"], gpu["architecture"], gpu["compute_capability"]) for gpu in node.facts()["nvidia_gpus"]]
    assert found == [
        ("Tesla V100 PCIe 32GB", "volta", "7.0"),
        ("B200", "blackwell", "10.0"),
        ("GeForce RTX 3080", "ampere", "8.6"),
        ("NVIDIA device 10de:ffff", None, None),
    ]


def test_the_model_table_is_whole():
    assert {row[-1] for row in (*DEVICES.values(), *RANGES)} <= set(CAPABILITIES)
    assert all(a[0] <= a[1] < b[0] for a, b in zip(RANGES, RANGES[1:], strict=False))
    assert model_of("10DE:1DB6")["last_branch"] == "580"
    assert model_of("10de:2342")["kernel_modules"] == "open"
    assert model_of("10de:2335")["first_branch"] == "550"
    assert model_of("1002:1db6") is model_of(None) is model_of("10de:") is None


def test_nvidia_smi_is_not_run_where_it_would_load_the_module(make):
    node = make()
    node.unload_driver()
    assert node.facts()["nvidia_driver"]["smi"]["status"] == "not-run"
    assert not [argv for argv in node.ran if "nvidia-smi" in argv[0]]


def test_the_three_versions_are_read_apart(make):
    node = make(driver="440.64.00", cuda="9.2.148")
    node.add_module("450.80.02")
    node.add_libraries("470.57.02")
    driver = node.facts()["nvidia_driver"]
    versions = [driver[name + "_version"] for name in ("loaded", "on_disk", "library", "runfile")]
    assert versions == ["440.64.00", "450.80.02", "470.57.02", "440.64.00"]


def test_the_drivers_cuda_version_is_no_toolkit(make):
    facts = make().facts()
    assert (facts["nvidia_driver"]["max_cuda"], facts["cuda"]["toolkits"], facts["cuda"]["default"]) == (
        "13.0",
        [],
        None,
    )


def test_toolkits_are_listed_once_and_only_when_whole(make):
    node = make(cuda="12.9.1", files={"/usr/local/cuda-12.1/doc": ""})
    node.install_cuda("9.2.148")
    node.link("/usr/local/cuda-12", "/usr/local/cuda-12.9")
    node.install_cuda("13.0.2")
    node.write("/usr/local/cuda-13.0" + cuda.UNFINISHED)
    facts = node.facts()["cuda"]
    assert ([toolkit["version"] for toolkit in facts["toolkits"]], facts["default"]) == (["9.2.148", "12.9.1"], None)


def test_the_cudnn_that_loads_counts_before_a_header(make):
    header = "#define CUDNN_MAJOR 7\n#define CUDNN_MINOR 6\n#define CUDNN_PATCHLEVEL 5\n"
    node = make(files={"/opt/x/libcudnn.so.8.2.1": "", "/usr/include/cudnn.h": header})
    node.link("/opt/x/libcudnn.so.8", "/opt/x/libcudnn.so.8.2.1")
    node.loader_cache.append("/opt/x/libcudnn.so.8")
    assert node.facts()["cuda"]["cudnn"] == "8.2.1"


@pytest.mark.parametrize("kernel", ["4.4.0", "6.6.87.2-microsoft-standard-WSL2"])
def test_a_sandbox_has_gpus_but_no_sysfs_module_or_init(make, kernel):
    node = make(gpus=["H100"], driver=None, kernel=kernel, headers=False, gcc=None)
    node.add_libraries("580.178.04", "/usr/local/nvidia/lib64")
    node.loaded = "580.178.04"
    node.smi(node._report([]), 0)
    node.gpus, node.loader_cache = [], []
    for path in ("/sys", "/boot", "/lib/modules", "/run", "/usr/bin/systemctl"):
        node.remove(path)
    if "WSL" not in kernel:
        node.write("/dev/nvidia-uvm")
    facts = node.facts()
    assert [(gpu["pci_id"], gpu["compute_capability"]) for gpu in facts["nvidia_gpus"]] == [("10de:2330", "9.0")]
    assert facts["nvidia_driver"]["loaded_version"] == facts["nvidia_driver"]["library_version"] == "580.178.04"
    assert node.verdict() == []


def test_without_root_the_gaps_are_named(make):
    node = make(root=False)
    node.command("/usr/bin/dmesg", "", 1, "dmesg: read kernel buffer failed: Operation not permitted")
    node.command("/usr/bin/journalctl", "")
    facts = node.facts()
    assert facts["nvidia_driver"]["xids"] is None
    assert {"kernel log", "GPU holders"} <= set(facts["gpu_node"]["unchecked"])
    assert node.verdict() == []


def test_the_journal_stands_in_for_dmesg(make):
    node = make()
    node.remove("/usr/bin/dmesg")
    node.command("/usr/bin/journalctl", "NVRM: Xid (PCI:0000:3d:00): 48, pid=1\n")
    assert node.facts()["nvidia_driver"]["xids"] == [{"code": 48, "pci_address": "0000:3d:00.0"}]


def test_secure_boot_that_cannot_be_read_is_null(make):
    node = make()
    node.remove(SECURE_BOOT)
    assert node.facts()["gpu_node"]["kernel"]["secure_boot"] is None
    node.command("/usr/bin/mokutil", "SecureBoot enabled\n")
    assert node.facts()["gpu_node"]["kernel"]["secure_boot"] is True
    node.remove("/sys/firmware")
    assert node.facts()["gpu_node"]["kernel"]["secure_boot"] is False


def test_dkms_is_asked_only_when_its_tree_has_moved(make):
    node = make()
    assert node.facts()["nvidia_driver"]["dkms"][0]["kernel"] == KERNEL
    assert ["dkms", "status"] not in node.ran
    node.write("/etc/dkms/framework.conf", "dkms_tree=/srv/dkms\n")
    node.command("/usr/sbin/dkms", "zfs/2.1: added\nnvidia/535.1: added\n")
    assert [entry["version"] for entry in node.facts()["nvidia_driver"]["dkms"]] == ["535.1"]


@pytest.mark.parametrize(("process", "member"), [("kubelet", ["kubernetes"]), ("slurmd", ["slurm"]), ("slurmctld", [])])
def test_scheduler_membership(make, process, member):
    node = make()
    node.start_process(7, process)
    assert node.facts()["gpu_node"]["schedulers"] == member


@pytest.mark.parametrize(("part", "severity"), [("training", "warning"), ("packages", "error")])
def test_a_crashed_collector_is_unchecked_and_the_rest_is_read(make, monkeypatch, part, severity):
    monkeypatch.setitem(collector.PARTS, part, lambda host: 1 / 0)
    node = make()
    facts = node.facts()
    assert "ZeroDivisionError" in facts["gpu_node"]["unchecked"][part]
    assert facts["nvidia_driver"]["loaded_version"] == "580.196.07"
    assert node.verdict() == [f"{severity} facts-incomplete"]


def test_a_crashed_driver_collector_does_not_make_the_node_look_bare(make, monkeypatch):
    monkeypatch.setattr(collector.driver, "collect", lambda host: 1 / 0)
    assert make().verdict() == ["error facts-incomplete"]


def test_values_are_read_from_the_real_proc():
    assert Host().value("/proc/sys/kernel/hostname") == os.uname().nodename


def test_a_read_that_never_ends_is_given_up():
    host, release = Host(timeout=0.2), threading.Event()
    try:
        assert gather(host, {"stuck": lambda _host: release.wait(30), "fine": lambda _host: 1}) == {"fine": 1}
    finally:
        release.set()
    assert host.failed_collectors == ["stuck"]


def test_a_real_hang_ends_at_the_time_limit(tmp_path, program):
    program("nvidia-smi", "echo '<nvidia_smi_log>'; exec sleep 60")
    started = time.monotonic()
    assert smi.query(Host(str(tmp_path), timeout=0.3))["state"]["status"] == "hung"
    assert time.monotonic() - started < 30


def test_commands_speak_english_whatever_the_locale(tmp_path, program, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    program("nvidia-smi", '[ "$LC_ALL" = C ] && echo No devices were found || echo Keine; exit 6')
    assert smi.query(Host(str(tmp_path)))["state"]["output"] == "No devices were found"


def test_an_xid_at_the_start_of_a_100_mb_log_is_found(tmp_path, program):
    program("dmesg", "echo 'NVRM: Xid (PCI:0000:01:00): 79, gone'; yes 'eth0: link is up again' | head -c 100000000")
    host = Host(str(tmp_path), timeout=120)
    assert kernel_log.collect(host)["xids"] == [{"code": 79, "pci_address": "0000:01:00.0"}]
    assert host.unchecked == {}


def test_a_flood_of_xids_stays_small_and_hides_no_other():
    facts = kernel_log.parse("NVRM: Xid (PCI:0000:01:00): 48, x\n" + "NVRM: Xid (PCI:0000:01:00): 13, x\n" * 5000)
    assert len(facts["xids"]) == 1 + kernel_log.MAX_REPEATS
    assert [(event["code"], event["count"]) for event in facts["kernel_events"]] == [(48, 1), (13, 5000)]


def test_nvidia_smi_gets_more_time_on_a_node_with_many_gpus(make):
    one, eight = make(), make(gpus=["A100"] * 8)
    one.facts(), eight.facts()
    assert (one.patience["/usr/bin/nvidia-smi"], eight.patience["/usr/bin/nvidia-smi"]) == (1, 4)
