"""The right reading of each public sample in GPUFLEET_SAMPLES, by the parsers and then by the rules."""

import re
from collections import Counter

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.cuda import facts as cuda
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import gpus, kernel_log, smi
from ansible_collections.gpufleet.stack.plugins.module_utils.system import dkms, installer_log, kernel, modules
from unit.fake_node import KERNEL, LIBRARIES

# driver, max_cuda, address, id, architecture, MiB, MIG devices, processes
REPORTS = {
    "gtx-1070-ti": (None, None, "0000:01:00.0", None, None, 4096, 0, 0),
    "gtx-1660-ti": ("418.43", "10.1", "0000:43:00.0", "10de:2184", None, 5912, 0, 0),
    "tesla-t4": ("515.105.01", "11.7", "0000:00:1e.0", "10de:1eb8", "turing", 15360, 0, 2),
    "quadro-p2000-v12": ("525.125.06", "12.0", "0000:17:00.0", "10de:1c30", "pascal", 5120, 0, 0),
    "a100-sxm4-v12": ("535.54.03", "12.2", "0000:01:00.0", "10de:20b2", "ampere", 81920, 4, 0),
    "rtx-3060-v12": ("570.124.04", "12.8", "0000:2d:00.0", "10de:2487", "ampere", 12288, 0, 0),
    "rtx-3080-v13": ("595.58.03", "13.2", "0000:0c:00.0", "10de:2216", "ampere", 10240, 0, 0),
    "rtx-4000-sff-ada-v13": ("595.84", "13.2", "0000:06:00.0", "10de:27b0", "ada", 20475, 0, 4),
}
# address, verdict
SMI_ERRORS = {
    "mismatch-one-line": ("0000:01:00.0", "driver-library-mismatch"),
    "mismatch-with-version": ("0000:01:00.0", "driver-library-mismatch"),
    "cannot-communicate": ("0000:01:00.0", "nvidia-smi-failed"),
    "no-devices": ("0000:01:00.0", "gpu-init-failed"),
    "gpu-lost": ("0000:0c:00.0", "gpu-off-bus"),
    "gpu-lost-with-index": ("0000:01:00.0", "gpu-off-bus"),
    "unknown-error-no-space": ("0000:07:00.0", "gpu-off-bus"),
}
LOADED = {
    "proprietary-580": ("580.173.02", "proprietary"),
    "proprietary-418-el7": ("418.67", "proprietary"),
    "open-580": ("580.82.07", "open"),
    "tegra-35": ("35.3.1", "open"),
}
# name, address, minor, whether it has a UUID
INFORMATION = {
    "rtx-pro-6000-595": ("NVIDIA RTX PRO 6000 Blackwell Server Edition", "0000:27:00.0", 0, True),
    "h100-535": ("NVIDIA H100 80GB HBM3", "0000:62:00.0", 5, True),
    "uuid-unknown": ("GeForce GTX 1080", "0000:02:03.0", 0, False),
}
# release, compiler, its version, the node's gcc, whether they clash
BANNERS = {
    "centos7": ("3.10.0-1062.el7.x86_64", "gcc", "4.8.5", "4.8.5", False),
    "elrepo-4.4": ("4.4.223-1.el7.elrepo.x86_64", "gcc", "4.8.5", "4.8.5", False),
    "elrepo-5.4": ("5.4.186-1.el7.elrepo.x86_64", "gcc", "9.3.1", "4.8.5", True),
    "ubuntu2204-hwe": ("6.8.0-57-generic", "gcc", "12.3.0", "11.4.0", True),
    "amazon-linux2-5.10": ("5.10.162-141.675.amzn2.x86_64", "gcc", "10.3.1", "7.3.1", True),
    "rhel8": ("4.18.0-513.9.1.el8_9.x86_64", "gcc", "8.5.0", "8.5.0", False),
    "el9-almalinux": ("5.14.0-427.35.1.el9_4.x86_64", "gcc", "11.4.1", "11.4.1", False),
    "debian12": ("6.1.0-26-amd64", "gcc", "12.2.0", "12.2.0", False),
    "clang-cachyos": ("7.0.3-1-cachyos", "clang", "22.1.3", "15.2.1", True),
    "wsl2": ("6.6.87.2-microsoft-standard-WSL2", "gcc", "11.2.0", "11.2.0", False),
}
DKMS = {
    "comma-format": ["nvidia 396.45 installed"] * 3,
    "slash-format": ["nvidia 580.178.04 installed"] * 2,
    "other-module-name": ["nvidia-srv 535.309.01 installed"],
    "warning-diff": ["nvidia 535.154.05 installed"],
    "added": ["nvidia 465.19.01 added"],
    "missing-conf": ["nvidia 390.48 broken"],
    "broken": [f"openrazer-driver 3.{rest}" for rest in ("4.0 broken", "5.1 broken", "6.1 broken", "7.0 installed")],
    "weak-modules": ["vboxguest 4.3.20 installed", "vboxguest 4.3.20 installed-weak"],
    "deprecation-noise": ["onload 8.0.2.51 installed"],
}
# the count of each code on each bus, verdict
XIDS = {
    "119-dmesg-T": ({(119, "9b"): 5}, ["error gpu-init-failed"]),
    "79-syslog": ({(79, "01"): 1}, ["error gpu-off-bus"]),
    "79-then-154": ({(79, "01"): 1, (154, "01"): 1}, ["error gpu-off-bus"]),
    "8-old-format": ({(8, "01"): 1}, ["info gpu-xid"]),
    "43-31-application": ({(43, "3d"): 4, (31, "db"): 3}, ["info gpu-xid"] * 2),
    "45-caused-by-previous": ({(45, bus): 1 for bus in ("dc", "ed", "ba", "97")}, ["warning gpu-xid"] * 4),
    "94-mig": ({(94, "01"): 1}, ["info gpu-xid"]),
}
# the faulty GPUs as bus, device and holder; driver; flavour; the one kind of error or warning
LOGS = {
    "off-bus-at-probe": ([("b3", "26b5", None)], "570.158.01", "open", "gpu-off-bus"),
    "rminit-gsp": ([("98", "2236", "nvidia")], "550.144.03", "open", "gpu-init-failed"),
    "rminit-0x22-not-blackwell": ([("01", "1f0b", "nvidia")], "580.105.08", "proprietary", "gpu-init-failed"),
    "probe-not-called": ([("01", "1eb8", "vfio-pci")], "580.105.08", "open", "other-driver-bound"),
    "bound-to-vfio": ([("01", "1eb8", "vfio-pci")], "580.105.08", "open", "other-driver-bound"),
    "bar-unassigned": ([("14", "2236", None), ("1c", "2236", None)], "510.108.03", "proprietary", "pci-bar-unassigned"),
    "open-modules-required": ([("02", "2c58", "nvidia")], "580.105.08", "proprietary", "open-modules-required"),
    "proprietary-modules-required": ([("02", "1b82", None)], "560.35.03", "open", "proprietary-modules-required"),
    "legacy-gpu": ([("01", "1c81", None)], "595.71.05", "proprietary", "driver-unsupported-gpu"),
}
MISMATCHES = {"api-mismatch": ("535.161.07", "535.171.04"), "api-mismatch-named-client": ("595.80", "595.84")}
INSTALLER = {
    "nouveau": "nouveau-bound",
    "cc-version": "compiler-mismatch",
    "signature": "secure-boot-untrusted",
    "kernel-source-missing": "kernel-headers-missing",
    "tmp-noexec": "tmp-unusable",
}
TOOLKITS = {
    "nvcc/11.3.txt": (cuda.parse_nvcc, "11.3"),
    "nvcc/13.0.txt": (cuda.parse_nvcc, "13.0"),
    "cuda_version/version-10.2.txt": (cuda.parse_version_file, "10.2.89"),
    "cuda_version/version-11.8.json": (cuda.parse_version_file, "11.8.0"),
    "cuda_version/version-json-date-head.txt": (cuda.parse_version_file, "11.8"),
    "cudnn/9.10.txt": (lambda text: cuda.parse_header("cudnn", text), "9.10.1"),
    "cudnn/5.1.txt": (lambda text: cuda.parse_header("cudnn", text), "5.1.10"),
}
BUSES = {"a100-nvswitch": (["10de:20b2"] * 8, True), "gpu-with-audio-usb": (["10de:1f08"], False)}


@pytest.fixture
def read(samples):
    return lambda path: (samples / path).read_text(encoding="utf-8")


def faults(node):
    """Many samples come from branches that have ended since."""
    return [line for line in node.verdict() if "end-of-life" not in line]


@pytest.mark.parametrize("name", REPORTS)
def test_smi_reports(read, make, name):
    text = read(f"nvidia_smi_xml/{name}.xml")
    report = smi.parse_report(text)
    (gpu,) = report["gpus"]
    fields = [gpu[key] for key in ("pci_address", "pci_id", "architecture", "memory_mib")]
    counts = [len(gpu[key]) for key in ("mig_devices", "processes")]
    assert (report["driver_version"], report["max_cuda"], *fields, *counts) == REPORTS[name]
    assert all(
        (item["memory_mib"], item["uuid"], item["profile"]) == (19968, None, None) for item in gpu["mig_devices"]
    )

    card = {"model": "T4", "address": gpu["pci_address"], "device": (gpu["pci_id"] or "10de:1b82")[5:]}
    node = make(gpus=[card], driver=report["driver_version"] or "580.196.07")
    node.smi(text, 0)
    assert node.facts()["nvidia_gpus"][0]["name"] != "Graphics Device"
    narrow = {"tesla-t4": ["info pcie-link-narrow"], "quadro-p2000-v12": ["warning pcie-link-narrow"]}
    assert faults(node) == narrow.get(name, []) + ["warning gpu-signal-unknown"] * bool(gpu["mig_devices"])


@pytest.mark.parametrize("name", SMI_ERRORS)
def test_smi_errors(read, make, name):
    address, kind = SMI_ERRORS[name]
    node = make(gpus=[{"model": "P100", "address": address}])
    node.smi(read(f"nvidia_smi_errors/{name}.txt"), 255)
    assert node.verdict() == [f"error {kind}"]
    assert node.facts()["nvidia_driver"]["library_version"] == "580.196.07"


def test_two_versions_that_look_alike_in_the_message(read, make):
    node = make(driver="570.124.06")
    node.add_libraries("570.124.04")
    node.smi(read("nvidia_smi_errors/mismatch-with-version.txt"), 18)
    assert faults(node) == ["error driver-installs-mixed"]


@pytest.mark.parametrize("name", LOADED)
def test_loaded_versions(read, name):
    assert tuple(modules.parse_proc_version(read(f"proc_nvidia_version/{name}.txt")).values()) == LOADED[name]


@pytest.mark.parametrize("name", INFORMATION)
def test_gpu_information(read, name):
    found = gpus.parse_information(read(f"proc_nvidia_gpu_information/{name}.txt"))
    assert (found["name"], found["pci_address"], found["minor"], bool(found["uuid"])) == INFORMATION[name]
    assert not found["excluded"]


@pytest.mark.parametrize("name", BANNERS)
def test_kernel_banners(read, make, name):
    release, family, version, gcc, clash = BANNERS[name]
    text = read(f"proc_version/{name}.txt")
    assert tuple(kernel.parse_banner(text).values()) == (release, family, version)
    node = make(kernel=release, gcc=gcc, files={"/proc/version": text})
    assert node.verdict() == ["warning compiler-mismatch"] * clash
    assert node.facts()["gpu_node"]["kernel"]["wsl"] == (name == "wsl2")


@pytest.mark.parametrize("name", DKMS)
def test_dkms_status(read, name):
    entries = dkms.parse_status(read(f"dkms_status/{name}.txt"))
    assert ["{module} {version} {state}".format(**entry) for entry in entries] == DKMS[name]
    assert all(bool(dkms.DRIVER_NAME.match(entry["module"])) == ("nvidia" in DKMS[name][0]) for entry in entries)


@pytest.mark.parametrize(("name", "kind"), [("added", "module-missing-for-kernel"), ("missing-conf", "dkms-stale")])
def test_dkms_status_of_a_node_without_the_module(read, make, name, kind):
    node = make(files={"/etc/dkms/framework.conf": "dkms_tree=/srv/dkms\n"})
    node.command("/usr/sbin/dkms", read(f"dkms_status/{name}.txt"))
    node.unload_driver()
    node.remove(f"/lib/modules/{KERNEL}/updates")
    assert node.verdict() == [f"error {kind}"]


def test_a_module_that_overwrote_the_one_of_dkms(read, make):
    node = make(driver="550.78", kernel="6.8.0-31-generic", files={"/etc/dkms/framework.conf": "dkms_tree=/srv/dkms\n"})
    node.command("/usr/sbin/dkms", read("dkms_status/warning-diff.txt"))
    assert faults(node) == ["warning driver-installs-mixed"]


@pytest.mark.parametrize("name", XIDS)
def test_xids(read, make, name):
    counts, verdict = XIDS[name]
    text = read(f"kernel_xid/{name}.txt")
    found = Counter((xid["code"], xid["pci_address"]) for xid in kernel_log.parse(text)["xids"])
    assert found == {(code, f"0000:{bus}:00.0"): count for (code, bus), count in counts.items()}
    node = make(gpus=[{"model": "H100", "address": address} for address in {address for _code, address in found}])
    node.log(text)
    assert node.verdict() == verdict


@pytest.mark.parametrize("name", LOGS)
def test_kernel_logs(read, make, name):
    faulty, driver, flavor, kind = LOGS[name]
    cards = [{"model": "T4", "address": f"0000:{bus}:00.0", "device": id_, "bound": held} for bus, id_, held in faulty]
    node = make(gpus=[*cards, {"model": "T4", "address": "0000:1b:00.0"}], driver=driver, flavor=flavor)
    node.log(read(f"kernel_log/{name}.txt"))
    found = [item for item in node.findings() if item["id"] != "driver-end-of-life"]
    assert [item["id"] for item in found] == [kind] * len(cards)
    assert all(card["address"] in item["message"] and item["evidence"] for card, item in zip(cards, found, strict=True))


@pytest.mark.parametrize("name", MISMATCHES)
def test_a_mismatch_from_the_log_alone(read, make, name):
    module, library = MISMATCHES[name]
    node = make(gpus=["T4"], driver=module)
    node.log(read(f"kernel_log/{name}.txt"))
    node.remove("/usr/bin/nvidia-smi")
    node.remove(LIBRARIES)
    assert faults(node) == ["error driver-installs-mixed"]
    node.add_module(library)
    assert faults(node) == ["error driver-library-mismatch"]
    assert f"The loaded module is {module} but the libraries are {library}." in node.text()


@pytest.mark.parametrize("name", INSTALLER)
def test_installer_logs(read, name):
    found = installer_log.explain(read(f"nvidia_installer_log/{name}.txt"))
    assert found["id"] == INSTALLER[name]
    assert name != "cc-version" or all(version in str(found["evidence"]) for version in ("5.1.1", "5.3.1"))


@pytest.mark.parametrize("path", TOOLKITS)
def test_toolkit_versions(read, path):
    parse, version = TOOLKITS[path]
    assert parse(read(path)) == version


@pytest.mark.parametrize("name", BUSES)
def test_only_display_controllers_are_gpus(read, make, name):
    node = make(gpus=[], driver=None)
    for address, kind, device in re.findall(
        r"^(\S+) .*?\[(\w{4})\]: .*\[10de:(\w{4})\]", read(f"lspci/{name}.txt"), re.M
    ):
        node.add_pci(address if address.count(":") == 2 else "0000:" + address, device, kind)
    facts = node.facts()
    assert ([gpu["pci_id"] for gpu in facts["nvidia_gpus"]], facts["gpu_node"]["nvswitch"]["present"]) == BUSES[name]
