"""What the node itself says after site.yml."""

import re


def test_the_planned_driver_is_loaded_on_disk_and_in_dkms(node, report):
    version, kernel = report["plan"]["driver"]["version"], node.check_output("uname -r")
    assert node.check_output("nvidia-smi --query-gpu=driver_version --format=csv,noheader").split() == [version] * 2
    assert node.check_output("modinfo -F version nvidia") == version
    assert node.check_output("modinfo -F license nvidia") == "NVIDIA"
    assert f"nvidia/{version}, {kernel}, {node.system_info.arch}: installed" in node.check_output("dkms status")


def test_headers_are_there_for_this_kernel_and_the_next(node):
    assert node.file(f"/lib/modules/{node.check_output('uname -r')}/build/Makefile").exists
    if node.exists("apt-get"):
        assert node.package("linux-headers-" + node.check_output("dpkg --print-architecture")).is_installed


def test_nouveau_is_off_and_stays_off(node):
    assert not node.file("/sys/module/nouveau").exists
    assert "blacklist nouveau" in node.check_output("modprobe --showconfig")
    assert "blacklist nouveau" in node.check_output("cat /boot/initrd.img-*")


def test_the_gpus_stay_initialised(node):
    assert node.service("nvidia-persistenced").is_running
    assert node.service("nvidia-persistenced").is_enabled
    assert node.check_output("nvidia-smi --query-gpu=persistence_mode --format=csv,noheader").split() == ["Enabled"] * 2
    assert node.file("/dev/nvidia-uvm").exists


def test_a_login_finds_the_toolkit_and_never_its_stubs(node):
    assert "release 12.9," in node.check_output("sh -lc 'nvcc --version'")
    assert node.file("/usr/local/cuda").linked_to == "/usr/local/cuda-12.9"
    libraries = node.check_output("ldconfig -p")
    assert re.search(r"libcudart\.so\.12 .*=> /usr/local/cuda", libraries)
    assert "stubs" not in libraries


def test_the_report_calls_it_healthy_unless_nvcc_cannot_compile_there(node, report):
    """A V100 needs CUDA 12, whose nvcc cannot read the headers of glibc 2.41."""
    glibc = int(node.check_output("getconf GNU_LIBC_VERSION").split(".")[1])
    faults = {item["id"] for item in report["findings"] if item["severity"] != "info"}
    assert (report["status"], faults) == (("warning", {"cuda-glibc-too-new"}) if glibc >= 41 else ("healthy", set()))
