"""The real kernel, nouveau, reboot and nvidia.ko. The tests follow one machine through its life, in order."""

import json
import shutil

import pytest
from lab import genuine
from lab.emulated import OTHER_KERNEL_PACKAGE, Emulated
from lab.machine import BOOT_ID

SETTINGS = {
    "gpufleet_components": ["driver"],
    "nvidia_driver_version": genuine.VERSION,
    "gpufleet_reboot_timeout": 3000,
}
HOURS = 2 * 3600


@pytest.fixture(scope="module")
def machine(lab):
    lab.publish("drivers", genuine.VERSION, genuine.installer())
    return Emulated(lab)


@pytest.fixture(scope="module")
def site(lab, machine):
    assert machine.succeeds("test -d /sys/module/nouveau")
    machine.first_boot = machine.output(BOOT_ID)
    return lab.playbook("site.yml", SETTINGS | {"gpufleet_allow_reboot": True}, timeout=HOURS)


def diagnosis(lab):
    """Without a report of earlier runs, in which the emulated card's failure to start would stand."""
    shutil.rmtree(lab.report_dir, ignore_errors=True)
    run = lab.playbook("playbooks/doctor.yml", timeout=HOURS)
    assert run.rc != 0, run
    return run.findings("emulated", "error")


def test_site_takes_it_from_nouveau_through_a_reboot_to_nvidia_bound(machine, site):
    assert machine.output(BOOT_ID) != machine.first_boot, site
    assert not machine.succeeds("test -d /sys/module/nouveau")
    assert machine.output("cat /sys/module/nvidia/version || true") == genuine.VERSION, site
    assert "Kernel driver in use: nvidia" in machine.output("lspci -k -d 10de:1db6")
    assert f"nvidia/{genuine.VERSION}, {genuine.kernel_release()}, x86_64: installed" in machine.output("dkms status")


def test_site_does_not_call_a_card_that_cannot_compute_healthy(site):
    assert site.rc != 0
    assert list(site.findings("emulated", "error")) == ["gpu-init-failed"], site


@pytest.fixture
def other_libraries(machine, site):
    """Another release's genuine nvidia-smi and NVML over the loaded module. Yields that release."""
    smi, library = genuine.other_user_space()
    folder = "/usr/lib/x86_64-linux-gnu"
    machine.run(f"mv {folder}/libnvidia-ml.so.{genuine.VERSION} /usr/bin/nvidia-smi /root")
    machine.write(f"{folder}/{library.name}", library)
    machine.write("/usr/bin/nvidia-smi", smi, "755")
    machine.run("ldconfig")
    yield library.name.split(".so.")[1]
    machine.run(f"rm {folder}/{library.name}; mv /root/libnvidia-ml* {folder}; mv /root/nvidia-smi /usr/bin; ldconfig")


def test_doctor_tells_a_mismatch_that_a_reboot_mends_from_one_that_it_does_not(lab, machine, other_libraries):
    assert machine.run("nvidia-smi", check=False).returncode == 18
    assert list(diagnosis(lab)) == ["driver-installs-mixed"]

    # An upgrade replaces the module on disk too. Only modinfo reads it here, so a relabelled copy spares a compile.
    module = machine.output("modinfo -n nvidia")
    machine.run(
        f"mv {module} /root; perl -0777pe 's/\\Q{genuine.VERSION}/{other_libraries}/g' /root/nvidia.ko >{module}"
    )
    try:
        errors = diagnosis(lab)
    finally:
        machine.run(f"mv /root/nvidia.ko {module}")
    assert list(errors) == ["driver-library-mismatch"]
    assert genuine.VERSION in errors["driver-library-mismatch"]["message"]
    assert other_libraries in errors["driver-library-mismatch"]["message"]


def test_an_untrusted_module_is_diagnosed_before_any_change(lab, machine, site):
    machine.run("systemctl stop nvidia-persistenced; rmmod nvidia_uvm nvidia_drm nvidia_modeset; rmmod nvidia")
    machine.run("echo 1 >/sys/module/module/parameters/sig_enforce")
    assert "Key was rejected by service" in machine.run("modprobe nvidia", check=False).stderr
    before = machine.snapshot()
    assert list(diagnosis(lab)) == ["secure-boot-untrusted"]
    run = lab.playbook("site.yml", SETTINGS, timeout=HOURS)
    assert list(run.findings("emulated", "error")) == ["secure-boot-untrusted"], run
    assert machine.snapshot() ^ before == set()


def test_doctor_finds_a_new_kernel_without_the_module(lab, machine, site):
    machine.run(f"dpkg --install {OTHER_KERNEL_PACKAGE}", timeout=HOURS)
    machine.reboot()
    release = machine.output("uname -r")
    assert release != genuine.kernel_release()
    errors = diagnosis(lab)
    assert list(errors) == ["module-missing-for-kernel"]
    assert release in json.dumps(errors)
