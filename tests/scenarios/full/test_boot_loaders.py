"""Kernel changes through the real GRUB, and Secure Boot through Debian's OVMF, shim and mokutil."""

import re

from lab import genuine
from lab.emulated import BOOT_TIMEOUT, OTHER_KERNEL_PACKAGE, Emulated
from lab.machine import BOOT_ID

HOURS = 2 * 3600
DOWN, ENTER = "\x1b[B", "\r"


def test_a_kernel_that_does_not_come_up_gives_way_and_one_that_does_becomes_the_default(own_lab):
    lab, old = own_lab, genuine.kernel_release()
    machine, new = Emulated(lab), old.replace("amd64", "cloud-amd64")
    # A kernel that cannot find its root file system panics, and the machine resets.
    machine.run("sed -i 's/ quiet/ quiet panic=1/' /etc/default/grub && update-grub")
    machine.run(f"mkdir -p /lib/modules/{new}/build && touch /lib/modules/{new}/build/Makefile")
    wanted = {"gpufleet_components": ["driver"], "gpufleet_allow_reboot": True, "gpufleet_reboot_timeout": 3000}
    wanted.update(
        kernel_headers_release=new, kernel_headers_kernel_packages=[machine.output(f"ls {OTHER_KERNEL_PACKAGE}")]
    )
    play = [{"hosts": "emulated", "gather_facts": False, "roles": ["gpufleet.stack.kernel_headers"]}]
    spoiler = "/etc/kernel/postinst.d/zzz-spoil"
    machine.write(spoiler, '#!/bin/sh\ncd /boot && mv "initrd.img-$1" /root && echo broken >"initrd.img-$1"\n', "755")

    run = lab.playbook(play, wanted, timeout=HOURS)
    assert run.rc != 0 and f"booted {old}, not {new}" in run.output, run
    assert "Kernel panic" in machine.console.read_text(errors="replace")

    machine.run(f"mv /root/initrd.img-{new} /boot")
    run = lab.playbook(play, wanted, timeout=HOURS)
    assert run.rc == 0, run
    machine.reboot()
    assert machine.output("uname -r") == new


def test_the_steps_that_site_gives_get_a_signed_driver_loaded_under_secure_boot(own_lab):
    lab = own_lab
    lab.publish("drivers", genuine.VERSION, genuine.installer())
    machine = Emulated(lab, secure_boot=True)
    assert machine.output("mokutil --sb-state") == "SecureBoot enabled"
    wanted = {"gpufleet_components": ["driver"], "nvidia_driver_version": genuine.VERSION}
    wanted.update(nvidia_driver_signing_key="generate", gpufleet_allow_reboot=True, gpufleet_reboot_timeout=3000)

    run = lab.playbook("site.yml", wanted, timeout=HOURS)
    fix = run.findings("emulated", "error")["secure-boot-untrusted"]["fix"]
    command, before = re.search(r"mokutil --import [\w/.]+", fix)[0], machine.output(BOOT_ID)
    machine.run(command, input="secret12\nsecret12\n")
    machine.run("systemctl reboot", check=False)
    choose = [DOWN, ENTER]
    steps = [("Press any key", " "), ("Enroll MOK", choose), ("View key 0", choose), ("Enroll the key", choose)]
    machine.converse(*steps, ("Password", "secret12\r"), ("Reboot", ENTER))
    machine.wait_for(f'test "$({BOOT_ID})" != {before}', BOOT_TIMEOUT)
    machine.wait_until_booted(BOOT_TIMEOUT)

    run = lab.playbook("site.yml", wanted, timeout=HOURS)
    assert list(run.findings("emulated", "error")) == ["gpu-init-failed"], run
    assert machine.output("cat /sys/module/nvidia/version; modinfo -F signer nvidia").splitlines() == [
        genuine.VERSION,
        "gpufleet module signing",
    ]
