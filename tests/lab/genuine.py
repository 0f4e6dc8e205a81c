"""NVIDIA's genuine 550.163.01 installer, taken from Debian's source package, and an image that can build it."""

import functools
import tarfile

from lab import images
from lab.host import LabError, cached, debian_mirror, podman, private_apt, run, sha256

VERSION = "550.163.01"
SHA256 = "ef8149f5b34595460145e9fbf82d3c92ee46735b856067aa94887b975cab9a2e"
NAME = f"NVIDIA-Linux-x86_64-{VERSION}.run"


def other_user_space():
    """The paths of the genuine nvidia-smi and libnvidia-ml of another release: Debian 12's 535."""

    def build(folder):
        state = folder / "apt"
        apt = private_apt(state, f"deb {debian_mirror()} bookworm non-free")
        run(*apt, "download", "nvidia-smi", "libnvidia-ml1", cwd=state)
        for package in state.glob("*.deb"):
            run("dpkg-deb", "--extract", package, folder)
        run("rm", "-r", state)

    folder = cached("genuine-535", [], build)
    return next(folder.glob("usr/lib/nvidia/*/nvidia-smi")), next(folder.rglob("libnvidia-ml.so.535.*"))


def installer():
    """The path of the .run file, whose SHA-256 is that of NVIDIA's published one."""

    def build(folder):
        state = folder / "apt"
        # The checksum below vouches for the file, so an older keyring that lacks trixie's key does no harm.
        apt = private_apt(state, f"deb-src [trusted=yes] {debian_mirror()} trixie non-free-firmware")
        source = f"nvidia-graphics-drivers={VERSION}-2"
        # A mirror may lack the source package's other files; only the amd64 tarball matters.
        run(*apt, "source", "--tar-only", "--download-only", source, cwd=state, check=False)
        for archive in state.glob("*.orig-amd64.tar.gz"):
            with tarfile.open(archive) as tar:
                member = next(member for member in tar if member.name.endswith(NAME))
                (folder / NAME).write_bytes(tar.extractfile(member).read())
        run("rm", "-r", state)
        if not (folder / NAME).exists() or sha256(folder / NAME) != SHA256:
            raise LabError(f"Debian's source package did not yield NVIDIA's {NAME}")

    return cached("genuine", [SHA256], build) / NAME


@functools.cache
def image():
    """A node image with the real headers of Debian's current kernel."""
    return images.derive("genuine", packages=["linux-headers-amd64"])


def kernel_release():
    return images.ask(image(), "ls /lib/modules")


def compiled_modules():
    """A folder with the proprietary modules, compiled once for kernel_release() by the installer's own Makefile."""

    def build(folder):
        script = f"""
            sh /installer.run --extract-only --target /tmp/driver
            make -C /tmp/driver/kernel -j"$(nproc)" KERNEL_UNAME={kernel_release()} modules
            cp /tmp/driver/kernel/*.ko /out
        """
        mounts = ["--volume", f"{installer()}:/installer.run:ro", "--volume", f"{folder}:/out"]
        podman("run", "--rm", "--network=none", *mounts, image(), "sh", "-ec", script, timeout=3600)

    return cached("genuine-modules", [SHA256, image()], build)
