"""Debian's real nvidia-kernel-dkms, through the package method, compiles against Debian's real headers."""

from lab import genuine
from lab.host import debian_mirror
from lab.steps import run_steps


def test_the_distributions_driver_is_installed_built_and_held(own_lab):
    release = genuine.kernel_release()
    sources = f"deb {debian_mirror()} bookworm contrib non-free non-free-firmware\n"
    files = {"/etc/apt/sources.list.d/non-free.list": sources}
    node = own_lab.node("debian", image=genuine.image(), kernel=release, headers="missing", files=files)
    settings = {"nvidia_driver_method": "package", "nvidia_driver_package_source": "distribution"}

    run = own_lab.playbook("site.yml", {"gpufleet_components": ["driver"], **settings}, timeout=2 * 3600)

    version = run.node("debian")["plan"]["driver"]["version"]
    assert node.output("dkms status") == f"nvidia-current/{version}, {release}, x86_64: installed", run
    assert node.output("modinfo -F version nvidia-current") == version
    assert node.output("modinfo -F license nvidia-current") == "NVIDIA"
    assert {"nvidia-kernel-dkms", "nvidia-smi", "libcuda1"} <= set(node.output("apt-mark showhold").split())
    # A container cannot load the genuine module, and the report must not pretend otherwise.
    assert run.node("debian")["status"] == "failed"
    assert not {"package-failed", "package-unavailable", "driver-install-failed"} & set(run.findings("debian"))

    # What an upgrade's rollback does: the package's own script gets its modules from DKMS, which has no compiler.
    driver = {"version": version, "flavor": "proprietary"}
    steps = {
        "keep": {"gpufleet.stack.nvidia_package_stage": dict(driver, installed=True)},
        "offer": {"gpufleet.stack.nvidia_package_stage": dict(driver, state="offered")},
        "remove": f"dkms remove nvidia-current/{version} --all && chmod -x /usr/bin/*gcc-[0-9]*",
        "install": "dpkg-reconfigure --frontend=noninteractive nvidia-kernel-dkms",
    }
    done = run_steps(own_lab, steps)
    assert not any(step["failed"] for step in done["debian"].values()), done.run
    assert node.output("dkms status") == f"nvidia-current/{version}, {release}, x86_64: installed"
    assert node.output("modinfo -F version nvidia-current") == version
