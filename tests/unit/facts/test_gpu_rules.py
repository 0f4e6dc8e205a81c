"""Faults of GPUs, and drivers and toolkits that do not fit them."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import TIMED_OUT
from unit.fake_node import LIBRARIES

FIRST, SECOND = "0000:3d:00.0", "0000:3e:00.0"
THE_GPU = f"NVRM: The NVIDIA GPU {FIRST} (PCI ID: 10de:ffff)\nNVRM: installed in this system "
INIT_FAILED = f"NVRM: GPU {FIRST}: RmInitAdapter failed! (0x22:0x56:1)"


def xid(code, text="pid=1, name=job", address=FIRST):
    return f"[ 9.1] NVRM: Xid (PCI:{address[:-2]}): {code}, {text}"


def unbound(model, **more):
    return {"model": model, "bound": None, **more}


def silent(model, **more):
    return {"model": model, "listed": False, **more}


def test_blackwell_on_the_proprietary_modules(make):
    node = make(gpus=[silent("B200")], flavor="proprietary")
    node.log(INIT_FAILED)
    assert node.verdict() == ["error open-modules-required"]


def test_a_gpu_newer_than_the_table_is_judged_by_the_log(make):
    node = make(gpus=[silent("B200", device="ffff")], flavor="proprietary")
    node.log(INIT_FAILED)
    assert node.verdict() == ["error gpu-init-failed"]
    node.log(THE_GPU + "requires use of the NVIDIA open kernel modules.")
    assert node.verdict() == ["error open-modules-required"]


def test_volta_on_the_open_modules(make):
    node = make(gpus=[unbound("V100")], flavor="open")
    node.unload_driver()
    assert node.verdict() == ["error proprietary-modules-required"]


def test_a_hopper_that_asks_for_the_proprietary_modules_is_not_believed(make):
    node = make(gpus=[unbound("H100")])
    node.log(THE_GPU + "is not supported by open\nNVRM: nvidia.ko because it does not include the required GPU")
    assert node.verdict() == ["error gpu-init-failed"]


@pytest.mark.parametrize(
    ("model", "driver", "needs"),
    [
        ("V100", "595.58.03", "580 or older"),
        ("K80", "580.196.07", "470 or older"),
        ("B200", "550.163.01", "570 or newer"),
    ],
)
def test_a_branch_that_lacks_the_gpu(make, model, driver, needs):
    node = make(gpus=[unbound(model)], driver=driver, flavor="open")
    node.unload_driver()
    assert node.verdict() == ["error driver-unsupported-gpu"]
    assert needs in node.text()


def test_a_card_older_than_every_driver_is_unsupported_unless_it_only_sits_beside_others(make):
    fermi = unbound("K80", device="06d1")
    assert make(gpus=[fermi], driver=None).verdict() == ["error gpu-unsupported"]
    node = make(gpus=[fermi, "V100"])
    node.log("NVRM:  supported through the NVIDIA 390.xx Legacy drivers. Please")
    assert node.verdict() == ["info gpu-left-out"]


@pytest.mark.parametrize(
    ("model", "cuda", "verdict"),
    [
        ("V100", "13.0.2", ["error cuda-unsupported-gpu"]),
        ("L40S", "11.3.1", ["warning cuda-unsupported-gpu"]),
        ("V100", "12.9.1", []),
        ("T4", "13.0.2", []),
    ],
)
def test_a_toolkit_must_target_the_gpu(make, model, cuda, verdict):
    assert make(gpus=[model] * 2, cuda=cuda).verdict() == verdict


@pytest.mark.parametrize(("minor", "verdict"), [(11, ["warning cuda-unsupported-gpu"]), (10, []), (2, [])])
def test_cudnn_on_volta(make, minor, verdict):
    header = f"#define CUDNN_MAJOR 9\n#define CUDNN_MINOR {minor}\n#define CUDNN_PATCHLEVEL 0\n"
    assert make(files={"/usr/include/cudnn_version.h": header}).verdict() == verdict


def test_the_cuda_installer_failed_on_its_own_driver(make):
    log = {"/var/log/cuda-installer.log": "[ERROR]: Install of driver component failed.\n"}
    assert make(files=log).verdict() == ["warning cuda-bundled-driver"]
    assert make(files=log, cuda="12.9.1").verdict() == []


def test_a_gpu_falls_off_the_bus(make):
    node = make(gpus=[silent("V100"), "V100"])
    node.log(xid(79, "GPU has fallen off the bus.") + "\n" + xid(154, "GPU recovery action changed to 0x2 (Reboot)"))
    node.smi(
        f"Unable to determine the device handle for GPU0: {FIRST.upper()}: GPU is lost.\nNo devices were found", 15
    )
    assert [(item["id"], FIRST in item["message"]) for item in node.findings()][0] == ("gpu-off-bus", True)
    assert node.verdict() == ["error gpu-off-bus"]


@pytest.mark.parametrize("sign", ["config", "probe", "unlisted", "report", "removed"])
def test_each_sign_of_a_lost_gpu_is_enough(make, sign):
    node = make(gpus=[unbound("V100") if sign == "probe" else silent("V100"), "V100"])
    if sign == "config":
        node.write(f"/sys/bus/pci/devices/{FIRST}/config", b"\xff" * 64)
    elif sign == "probe":
        node.log(THE_GPU + "has\nNVRM: fallen off the bus and is not responding to commands.")
    elif sign == "report":
        node.gpus[0].update(listed=True, xml="<fan_speed>GPU is lost</fan_speed>")
    elif sign == "removed":
        del node.gpus[0]
        node.log(xid(79))
    assert node.verdict(gpufleet_expected_gpus=2) == ["error gpu-off-bus"]


def test_a_gpu_hidden_from_this_session_is_not_checked(make):
    node = make(gpus=[silent("V100"), "V100"])
    node.remove("/dev/nvidia0")
    assert node.verdict() == []
    assert f"GPU {FIRST}" in node.facts()["gpu_node"]["unchecked"]


@pytest.mark.parametrize(("expected", "verdict"), [(3, ["error gpu-off-bus"]), (2, []), (1, [])])
def test_fewer_gpus_than_the_inventory_expects(make, expected, verdict):
    assert make(gpus=["V100"] * 2).verdict(gpufleet_expected_gpus=expected) == verdict


def test_an_unassigned_bar(make):
    message = (
        f"NVRM: This PCI I/O region assigned to your NVIDIA device is invalid:\nNVRM: BAR1 is 0M @ 0x0 (PCI:{FIRST})"
    )
    node, mended = make(gpus=[unbound("A100"), "A100"]), make()
    node.log(message)
    mended.log(message)
    assert node.verdict() == ["error pci-bar-unassigned"]
    assert mended.verdict() == []


def test_an_adapter_that_does_not_start(make):
    node, started_later = make(gpus=[silent("V100")]), make()
    assert node.verdict() == ["error gpu-init-failed"]
    started_later.log(INIT_FAILED)
    assert started_later.verdict() == []
    started_later.install_driver("580.178.04")
    assert started_later.verdict() == ["error driver-library-mismatch"]


def test_a_hung_driver(make):
    node = make()
    node.smi("", TIMED_OUT)
    assert node.verdict() == ["error gpu-init-failed"]
    assert [argv[1:] for argv in node.ran if "nvidia-smi" in argv[0]] == [["-q", "-x"]]
    node.log(xid(119, "Timeout after 6s of waiting for RPC response"))
    assert node.verdict() == ["error gpu-init-failed"]
    assert "firmware" in node.findings()[0]["message"]


@pytest.mark.parametrize(
    "output", ["", "<nvidia_smi_log><gpu id=", "<nvidia_smi_log><a></b></nvidia_smi_log>", "\ufffd"]
)
def test_a_garbled_report_is_never_healthy(make, output):
    node = make()
    node.smi(output, 0)
    assert node.verdict() == ["warning nvidia-smi-failed"]
    assert "nvidia-smi" in node.facts()["gpu_node"]["unchecked"]


@pytest.mark.parametrize(("root", "verdict"), [(True, ["error nvidia-smi-failed"]), (False, [])])
def test_missing_permissions_are_a_fault_only_for_root(make, root, verdict):
    node = make(root=root)
    node.smi("Failed to initialize NVML: Insufficient Permissions", 4)
    assert node.verdict() == verdict


@pytest.mark.parametrize(
    ("codes", "verdict"),
    [
        ((8, 11, 13, 31, 39, 43, 45, 63, 68, 92, 93, 94, 121, 137), "info gpu-xid"),
        ((109, 145, 159, 167, 999), "warning gpu-xid"),
        ((46, 48, 54, 62, 64, 74, 95, 110, 136, 140, 151, 155, 156, 158), "error gpu-hardware-fault"),
        ((79,), "error gpu-off-bus"),
        ((119, 120, 143), "error gpu-init-failed"),
    ],
)
def test_each_xid_has_its_class(make, codes, verdict):
    node = make(gpus=["H100"] * 2)
    for code in codes:
        node.kernel_log = xid(code)
        assert node.verdict() == [verdict], code
        assert SECOND not in node.text()


@pytest.mark.parametrize("recovery", [xid(154, "changed from 0x1 (Reset) to 0x0 (None)"), "NVRM: loading NVIDIA UNIX"])
def test_an_xid_before_a_recovery_no_longer_fails_the_node(make, recovery):
    node = make(gpus=["H100"])
    node.log(f"{xid(95)}\n{recovery}")
    assert node.verdict() == ["warning gpu-xid"]
    node.log(xid(95))
    assert node.verdict() == ["error gpu-hardware-fault"]


@pytest.mark.parametrize(
    ("xml", "severity"),
    [
        ("<gpu_recovery_action>Drain and Reset</gpu_recovery_action>", "error"),
        ("<gpu_reset_status><reset_required>Yes</reset_required></gpu_reset_status>", "error"),
        ("<fan_speed>[GPU requires reset]</fan_speed>", "error"),
        ("<remapped_rows><remapped_row_failure>Yes</remapped_row_failure></remapped_rows>", "error"),
        ("<remapped_rows><remapped_row_pending>Yes</remapped_row_pending></remapped_rows>", "warning"),
        ("<ecc_errors><volatile><dram_uncorrectable>2</dram_uncorrectable></volatile></ecc_errors>", "warning"),
        ("<ecc_errors><volatile><dram_correctable>9</dram_correctable></volatile></ecc_errors>", None),
        ("<ecc_errors><aggregate><dram_uncorrectable>2</dram_uncorrectable></aggregate></ecc_errors>", None),
        ("<gpu_recovery_action>None</gpu_recovery_action>", None),
    ],
)
def test_what_the_gpu_says_of_its_health(make, xml, severity):
    assert make(gpus=[{"model": "A100", "xml": xml}]).verdict() == (
        [f"{severity} gpu-hardware-fault"] if severity else []
    )


def test_a_corrupt_inforom_follows_a_whole_report(make):
    node = make()
    report = node.commands["/usr/bin/nvidia-smi"][0]([])
    node.smi(report + f"WARNING: infoROM is corrupted at gpu {FIRST.upper()}\n", 14)
    assert node.verdict() == ["warning gpu-hardware-fault"]


@pytest.mark.parametrize(("width", "verdict"), [(8, ["warning pcie-link-narrow"]), (16, []), (0, []), (63, [])])
def test_a_narrow_link_counts_and_a_slow_one_does_not(make, width, verdict):
    speeds = {
        f"/sys/bus/pci/devices/{FIRST}/{name}_link_speed": gts for name, gts in (("current", "2.5"), ("max", "8"))
    }
    assert make(gpus=[{"model": "V100", "width": width}], files=speeds).verdict() == verdict


@pytest.mark.parametrize(
    ("version", "said"),
    [(None, "not installed"), ("580.196.07", "not running"), ("580.178.04", "is 580.178.04")],
)
def test_nvswitches_need_fabric_manager(make, version, said):
    node = make(gpus=["H100"] * 2, nvswitches=4)
    if version:
        node.command("/usr/bin/nv-fabricmanager", f"Fabric Manager version is : {version}\n")
    assert node.verdict() == ["error fabric-manager"]
    assert said in node.text()


def test_fabric_manager_at_work_or_not_needed(make):
    node = make(gpus=["H100"], nvswitches=4, packages={"nvidia-fabricmanager-580": "580.196.07-1"})
    node.start_process(900, "nv-fabricmanager")
    assert node.verdict() == []
    assert make(gpus=["H100"] * 4, packages={"nvidia-fabricmanager-535": "535.1-1"}).verdict() == []


def test_blackwell_switches_are_not_on_the_pci_bus(make):
    node = make(gpus=["B200"], files={"/sys/class/infiniband/mlx5_4/device/vpd": b"\x82SMDL=SW_MNG\x00"})
    assert node.facts()["gpu_node"]["nvswitch"] == {"present": True, "needs_nvlsm": True}
    assert node.verdict() == ["error fabric-manager"]


def test_the_uvm_device_is_missing(make):
    node = make()
    node.remove("/dev/nvidia-uvm")
    assert node.verdict() == ["warning uvm-missing"]
    node.remove("/usr/bin/nvidia-modprobe")
    assert node.verdict() == ["error uvm-missing"]


@pytest.mark.parametrize(
    ("driver", "cuda", "too_old"),
    [
        ("550.163.01", "13.0.2", True),
        ("440.64.00", "11.3.1", True),
        ("550.163.01", "12.9.1", False),
        ("580.196.07", "14.0.0", True),
    ],
)
def test_a_toolkit_needs_a_driver_of_its_major_version(make, driver, cuda, too_old):
    node = make(gpus=["T4"], driver=driver, cuda=cuda)
    assert ("error driver-too-old-for-cuda" in node.verdict()) == too_old


@pytest.mark.parametrize(("model", "fails"), [("RTX3080", True), ("A100", False)])
def test_forward_compatibility_is_for_data_centre_gpus(make, model, fails):
    node = make(gpus=[model], driver="550.163.01", cuda="13.0.2")
    node.write("/usr/local/cuda-13.0/compat/libcuda.so.1")
    node.environment["LD_LIBRARY_PATH"] = "/usr/local/cuda/compat"
    assert ("error driver-too-old-for-cuda" in node.verdict()) == fails


def test_stubs_on_the_loaders_path(make):
    stub = "/usr/local/cuda-12.9/lib64/stubs/libcuda.so.1"
    node = make(
        cuda="12.9.1", files={stub: "", "/etc/profile.d/a.sh": "# LD_LIBRARY_PATH=/x/stubs\nLIBRARY_PATH=/x/stubs"}
    )
    assert node.verdict() == []
    node.loader_cache.append(stub)
    assert node.verdict() == ["warning stub-library"]
    node.loader_cache.reverse()
    assert node.verdict() == ["error stub-library"]


def test_nvml_is_missing(make):
    node = make()
    node.remove(f"{LIBRARIES}/libnvidia-ml.so.580.196.07")
    node.smi("NVIDIA-SMI couldn't find libnvidia-ml.so library in your system.", 12)
    assert node.verdict() == ["error stub-library"]
