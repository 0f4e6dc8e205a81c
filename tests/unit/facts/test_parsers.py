"""The traps in each tool's output, on inputs written for these tests, and properties that hold for any input."""

from xml.sax.saxutils import escape

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.cuda import facts as cuda
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import gpus, kernel_log, smi
from ansible_collections.gpufleet.stack.plugins.module_utils.system import (
    compilers,
    dkms,
    installer_log,
    kernel,
    machine,
    modules,
    packages,
    pci,
)
from hypothesis import given
from hypothesis import strategies as st

versions = st.builds(
    "{}.{:02}{}".format, st.integers(300, 999), st.integers(0, 300), st.sampled_from(["", ".00", ".07"])
)
addresses = st.builds("{:04x}:{:02x}:{:02x}.0".format, st.integers(0, 0xFFFF), st.integers(0, 255), st.integers(0, 31))

REPORT = """<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v13.dtd">
<nvidia_smi_log><kmd_version>620.70.06</kmd_version><cuda_umd_version>13.5</cuda_umd_version>
<attached_gpus>8</attached_gpus>
<gpu id="0000000A:1F:00.0"><product_architecture>Ada Lovelace</product_architecture>
<uuid>GPU-ab</uuid><vbios_version>N/A</vbios_version>
<mig_mode><current_mig>Enabled</current_mig></mig_mode>
<mig_devices><mig_device><index>0</index><gpu_instance_id>5</gpu_instance_id>
<fb_memory_usage><total>100 MiB</total></fb_memory_usage></mig_device></mig_devices>
<pci><pci_device_id>26B910DE</pci_device_id></pci>
<bar1_memory_usage><total>9 MiB</total></bar1_memory_usage><fb_memory_usage><total>700 MiB</total></fb_memory_usage>
<persistence_mode>Requested functionality has been deprecated</persistence_mode>
<processes><process_info><pid>7</pid><type>C</type><process_name>job</process_name></process_info></processes>
</gpu></nvidia_smi_log>
"""


def test_the_smi_report():
    report = smi.parse_report("A warning comes first\n" + REPORT)
    (gpu,) = report["gpus"]
    assert (report["driver_version"], report["max_cuda"]) == ("620.70.06", "13.5")
    assert (gpu["pci_address"], gpu["pci_id"], gpu["architecture"]) == ("000a:1f:00.0", "10de:26b9", "ada")
    assert (gpu["memory_mib"], gpu["mig_devices"][0]["memory_mib"]) == (700, 100)
    assert gpu["name"] is gpu["vbios"] is gpu["persistence"] is None


def test_mig_devices_are_named_under_their_own_gpu():
    report = smi.parse_report(REPORT)
    listing = "GPU {}: X (UUID: GPU-{})\n  MIG {}     Device  0: (UUID: MIG-{})\n"
    smi.name_mig_devices(
        report["gpus"], listing.format(0, "ab", "1g.5gb", "1") + listing.format(1, "cd", "7g.40gb", "2")
    )
    (device,) = report["gpus"][0]["mig_devices"]
    assert (device["profile"], device["uuid"], device["gpu_instance"]) == ("1g.5gb", "MIG-1", 5)


@given(st.integers(0, len(REPORT) - 2))
def test_a_cut_report_is_no_report(length):
    assert smi.parse_report(REPORT[:length]) is None


@given(st.text("a &<>;/\"'\x01\t\r\ufffeé"), st.booleans())
def test_no_process_name_breaks_the_report(name, escaped):
    report = smi.parse_report(REPORT.replace(">job<", f">{escape(name) if escaped else name}<"))
    assert report["gpus"][0]["processes"][0]["pid"] == 7


@given(addresses, st.sampled_from(["GPU {}", "GPU{}", "GPU3: {}", "GPU 0000{}"]))
def test_a_lost_gpu_is_found_in_each_spelling(address, form):
    line = f"Unable to determine the device handle for {form.format(address.upper())}: Unknown Error"
    assert smi.lost_gpus(line) == [address]
    assert pci.normal_address(address[:-2]) == address


@given(versions, st.booleans())
def test_a_loaded_version_keeps_its_zeros(version, is_open):
    kind = "Open Kernel Module for aarch64" if is_open else "x86_64 Kernel Module"
    found = modules.parse_proc_version(f"NVRM version: NVIDIA UNIX {kind}  {version}  Mon\nGCC version:  gcc 9.3.0\n")
    assert found == {"version": version, "flavor": "open" if is_open else "proprietary"}


def test_a_gpu_that_has_not_started_has_no_uuid():
    found = gpus.parse_information("Model: \t X: Y\nGPU UUID: \t GPU-????????-????\nBus Location: \t 0000:AF:00.0\n")
    assert (found["name"], found["uuid"], found["pci_address"], found["excluded"]) == (
        "X: Y",
        None,
        "0000:af:00.0",
        False,
    )


@pytest.mark.parametrize(
    ("built_by", "family", "version"),
    [
        ("(gcc version 7.3.1 20180303 (Vendor 7.3.1-5) (GCC) )", "gcc", "7.3.1"),
        ("(aarch64-linux-gnu-gcc-13 (Ubuntu 13.2.0-4ubuntu3~9.9) 13.2.0, GNU ld (GNU Binutils) 2.42)", "gcc", "13.2.0"),
        ("(gcc14-gcc (GCC) 14.2.1 20250110 (Vendor 14.2.1-7), GNU ld version 2.41-50)", "gcc", "14.2.1"),
        ("(gcc (Vendor (patched) 1.0) 10.2.0, GNU ld version 2.30)", "gcc", "10.2.0"),
        ("(Debian clang version 17.0.6 (3), LLD 17.0.9)", "clang", "17.0.6"),
        ("", None, None),
    ],
)
def test_the_kernels_compiler_is_not_its_linker(built_by, family, version):
    banner = kernel.parse_banner(f"Linux version 5.1.0-2-x (gcc@host-4.4) {built_by} #1 SMP Debian 5.1.9-1")
    assert banner == {"release": "5.1.0-2-x", "compiler": family, "compiler_version": version}


def test_kernels_sort_by_number():
    ordered = [
        "5.14.0-70.el9.x86_64",
        "5.14.0-427.el9.x86_64",
        "5.14.0-427.5.1.el9_4.x86_64",
        "6.8.0-90-g",
        "6.8.0-138-g",
    ]
    assert sorted(set(ordered), key=kernel.release_key) == ordered


@pytest.mark.parametrize(
    ("output", "entries"),
    [
        ("nvidia, 1.02, 4.1-2.x86_64, x86_64: installed", [("nvidia", "1.02", "4.1-2.x86_64", "installed")]),
        ("nvidia-srv/1.02, 6.8-1, aarch64: built", [("nvidia-srv", "1.02", "6.8-1", "built")]),
        ("nvidia/1.02: added", [("nvidia", "1.02", None, "added")]),
        ("a/1: broken\nError! a/1: Missing the source.", [("a", "1", None, "broken")]),
        ("a, 1, 3.2, x86_64: installed-weak from 3.1", [("a", "1", "3.2", "installed-weak")]),
        ("Deprecated feature: X\na/1, 5, x86_64: installedDeprecated feature: X", [("a", "1", "5", "installed")]),
        ("File: /var/lib/dkms/nvidia/3.4/source/dkms.conf does not exist.", [("nvidia", "3.4", None, "broken")]),
    ],
)
def test_dkms_status(output, entries):
    assert [tuple(entry.values()) for entry in dkms.parse_status(output)] == entries


@given(
    addresses,
    st.integers(1, 200),
    st.sampled_from(["", "[ 1.5] ", "[Mon Jan  1 00:00:00 2024] ", "Jan  1 00:00:00 h kernel: "]),
    st.sampled_from(["PCI:{}", "{}", "PCI:{} GPU-I:03"]),
)
def test_an_xid_is_one_event_in_any_log_format(address, code, prefix, form):
    line = f"{prefix}NVRM: Xid ({form.format(address[:-2])}): {code}, pid='<unknown>', caused by previous Xid 149\r\n"
    assert kernel_log.parse(line)["xids"] == [{"code": code, "pci_address": address}]


@given(st.data(), versions, versions)
def test_a_message_may_wrap_at_any_word(data, library, module):
    words = f"API mismatch: the client has the version {library}, but this kernel module has the version {module}."
    gaps = st.sampled_from([" ", "\n   NVRM: ", "\n[ 3.2] NVRM:  ", "#012NVRM: "])
    (event,) = kernel_log.parse("NVRM: " + "".join(word + data.draw(gaps) for word in words.split()))["kernel_events"]
    assert (event["library"], event["module"]) == (library, module)


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ('{"nvidia_driver": {"version": "575.57.08"}, "cuda": {"name": "x", "version": "12.9.1"}}', "12.9.1"),
        ('{"cuda" : {"version" : "11.7.20220729"},', "11.7"),
        ("CUDA Version 10.1.243\r\n", "10.1.243"),
        ("CUDA Version 11.0.228", "11.0"),
        ('{"cuda_nvcc": {"version": "12.9.86"}}', None),
    ],
)
def test_a_build_or_a_date_is_not_an_update(text, version):
    assert cuda.parse_version_file(text) == version


def test_nvcc_and_headers():
    assert cuda.parse_nvcc("Cuda compilation tools, release 12.10, V12.10.41") == "12.10"
    assert cuda.parse_nvcc("Cuda compilation tools, release 9.2, V9.2.148") == "9.2.148"
    assert cuda.parse_header("nccl", "#define NCCL_MAJOR   2\n#define NCCL_MINOR 27\n#define NCCL_PATCH 3") == "2.27.3"
    assert cuda.parse_header("cudnn", '#include "cudnn_version.h"\n#define CUDNN_VERSION (CUDNN_MAJOR * 1000)') is None


def test_dpkg_states():
    states = {"a": "install ok installed", "b": "hold ok installed", "c": "deinstall ok config-files"}
    states["d"] = "install ok half-configured"
    text = "\n".join(f"Package: {n}\nStatus: {s}\nVersion: 1\nDescription: x\n Version: 9\n" for n, s in states.items())
    assert packages.parse_dpkg_status(text) == ({"a": "1", "b": "1"}, ["b"], ["d"])


GENERIC = (
    "ERROR: Unable to load the kernel module 'nvidia.ko'. Often the version of gcc differs, or nouveau is present.\n"
    "ERROR: Installation has failed.\n"
)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("ERROR: An NVIDIA kernel module 'nvidia-uvm' appears to already\n   be loaded in your kernel.", "gpu-in-use"),
        ("-> 'nvidia' appears to be already loaded. Continue? (Answer: Abort installation)", "gpu-in-use"),
        ("-> 'nvidia' appears to be already loaded. Go on? (Answer: Continue installation)", None),
        ("ERROR: You appear to be running an X server; please exit X.", "gpu-in-use"),
        ("ERROR: Temporary directory /var/tmp is not executable - use the  --tmpdir option", "tmp-unusable"),
        ("nv.c:1:1: fatal error: error writing to x.s: No space left on device", "tmp-unusable"),
        ("-> The pre-install script failed!\nERROR: The Nouveau kernel driver is currently in use", "nouveau-bound"),
        ("WARNING: The Nouveau kernel driver is currently in use by your system.", "nouveau-bound"),
        ("ERROR: Unable to find the development tool `cc` in your path", "build-tools-missing"),
        ("ERROR: The kernel source path '/x' does not exist.", "kernel-headers-missing"),
        ("   *** Failed CC version check. Bailing out! ***", "compiler-mismatch"),
        ("   Compiler version check failed:\n   nv.c:3:1: error: no member", "driver-too-old-for-kernel"),
        ("   warning: the compiler differs from the one used to build the kernel", None),
        ("-> Kernel module load error: Key was rejected by service", "secure-boot-untrusted"),
        ("NVRM: GPU 0000:01:00.0 is already bound to NovaCore.", "other-driver-bound"),
        ("WARNING: You do not appear to have an NVIDIA GPU supported by the 410.48", "driver-unsupported-gpu"),
        (
            "ERROR: Canceled due to the availability or presence of an alternate driver installation.",
            "driver-installs-mixed",
        ),
        ("nvidia: module verification failed: signature and/or required key missing - tainting kernel", None),
        ("", None),
    ],
)
def test_the_installers_cause_is_not_its_last_words(text, kind):
    found = installer_log.explain(text + "\n" + GENERIC)
    assert (found and found["id"]) == kind
    assert not found or "Installation has failed" not in " ".join(found["evidence"])


def test_warnings_of_a_finished_installation_are_no_cause():
    assert (
        installer_log.explain("WARNING: The Nouveau kernel driver is currently in use\n-> It is now complete.") is None
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[INFO]: Finished with code: 256\n[ERROR]: Install of driver component failed.", "cuda-bundled-driver"),
        ("Extraction failed.\nEnsure there is enough space in /tmp", "tmp-unusable"),
        ("./cuda-installer: error while loading shared libraries: libxml2.so.2", "build-tools-missing"),
        ("Failed to verify gcc version.", "compiler-mismatch"),
        ("Driver:   Not Selected\n***WARNING: Incomplete installation!", None),
    ],
)
def test_the_cuda_installers_cause(text, kind):
    found = installer_log.explain_cuda(text)
    assert (found and found["id"]) == kind


WORDS = [
    "NVRM: ",
    "Xid (PCI:0000:01:00): ",
    "Linux version ",
    "gcc (",
    ")",
    "1.2",
    "²",
    "/",
    ", ",
    ": ",
    "\n",
    "Status: ",
]


@given(st.lists(st.sampled_from(WORDS) | st.text("a0.@#( é\x00", max_size=5)).map("".join))
def test_no_text_crashes_a_parser(text):
    assert set(kernel.parse_banner(text)) == {"release", "compiler", "compiler_version"}
    assert set(kernel_log.parse(text)) == {"xids", "kernel_events"}
    assert smi.parse_report(f"<nvidia_smi_log>{text}") is None
    for parse in (modules.parse_proc_version, modules.parse_modinfo, gpus.parse_information, machine.parse_os_release):
        assert isinstance(parse(text), dict)
    for parse in (cuda.parse_version_file, cuda.parse_nvcc, pci.normal_address):
        assert isinstance(parse(text), str | None)
    assert len(compilers.parse_compiler(text)) == 2
    assert all(entry["state"] for entry in dkms.parse_status(text))
    assert all(packages.parse_dpkg_status(text).versions.keys())
