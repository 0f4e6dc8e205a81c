"""Which function stands in for which command."""

import importlib
import os
import sys

from .state import Exit

COMMANDS = {
    "cuda-installer": "cuda_installer.main",
    "dmesg": "system.dmesg",
    "grub-editenv": "system.grub_editenv",
    "grub-probe": "system.grub_probe",
    "grub-reboot": "system.grub_reboot",
    "grub-set-default": "system.grub_set_default",
    "insmod": "kmod.insmod",
    "labgpu": "boot.main",
    "lsinitramfs": "system.lsinitramfs",
    "lsmod": "kmod.lsmod",
    "modprobe": "kmod.modprobe",
    "mokutil": "system.mokutil",
    "nvidia-installer": "installer.main",
    "nvidia-modprobe": "driver_tools.nvidia_modprobe",
    "nvidia-persistenced": "driver_tools.persistenced",
    "nvidia-smi": "smi.main",
    "rmmod": "kmod.rmmod",
    "update-grub": "system.update_grub",
    "update-initramfs": "system.update_initramfs",
}


def launcher(command):
    """The text of the executable that runs a stand-in."""
    return (
        "#!/usr/bin/python3 -IS\n"
        "import sys\n"
        "sys.path.append('/lab/code')\n"
        "from labgpu.commands import dispatch\n"
        "dispatch(%r)\n" % command
    )


def dispatch(command):
    module, function = COMMANDS[command].split(".")
    os.environ["PATH"] = os.environ.get("PATH", "/usr/bin:/bin") + ":/usr/sbin:/sbin"
    try:
        sys.exit(getattr(importlib.import_module("labgpu." + module), function)(sys.argv[1:]))
    except Exit as end:
        if str(end):
            print(end, file=end.stream)
        sys.exit(end.status)
    except PermissionError:
        sys.exit("%s: Operation not permitted" % command)
