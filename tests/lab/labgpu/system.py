"""Stand-ins for the parts of an operating system that a container lacks: kernel log, initramfs, boot loader, MOK."""

import glob
import json
import os
import re

from .state import RUN, Change, Exit, call, read, remove, slurp, write

GRUBENV = "/boot/grub/grubenv"


def dmesg(arguments):
    print(slurp(RUN + "/dmesg"), end="")


def installed_kernels():
    """Releases in /boot, newest first."""
    releases = [path[len("/boot/vmlinuz-") :] for path in glob.glob("/boot/vmlinuz-*")]
    return sorted(releases, key=lambda release: [int(part) for part in re.findall(r"\d+", release)], reverse=True)


def modprobe_configuration():
    paths = glob.glob("/etc/modprobe.d/*.conf") + glob.glob("/usr/lib/modprobe.d/*.conf")
    return {path[1:]: slurp(path) for path in paths}


def update_initramfs(arguments):
    """The image is JSON. Like a real one it freezes modprobe.d as of now, and holds nouveau where that loads."""
    import getopt

    try:
        options = dict(getopt.getopt(arguments, "cudvtk:b:")[0])
    except getopt.GetoptError as error:
        raise Exit("update-initramfs: %s" % error, 2) from None
    if not {"-c", "-u", "-d"} & set(options):
        raise Exit("You must specify at least one of -c, -u, or -d.", 2)
    wanted = options.get("-k")
    for release in installed_kernels() if wanted == "all" else [wanted or installed_kernels()[0]]:
        path = "/boot/initrd.img-" + release
        if "-d" in options:
            remove(path)
            continue
        print("update-initramfs: Generating " + path)
        files = modprobe_configuration()
        if read()["nouveau"]:
            files["usr/lib/modules/%s/kernel/drivers/gpu/drm/nouveau/nouveau.ko" % release] = ""
        write(path, json.dumps(files))


def lsinitramfs(arguments):
    print("\n".join(json.loads(slurp(arguments[-1]))))


def update_grub(arguments):
    entry = "\tmenuentry 'Debian GNU/Linux, with Linux {0}' $menuentry_id_option 'gnulinux-{0}-advanced-lab' {{\n"
    entry += "\t\tlinux /boot/vmlinuz-{0} root=LABEL=root ro\n\t\tinitrd /boot/initrd.img-{0}\n\t}}\n"
    default = re.findall(r"^GRUB_DEFAULT=[\"']?([^\"'\n]*)", _grub_settings(), re.MULTILINE)[-1]
    write(
        "/boot/grub/grub.cfg",
        'if [ "${next_entry}" ] ; then\n   set default="${next_entry}"\nelse\n   set default="%s"\nfi\n'
        % ("${saved_entry}" if default == "saved" else default)
        + "menuentry 'Debian GNU/Linux' $menuentry_id_option 'gnulinux-simple-lab' {\n"
        + "\tlinux /boot/vmlinuz-%s root=LABEL=root ro\n}\n" % installed_kernels()[0]
        + "submenu 'Advanced options for Debian GNU/Linux' $menuentry_id_option 'gnulinux-advanced-lab' {\n"
        + "".join(entry.format(release) for release in installed_kernels())
        + "}\n",
    )


def _grub_settings():
    paths = ["/etc/default/grub"] + sorted(glob.glob("/etc/default/grub.d/*.cfg"))
    return "\n".join(["GRUB_DEFAULT=0"] + [slurp(path, "") for path in paths])


def _grub_environment(**changes):
    values = dict(line.split("=", 1) for line in slurp(GRUBENV, "").splitlines() if "=" in line)
    if changes:
        values = {key: value for key, value in dict(values, **changes).items() if value is not None}
        write(GRUBENV, "# GRUB Environment Block\n" + "".join("%s=%s\n" % item for item in values.items()))
    return values


def grub_probe(arguments):
    print(
        {"--target=abstraction": "diskfilter\nmdraid1x" * read()["boot_on_raid"], "--target=fs": "ext2"}[arguments[0]]
    )


def grub_reboot(arguments):
    if read()["boot_on_raid"]:
        print("WARNING: Detected GRUB environment block on diskfilter device")
    _grub_environment(next_entry=arguments[-1])


def grub_set_default(arguments):
    _grub_environment(saved_entry=arguments[-1], next_entry=None)


def grub_editenv(arguments):
    verb, *rest = arguments if arguments[0] in ("list", "set", "unset") else arguments[1:]
    if verb == "set":
        _grub_environment(**dict(word.split("=", 1) for word in rest))
    elif verb == "unset":
        _grub_environment(**dict.fromkeys(rest))
    else:
        print("".join("%s=%s\n" % item for item in _grub_environment().items()), end="")


def kernel_to_boot():
    """GRUB's choice: the one-time entry, else the default; an entry that is not there means the newest."""
    environment = _grub_environment()
    default = re.findall(r'set default="(.*)"', slurp("/boot/grub/grub.cfg", 'set default="0"'))[-1]
    entry = environment.get("next_entry") or default.replace("${saved_entry}", environment.get("saved_entry", ""))
    if environment.get("next_entry") and not read()["boot_on_raid"]:
        _grub_environment(next_entry="")
    kernels = installed_kernels()
    named = [release for release in kernels if ">" in entry and release in entry]
    return (named or kernels)[0]


def as_pem(path):
    status, text = call("openssl", "x509", "-inform", "DER", "-in", path)
    if status:
        raise Exit("Abort!!! %s is not a valid x509 certificate in DER format" % path, 255)
    return text


def mokutil(arguments):
    state = read()
    verb = arguments[0] if arguments else ""
    if verb == "--sb-state":
        print("SecureBoot " + ("enabled" if state["secure_boot"] else "disabled"))
    elif verb in ("--test-key", "-t"):
        # As in mokutil 0.6, the status is 1 for a key that is enrolled.
        key = as_pem(arguments[1])
        known = "already enrolled" if key in state["enrolled"] else "already in the enrollment request"
        if key in state["enrolled"] + state["enrolment_requests"]:
            print("%s is %s" % (arguments[1], known))
            return 1
        print("%s is not enrolled" % arguments[1])
    elif verb in ("--import", "-i"):
        with Change() as state:
            state["enrolment_requests"].append(as_pem(arguments[1]))
    elif verb in ("--list-enrolled", "-l", "--list-new", "-N"):
        keys = state["enrolled" if verb in ("--list-enrolled", "-l") else "enrolment_requests"]
        for index, key in enumerate(keys, 1):
            text = call("openssl", "x509", "-noout", "-fingerprint", "-sha1", "-text", input=key.encode())[1]
            head, _, rest = text.partition("\n")
            print("[key %d]\nSHA1 Fingerprint: %s\n%s" % (index, head.split("=")[1].lower(), rest))
    else:
        raise Exit("Usage:\n  mokutil OPTIONS [ARGS...]", 255)
    return 0


def runs(name):
    """Whether a process with this name exists."""
    return any(slurp("/proc/%s/comm" % pid, "").strip() == name for pid in os.listdir("/proc") if pid.isdigit())
