"""Faults of the driver's installation: a node in each state, and one that only looks like it."""

import datetime
import os

import pytest
from unit.fake_node import BOOT_TIME, KERNEL, LIBRARIES

DRIVER, OLDER = "580.196.07", "580.178.04"
NEW_KERNEL = "6.1.0-100-amd64"
MODULE = f"/lib/modules/{KERNEL}/updates/dkms/nvidia.ko"


def boot_without_module(node):
    node.unload_driver()
    node.remove(MODULE)
    return node


@pytest.mark.parametrize("model", ["P100", "V100", "T4", "A100", "L40S", "H100", "B200"])
@pytest.mark.parametrize("method", ["runfile", "package"])
def test_a_healthy_node_has_no_finding(make, model, method):
    assert make(gpus=[model] * 2, method=method, cuda="12.9.1").verdict() == []


def test_a_bare_node_has_one_finding(make):
    assert make(driver=None, gcc=None, headers=False, secure_boot=True).verdict() == ["error driver-missing"]


def test_a_bare_node_tells_why_the_last_installer_failed(make):
    log = "ERROR: Unable to find the development tool `make` in your path\nERROR: Installation has failed.\n"
    assert "(build-tools-missing)" in make(driver=None, files={"/var/log/nvidia-installer.log": log}).text()


def test_libraries_upgraded_under_the_module(make):
    node = make(driver=OLDER, method="package")
    node.install_driver(DRIVER, method="package")
    history = "Start-Date: 2026-12-01  06:12:01\nCommandline: /usr/bin/unattended-upgrade\n"
    node.write("/var/log/apt/history.log", history + "Upgrade: curl:amd64 (1, 2), nvidia-driver:amd64 (1, 2)\n")
    assert node.verdict() == ["error driver-library-mismatch"]
    assert node.findings()[0]["message"] == f"The loaded module is {OLDER} but the libraries are {DRIVER}."
    assert "2026-12-01  06:12:01 by /usr/bin/unattended-upgrade" in node.text()


def test_a_container_with_its_own_libraries_is_no_mismatch(make):
    node = make()
    node.log(
        f"NVRM: API mismatch: the client has the version 535.1, but\nNVRM: this kernel module has the version {DRIVER}."
    )
    assert node.verdict() == []


def test_a_mismatch_that_survives_a_reboot_is_a_mixed_installation(make):
    node = make(method="mixed")
    node.add_libraries(OLDER)
    assert node.verdict() == ["error driver-installs-mixed"]
    assert "a reboot will not help" in node.text()


def test_two_installers_on_a_working_node_are_a_warning(make):
    node = make(method="mixed")
    assert node.verdict() == ["info driver-installs-mixed"]
    node.packages["nvidia-driver"] = OLDER + "-1"
    assert node.verdict() == ["warning driver-installs-mixed"]
    assert make(files={f"{LIBRARIES}/libnvidia-ml.so.{OLDER}": ""}).verdict() == ["warning driver-installs-mixed"]


def test_packages_beside_the_driver_are_not_a_second_installation(make):
    names = "libnvidia-container1 nvidia-gpu-firmware nvidia-driver-local-repo-ubuntu2204 nvidia-kernel-common"
    others = "nvidia-opencl-dev libnvidia-ml-dev cuda-driver-dev-12-9 linux-modules-nvidia-fs-6.8.0"
    assert make(packages=dict.fromkeys(f"{names} {others}".split(), "1")).verdict() == []


def test_a_new_kernel_without_the_module(make):
    node = boot_without_module(make())
    node.remove("/var/lib/dkms")
    node.add_kernel("6.1.0-9-amd64")
    node.add_module(DRIVER, release="6.1.0-9-amd64", dkms=False)
    assert node.verdict() == ["error module-missing-for-kernel"]
    assert f"Kernel 6.1.0-9-amd64 has {DRIVER}" in node.text()
    assert "not registered with DKMS" in node.text()


@pytest.mark.parametrize("name", ["nvidia-current.ko", "nvidia.ko.zst", "nvidia-tesla-470.ko.xz"])
def test_a_renamed_or_compressed_module_is_not_missing(make, name):
    node = boot_without_module(make())
    node.add_module(DRIVER, name=name)
    assert node.verdict() == ["error driver-not-loaded"]


def test_a_blacklisted_driver_is_named(make):
    node = make(
        files={"/etc/modprobe.d/off.conf": "blacklist nvidia\r\n", "/etc/modprobe.d/fb.conf": "blacklist nvidiafb\n"}
    )
    node.unload_driver()
    assert node.findings()[0]["evidence"] == ["/etc/modprobe.d/off.conf blacklists it"]


def test_a_stale_dkms_tree(make):
    node = make()
    node.link("/var/lib/dkms/nvidia/390.48/source", "/usr/src/nvidia-390.48")
    assert node.verdict() == ["warning dkms-stale"]
    assert boot_without_module(node).verdict() == ["error dkms-stale"]


@pytest.mark.parametrize("name", ["zfs", "nvidia-fs"])
def test_another_products_stale_tree_is_not_ours(make, name):
    node = make()
    node.link(f"/var/lib/dkms/{name}/2.1/source", "/usr/src/gone")
    assert node.verdict() == []


def test_missing_headers(make):
    node = make(headers=False)
    node.link(f"/lib/modules/{KERNEL}/build", "/usr/src/kernels/gone")
    assert node.verdict() == ["warning kernel-headers-missing"]
    assert boot_without_module(node).verdict() == ["error module-missing-for-kernel", "warning kernel-headers-missing"]


def test_prebuilt_modules_need_no_headers_or_compiler(make):
    node = make(method="package", headers=False, gcc=None)
    node.remove("/var/lib/dkms")
    assert node.verdict() == []


@pytest.mark.parametrize(("headers", "verdict"), [(False, ["warning kernel-headers-third-party"]), (True, [])])
def test_a_third_party_kernel(make, headers, verdict):
    options = {"kernel": "5.4.1-1.el7.elrepo.x86_64", "os_release": ("centos", "7"), "gcc": "4.8.5"}
    assert make(headers=headers, kernel_gcc="4.8.5", **options).verdict() == verdict


@pytest.mark.parametrize(("age", "advice"), [(60, "newer than this boot"), (-60, "initramfs lacks it")])
def test_nouveau_holds_the_gpu(make, age, advice):
    node = make(gpus=[{"model": "V100", "bound": "nouveau"}], files={"/etc/modprobe.d/n.conf": "blacklist nouveau\n"})
    node.unload_driver()
    os.utime(node.path("/etc/modprobe.d/n.conf"), (BOOT_TIME + age,) * 2)
    assert node.verdict() == ["error nouveau-bound"]
    assert advice in node.text()


def test_nouveau_on_a_bare_node_is_no_second_error(make):
    node = make(gpus=[{"model": "V100", "bound": "nouveau"}], driver=None)
    assert node.verdict() == ["error driver-missing", "warning nouveau-bound"]


def test_nouveau_loaded_or_named_in_the_log_holds_nothing(make):
    node = make(files={"/sys/module/nouveau/refcnt": "0\n"})
    node.log("NVRM: The NVIDIA probe routine was not called for 1 device(s).\nNVRM: nouveau, rivafb or rivatv")
    assert node.verdict() == []


@pytest.mark.parametrize(("holder", "severity"), [("NovaCore", "error"), ("vfio-pci", "warning")])
@pytest.mark.parametrize("others", [[], ["H100"]])
def test_another_driver_holds_a_gpu(make, holder, severity, others):
    node = make(gpus=[{"model": "H100", "bound": holder}, *others])
    if not others:
        node.unload_driver()
    assert node.verdict() == [f"{severity} other-driver-bound"]


def test_secure_boot_refuses_an_unsigned_module(make):
    node = make(secure_boot=True)
    assert node.verdict() == ["warning reboot-loses-driver"]
    node.unload_driver()
    assert node.verdict() == ["error secure-boot-untrusted"]


def test_signatures_can_be_enforced_without_secure_boot(make):
    node = make(files={"/sys/module/module/parameters/sig_enforce": "Y\n"})
    node.unload_driver()
    assert node.verdict() == ["error secure-boot-untrusted"]


@pytest.mark.parametrize(
    ("enrolled", "log", "kind"),
    [
        ("Other key", "", "secure-boot-untrusted"),
        ("Site key", "", "driver-not-loaded"),
        ("Site key", "Loading of module with unavailable key is rejected", "secure-boot-untrusted"),
    ],
)
def test_a_signed_module_needs_an_enrolled_key(make, enrolled, log, kind):
    node = make(secure_boot=True)
    node.add_module(DRIVER, signer="Site key")
    node.command("/usr/bin/mokutil", f"Subject: CN={enrolled}\n")
    node.log(log)
    node.unload_driver()
    assert node.verdict() == [f"error {kind}"]


def test_a_tainting_module_has_loaded(make):
    node = make()
    node.log("nvidia: module verification failed: signature and/or required key missing - tainting kernel")
    assert node.verdict() == []
    assert node.facts()["nvidia_driver"]["kernel_events"] == []


def test_the_kernels_compiler_is_not_installed(make):
    node = make(gcc="11.4.0", kernel_gcc="12.3.0")
    assert node.verdict() == ["warning compiler-mismatch"]
    assert "gcc 12.3.0, but cc is gcc 11.4.0" in node.text()
    node.command("/usr/bin/gcc-12", "gcc-12 (Ubuntu 12.1.0-2ubuntu1) 12.1.0\n")
    assert node.verdict() == []


@pytest.mark.parametrize(
    ("kernel", "line", "kind"),
    [
        (KERNEL, "nv.c:12:3: error: 'struct x' has no member named 'y'", "driver-too-old-for-kernel"),
        (KERNEL, "cc: error: unrecognized command-line option '-fzero'", "compiler-mismatch"),
        (KERNEL, "warning: the compiler differs from the one used to build the kernel", "module-missing-for-kernel"),
        (NEW_KERNEL, "nv.c:12:3: error: 'struct x' has no member named 'y'", "module-missing-for-kernel"),
    ],
)
def test_a_failed_build_names_its_cause(make, kernel, line, kind):
    log = f"DKMS make.log for nvidia-{DRIVER} for kernel {kernel} (x86_64)\n{line}\n"
    node = make(files={f"/var/lib/dkms/nvidia/{DRIVER}/build/make.log": log})
    assert node.verdict() == []
    assert boot_without_module(node).verdict() == [f"error {kind}"]


def test_a_gpu_at_work_is_no_fault(make):
    node = make()
    node.start_process(4242, "python", opens="/dev/nvidia0")
    node.start_process(4243, "bash", opens="/dev/null")
    assert node.facts()["nvidia_driver"]["holders"] == [{"pid": 4242, "name": "python"}]
    assert node.verdict() == []


def test_a_noexec_tmp_matters_only_when_a_runfile_has_to_run(make):
    node = make(files={"/tmp/.noexec": ""})
    node.remove("/var/lib/dkms")
    assert node.verdict() == []
    assert boot_without_module(node).verdict() == ["error module-missing-for-kernel", "warning tmp-unusable"]


def test_missing_build_tools(make):
    assert make(gcc=None).verdict() == ["warning build-tools-missing"]


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ("mirrorlist=http://mirrorlist.centos.org/?repo=os", ["warning build-tools-missing"]),
        ("mirrorlist=http://mirrorlist.centos.org/?repo=os\nenabled=0", []),
        ("#mirrorlist=http://mirrorlist.centos.org/?repo=os\nbaseurl=file:///mirror", []),
    ],
)
def test_a_retired_mirror_list(make, lines, verdict):
    node = make(os_release=("centos", "7"), files={"/etc/yum.repos.d/base.repo": f"[base]\n{lines}\n"})
    assert node.verdict() == verdict


@pytest.mark.parametrize(
    ("name", "second", "conflicts"),
    [
        ("b.list", "deb [signed-by=/k2.gpg] https://u:secret@repo.test/deb/ /", True),
        ("b.sources", "Types: deb\r\nURIs: https://u:secret@repo.test/deb\r\nSuites: /\r\nSigned-By: /k2.gpg", True),
        ("b.list", "deb [arch=amd64 signed-by=/k1.gpg] https://u:secret@repo.test/deb /", False),
        ("b.list", "# deb [signed-by=/k2.gpg] https://u:secret@repo.test/deb /", False),
        ("b.list.save", "deb [signed-by=/k2.gpg] https://u:secret@repo.test/deb /", False),
        ("b.list", "deb [signed-by=/k2.gpg] https://u:secret@repo.test/other /", False),
    ],
)
def test_one_repository_with_two_keys(make, name, second, conflicts):
    first = "deb [signed-by=/k1.gpg] https://u:secret@repo.test/deb /\n"
    node = make(files={"/etc/apt/sources.list.d/a.list": first, f"/etc/apt/sources.list.d/{name}": second})
    assert node.verdict() == ["warning repository-conflict"] * conflicts
    assert "secret" not in str(node.facts())


def test_the_next_reboot_loses_the_driver(make):
    node = make()
    node.add_kernel(NEW_KERNEL, headers=False)
    assert node.verdict() == ["warning reboot-loses-driver"]
    assert NEW_KERNEL in node.text()
    node.add_module(OLDER, release=NEW_KERNEL)
    assert f"has module {OLDER}" in node.text()
    node.add_module(DRIVER, release=NEW_KERNEL)
    assert node.verdict() == []


def test_kernels_that_will_not_boot_predict_nothing(make):
    node = make(files={"/lib/modules/7.0.0-1-amd64/modules.dep": ""})
    node.add_kernel("6.1.0-9-amd64")
    assert node.verdict() == []
    node.add_kernel(NEW_KERNEL)
    node.write("/etc/default/grub", "GRUB_DEFAULT=saved\n")
    node.write("/boot/grub/grubenv", f"saved_entry=gnulinux-advanced-1>gnulinux-{KERNEL}-advanced-1\n")
    assert node.verdict() == []


APT_UPDATES = {
    "/usr/bin/unattended-upgrade": "",
    "/etc/apt/apt.conf.d/20auto": 'APT::Periodic::Unattended-Upgrade "1";',
}


@pytest.mark.parametrize(
    ("setting", "warns"),
    [
        ("", True),
        ('Unattended-Upgrade::Package-Blacklist {\n  // "nvidia-";\n  "libc6$"; "(";\n};', True),
        ('Unattended-Upgrade::Package-Blacklist {\n  "x{2}"; "nvidia-";\n};', False),
        ('Unattended-Upgrade::Package-Blacklist:: ".*nvidia";', False),
        ('APT::Periodic::Unattended-Upgrade "0";', False),
    ],
)
def test_unattended_upgrades(make, setting, warns):
    node = make(method="package", files={**APT_UPDATES, "/etc/apt/apt.conf.d/50site": setting})
    assert node.verdict() == ["warning unattended-driver-upgrade"] * warns


def test_unattended_upgrades_leave_held_packages_and_runfiles_alone(make):
    node = make(method="package", files=APT_UPDATES)
    node.held = {"nvidia-driver", "nvidia-kernel-dkms"}
    assert node.verdict() == []
    assert make(files=APT_UPDATES).verdict() == []


@pytest.mark.parametrize(
    ("files", "warns"),
    [
        ({}, True),
        ({"/etc/dnf/dnf.conf": "[main]\nexcludepkgs=kernel*,nvidia-*\n"}, False),
        ({"/etc/dnf/plugins/versionlock.list": "nvidia-driver-3:580-1.el9.*\n0:nvidia-kernel-dkms-580-1.*\n"}, False),
        ({"/etc/dnf/automatic.conf": "apply_updates = no\n"}, False),
    ],
)
def test_automatic_dnf_updates(make, files, warns):
    on = {
        "/etc/systemd/system/timers.target.wants/dnf-automatic.timer": "",
        "/etc/dnf/automatic.conf": "apply_updates = yes",
    }
    node = make(method="package", os_release=("rocky", "9.4"), files={**on, **files})
    assert node.verdict() == ["warning unattended-driver-upgrade"] * warns


def test_a_branch_ends_after_its_last_month(make):
    node = make()
    node.today = datetime.date(2028, 6, 30)
    assert node.verdict() == []
    node.today = datetime.date(2028, 7, 1)
    assert node.verdict() == ["warning driver-end-of-life"]
