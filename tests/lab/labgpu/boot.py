"""What firmware, kernel and udev do before systemd starts, and the `labgpu` command that tests drive."""

import glob
import json
import os
import re
import shutil
import uuid

from . import driver_tools, kmod, nvml_calls, system
from .commands import launcher
from .state import RUN, UNITS, Change, Exit, call, kernel_log, link, read, remove, slurp, write
from .views import VIEWS

SYSTEM_COMMANDS = {
    "/usr/bin": "dmesg grub-editenv labgpu lsinitramfs lsmod mokutil",
    "/usr/sbin": "grub-probe grub-reboot grub-set-default insmod lsmod modprobe rmmod update-grub update-initramfs",
}
MOUNTS = {
    "pci": "/sys/bus/pci",
    "module": "/sys/module",
    "firmware": "/sys/firmware",
    "security": "/sys/kernel/security",
    "driver": "/proc/driver",
    "version": "/proc/version",
    "osrelease": "/proc/sys/kernel/osrelease",
    "modules": "/proc/modules",
    "../boot_id": "/proc/sys/kernel/random/boot_id",
    "../cmdline": "/proc/cmdline",
}


def must(*argv, **options):
    status, output = call(*argv, **options)
    if status:
        raise Exit("%s: %s" % (" ".join(argv), output))


def main(arguments):
    verb, *rest = arguments
    if verb == "boot":
        boot()
    elif verb == "set":
        with Change() as state:
            (state["gpus"][int(rest[1])] if rest[1:] else state).update(json.loads(rest[0]))
    elif verb == "nvml":
        raise Exit("", nvml_calls.call(*rest))
    elif verb == "log":
        kernel_log(rest[0])
    elif verb == "enrol":
        with Change() as state:
            state["enrolled"] += [system.as_pem(path) for path in rest] or state["enrolment_requests"]
            state["enrolment_requests"] = []
    else:
        raise Exit("usage: labgpu set JSON [GPU] | log TEXT | enrol [CERTIFICATE]")


def boot():
    first = not read()["boots"]
    for name in ("booted", "dmesg"):
        write(RUN + "/" + name, "")
    with Change() as state:
        if not first:
            state["kernel"] = system.kernel_to_boot()
            state["banner"] = slurp("/boot/vmlinuz-" + state["kernel"]).strip()
        for driver in state["modules"]:
            kmod.release_gpus(state, driver)
        for gpu in () if first else state["gpus"]:
            pending = gpu["mig"] if gpu["mig_pending"] is None else gpu["mig_pending"]
            gpu.update(ecc=gpu["ecc_pending"], mig=pending, mig_pending=None, compute_mode="Default")
        state.update(modules={}, boots=state["boots"] + 1)
    write(RUN + "/boot_id", "%s\n" % uuid.uuid4())
    write(RUN + "/cmdline", "BOOT_IMAGE=/boot/vmlinuz-%s root=LABEL=root ro\n" % state["kernel"])
    for view, target in MOUNTS.items():
        if os.path.exists(target):  # a kernel built without module support has no /proc/modules to cover
            must("mount", "--bind", os.path.join(VIEWS, view), target)
    if state["ports"]:
        show_ports()
    kernel_log(state["banner"])
    if first:
        provision(state)
    if state["noexec_tmp"]:
        must("mount", "-t", "tmpfs", "-o", "noexec,mode=1777", "tmpfs", "/tmp")
    if state["isolated"]:
        must("ip", "route", "replace", "unreachable", "default")
    if state["nested"]:
        allow_nesting()
    coldplug(state)
    if first and state["preinstall"] and "nvidia" in read()["modules"]:
        driver_tools.nvidia_modprobe(["-u", "-c0"])
        driver_tools.make_device_nodes()
    if os.fork() == 0:
        watch_devices()


def show_ports():
    """sysfs takes no new folder, so a copy of /sys/class with two more goes over it."""
    sources = {name: "/sys/class/" + name for name in ("net", "mem", "tty")}
    sources.update({name: os.path.join(VIEWS, name) for name in ("infiniband", "infiniband_verbs")})
    for name, source in sources.items():
        os.makedirs(RUN + "/class/" + name)
        must("mount", "--bind", source, RUN + "/class/" + name)
    must("mount", "--rbind", RUN + "/class", "/sys/class")


def provision(state):
    """Turn the image into this node. Done at first boot, so that changing a stand-in costs no image build."""
    for folder, names in SYSTEM_COMMANDS.items():
        for name in names.split():
            for path in (os.path.join(folder, name), os.path.join(folder[4:], name)):
                remove(path)
            write(os.path.join(folder, name), launcher(name), 0o755)
    must("cp", "-r", "--preserve=mode,links", "/lab/node/root/.", "/")
    if not glob.glob("/etc/ssh/ssh_host_*_key"):
        must("ssh-keygen", "-A")
    packages = ["/lab/node/apt/" + name for name in state["packages"]]
    if shutil.which("dpkg"):
        must("dpkg", "--install", *packages, env=dict(os.environ, LAB_PROVISIONING="1"))
        for path in glob.glob("/var/cache/lab/*.deb"):
            link(path, "/var/cache/apt/archives/" + os.path.basename(path))
    else:
        for package in packages:
            must("tar", "--keep-directory-symlink", "-xf", package + ".tar", "-C", "/")
    signer = "/usr/lib/linux-kbuild-%s/scripts/sign-file" % state["kernel"].rsplit(".", 1)[0]
    if not os.path.exists(signer):  # where Debian's dkms looks for it
        link("/lab/sign-file", signer)
    must("depmod", state["kernel"])
    system.update_initramfs(["-c", "-k", state["kernel"]])
    system.update_grub([])
    if state["preinstall"]:
        from .installer import preinstall

        preinstall("/lab/node/driver", state["preinstall"])


def allow_nesting():
    """What container engines and the kubelet need. The three sysctls are files: the machine's stay as they are."""
    must("mount", "--bind", "/proc/sys/net", "/proc/sys/net")
    must("mount", "-o", "remount,bind,rw", "/proc/sys/net")
    write("/proc/sys/net/ipv4/ip_forward", "1")
    for name, value in (("vm/overcommit_memory", 1), ("kernel/panic", 10), ("kernel/panic_on_oops", 1)):
        write(RUN + "/sysctl/" + name, "%d\n" % value)
        must("mount", "--bind", RUN + "/sysctl/" + name, "/proc/sys/" + name)
    link("null", "/dev/kmsg")


def coldplug(state):
    initramfs = json.loads(slurp("/boot/initrd.img-" + state["kernel"], "{}"))
    early = any(name.endswith("nouveau.ko") for name in initramfs)
    configuration = "\n".join((initramfs if early else system.modprobe_configuration()).values())
    if state["nouveau"] and not re.search(r"^(blacklist|install) nouveau\b", configuration, re.MULTILINE):
        kmod.insert("/lib/modules/%s/kernel/drivers/gpu/drm/nouveau/nouveau.ko" % state["kernel"])
    if state["gpus"]:
        kmod.load("nvidia", "--use-blacklist")
    for path in sorted(glob.glob("/etc/modules-load.d/*.conf")):
        for name in re.findall(r"^\s*([\w-]+)", slurp(path, ""), re.MULTILINE):
            kmod.load(name, "--use-blacklist")


def watch_devices():
    """Keep use counts true: republish whenever any process opens or closes an NVIDIA device node."""
    import ctypes

    created, moved_in_or_deleted, opened_or_closed = 0x100, 0x280, 0x38
    libc = ctypes.CDLL(None)
    events = libc.inotify_init()
    os.setsid()
    libc.inotify_add_watch(events, b"/dev", created)
    if read()["nvswitches"]:  # the fabric is up while Fabric Manager's unit runs
        os.makedirs(UNITS, exist_ok=True)
        libc.inotify_add_watch(events, UNITS.encode(), created | moved_in_or_deleted)
    while True:
        for path in glob.glob("/dev/nvidia*"):
            libc.inotify_add_watch(events, path.encode(), opened_or_closed)
        with Change():
            pass
        os.read(events, 65536)
