"""The emulated machine: Debian's real kernel, GRUB and initramfs under QEMU, with a Tesla V100 on its PCI bus.

The real drivers bind to the card, but it cannot compute.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

from lab import genuine, images, packages
from lab.host import FILES, LabError, cached, podman, run
from lab.machine import Machine

BOOT_TIMEOUT = 1500
OTHER_KERNEL_PACKAGE = "/root/linux-image-*-cloud-amd64_*.deb"


def disk():
    """A folder with the pristine disk and GRUB's core image."""
    image = images.derive("guest", base=genuine.image(), script=(FILES / "prepare-guest").read_text())

    def build(folder):
        root, container = folder / "root", f"gpufleet-export-{uuid.uuid4().hex[:8]}"
        root.mkdir()
        podman("create", "--name", container, image, "true")
        try:
            podman("export", "--output", folder / "root.tar", container)
        finally:
            podman("rm", container)
        run("tar", "-xf", folder / "root.tar", "-C", root)
        shutil.copytree(genuine.compiled_modules(), root / "opt/compiled")
        run("strip", "--strip-debug", *root.glob("opt/compiled/*.ko"))
        for name in ("etc/hostname", "etc/hosts", "etc/resolv.conf", "run/.containerenv"):
            (root / name).unlink(missing_ok=True)
        files = {
            "etc/hostname": "emulated\n",
            "etc/hosts": "127.0.0.1 localhost emulated\n",
            "etc/resolv.conf": "nameserver 10.0.2.3\n",
            "opt/compiled/version": genuine.VERSION,
            "opt/compiled/release": genuine.kernel_release(),
            "usr/local/bin/make": FILES / "replay-make",
        }
        packages.unpack(files, root)
        shutil.copy(root / "boot/grub/core.img", folder)
        run("mkfs.ext4", "-q", "-L", "root", "-d", root, folder / "disk.raw", "24G")
        run("rm", "-r", root, folder / "root.tar")

    return cached("guest", [image, FILES / "replay-make", genuine.compiled_modules().name], build)


def _secure_firmware(folder):
    """QEMU's options for Debian's OVMF with Microsoft's keys, and a system partition with Debian's shim and GRUB."""
    image = images.derive("firmware", base=images.debian(), packages=["ovmf", "shim-signed", "grub-efi-amd64-signed"])
    script = """
        cd /out && mkdir -p esp/EFI/BOOT esp/EFI/debian
        cp /usr/share/OVMF/OVMF_CODE_4M.secboot.fd code.fd && cp /usr/share/OVMF/OVMF_VARS_4M.ms.fd vars.fd
        cp /usr/lib/shim/shimx64.efi.signed esp/EFI/BOOT/BOOTX64.EFI
        cp /usr/lib/shim/mmx64.efi.signed esp/EFI/BOOT/mmx64.efi
        cp /usr/lib/grub/x86_64-efi-signed/grubx64.efi.signed esp/EFI/BOOT/grubx64.efi
        printf 'search --label root --set root\\nconfigfile /boot/grub/grub.cfg\\n' >esp/EFI/debian/grub.cfg
    """
    folder.mkdir()
    podman("run", "--rm", "--network=none", f"--volume={folder}:/out", image, "sh", "-ec", script)
    return (
        *("-M", "q35,smm=on", "-global", "driver=cfi.pflash01,property=secure,value=on"),
        *("-drive", f"if=pflash,format=raw,readonly=on,file={folder}/code.fd"),
        *("-drive", f"if=pflash,format=raw,file={folder}/vars.fd"),
        *("-drive", f"if=virtio,format=raw,readonly=on,file=fat:{folder}/esp"),
    )


class Emulated(Machine):
    """`Emulated(lab)` boots the machine, with nouveau loaded, and puts it in the lab's inventory."""

    def __init__(self, lab, name="emulated", secure_boot=False, **options):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            super().__init__(lab, name, *probe.getsockname(), **options)
        # The download server's address exists only once a container has joined the lab's network.
        podman("run", "--rm", "--network", lab.name, images.bare(), "true")
        self.console = lab.folder / f"{name}-console.log"
        folder = disk()
        qemu = [
            # On a newer processor Linux copies memory with `rep movsb`, which QEMU emulates a byte at a time.
            *("qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem", "-m", "3G"),
            *("-object", "memory-backend-memfd,id=memory,size=3G", "-numa", "node,memdev=memory"),
            *("-display", "none", "-vga", "none", "-monitor", "none", "-serial", "stdio"),
            *(_secure_firmware(lab.folder / f"{name}-firmware") if secure_boot else ("-kernel", folder / "core.img")),
            *("-drive", f"file={folder}/disk.raw,format=raw,if=virtio,snapshot=on,cache=unsafe"),
            *("-nic", f"user,model=virtio-net-pci,hostfwd=tcp:127.0.0.1:{self.port}-:22"),
            *("-smbios", f"type=11,value={lab.key.with_suffix('.pub').read_text().strip()}"),
        ]
        with open(self.console, "w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-I", Path(__file__).with_name("emulated_v100.py"), *qemu],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        lab.nodes[name] = self
        self.wait_until_booted(BOOT_TIMEOUT)

    def check_alive(self):
        if self._process.poll() is not None:
            raise LabError(f"QEMU has ended:\n{self.console.read_text(errors='replace')[-3000:]}")

    def converse(self, *steps):
        """At the serial console: wait for each text in turn, and then press its keys."""
        position = self.console.stat().st_size
        for text, keys in steps:
            deadline = time.monotonic() + BOOT_TIMEOUT
            while (found := self.console.read_bytes().find(text.encode(), position)) < 0:
                self.check_alive()
                if time.monotonic() > deadline:
                    raise LabError(f"The console never said {text}:\n{self.console.read_bytes()[-2000:]}")
                time.sleep(0.2)
            position = found + len(text)
            for key in keys:
                time.sleep(0.5)
                self._process.stdin.write(key.encode())
                self._process.stdin.flush()

    def reboot(self, timeout=BOOT_TIMEOUT):
        super().reboot(timeout)

    def remove(self):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        super().remove()
