"""A node's time out of service with NVIDIA's genuine installer: staged, against drain-then-install.

A container cannot load the genuine modules, so each figure is a sum. Installing or swapping the genuine driver is
timed on one node. The rest of the time out of service is a whole run of upgrade.yml on a node with stand-ins, from
the site's drain hook to its return hook; it is counted on both sides, its own small swap included. The
start of ansible-playbook comes long before any drain, so an empty play's time is taken off the genuine steps.
"""

import sys
import time

from lab import Lab, genuine
from lab.upgrading import NEW, OLD, service_log, upgrade

TARGET = 0.12
DRIVER = {"version": genuine.VERSION, "flavor": "proprietary"}
# Without a signing key DKMS makes one in its first build, which here is the staging.
DKMS_KEY = (
    "openssl req -new -x509 -nodes -newkey rsa:2048 -subj /CN=dkms"
    " -keyout /var/lib/dkms/mok.key -outform DER -out /var/lib/dkms/mok.pub"
)


def step(lab, module, **arguments):
    play = {"hosts": "genuine", "gather_facts": False, "tasks": [{f"gpufleet.stack.{module}": arguments}]}
    started = time.monotonic()
    run = lab.playbook([play], timeout=2 * 3600)
    assert run.rc == 0 and run.recap["genuine"]["changed"] == 1, run
    return time.monotonic() - started


def empty_play(lab):
    started = time.monotonic()
    run = lab.playbook([{"hosts": "genuine", "gather_facts": False, "tasks": []}])
    assert run.rc == 0, run
    return time.monotonic() - started


def main():
    with Lab() as lab:
        release = genuine.kernel_release()
        node = lab.node("genuine", image=genuine.image(), kernel=release, headers="missing")
        node.write("/root/driver.run", genuine.installer())
        install = step(lab, "nvidia_runfile", src="/root/driver.run", **DRIVER)
        node.run(DKMS_KEY)
        before = node.snapshot()
        stage = step(lab, "nvidia_stage", src="/root/driver.run", **DRIVER)
        touched = sorted(node.snapshot() ^ before)
        # Only one genuine release can be had. With a file gone, the swap replaces it with itself, in full.
        node.run("rm /usr/bin/nvidia-smi")
        swap = step(lab, "nvidia_swap", **DRIVER)
        assert node.output("dkms status").startswith(f"nvidia/{genuine.VERSION}, {release}, x86_64: installed")
        assert node.succeeds(f"test -x /usr/bin/nvidia-smi && ls /lib/firmware/nvidia/{genuine.VERSION}/gsp_*.bin")

        start = min(empty_play(lab) for _round in range(3))

        other = lab.node("stand-in", driver=OLD)
        run = upgrade(lab, NEW, limit="stand-in")
        assert run.rc == 0, run
        (_drain, left), (_return, back) = service_log(other)
    rest = float(back) - float(left)
    install, stage, swap = install - start, stage - start, swap - start
    ratio = (swap + rest) / (install + rest)
    print(f"install {install:.0f} s; staging, under jobs, {stage:.0f} s; swap {swap:.1f} s; the rest {rest:.1f} s")
    print(f"with the controller's start of {start:.1f} s: {(swap + start + rest) / (install + start + rest):.1%}")
    print(f"time out of service: {ratio:.1%} of drain-then-install, target at most {TARGET:.0%}")
    for line in touched:
        print(f"staging changed the system: {line}")
    return int(ratio > TARGET or bool(touched))


if __name__ == "__main__":
    sys.exit(main())
