"""The files that a driver installation leaves, its record of them, and their removal."""

import glob
import os
import re
import shutil

from . import kmod
from .driver_tools import LIBRARY_FOLDERS
from .state import MACHINE, call, link, remove, slurp, write

RECORD = "/var/lib/nvidia/log"
PROGRAMS = ("nvidia-smi", "nvidia-modprobe", "nvidia-persistenced", "nvidia-installer")
UNLOAD_ORDER = ("nvidia_peermem", "nvidia_uvm", "nvidia_drm", "nvidia_modeset", "nvidia")


def installed_version():
    found = re.match(r"\S+ \((.+)\)", slurp(RECORD, ""))
    return found and found.group(1)


def start_record(version):
    """Written before any file is copied, so the record alone does not prove an installation."""
    heading = "1.0-%s (%s)\nNVIDIA Accelerated Graphics Driver for Linux-%s\n"
    write(RECORD, heading % (version.replace(".", ""), version, MACHINE), 0o600)
    os.chmod(os.path.dirname(RECORD), 0o700)


def _record(kind, path, detail):
    with open(RECORD, "a") as stream:
        stream.write("%d: %s\n%s\n" % (kind, path, detail))


def install_file(source, path):
    _record(1, path, 0)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    remove(path)
    shutil.copy(source, path)


def _install_link(target, path):
    _record(0, path, target)
    link(target, path)


def install_libraries(package, version):
    folder = next(filter(os.path.isdir, LIBRARY_FOLDERS))
    for name in ("libnvidia-ml.so", "libcuda.so"):
        install_file("%s/%s.%s" % (package, name, version), "%s/%s.%s" % (folder, name, version))
        _install_link("%s.%s" % (name, version), "%s/%s.1" % (folder, name))
        _install_link(name + ".1", "%s/%s" % (folder, name))


def install_programs(package):
    for name in PROGRAMS:
        install_file(os.path.join(package, name), "/usr/bin/" + name)
    _install_link("nvidia-installer", "/usr/bin/nvidia-uninstall")
    call("ldconfig")


def install_sources(tree, version, modules, jobs, prefix=""):
    """Copy the module sources to /usr/src and fill in the template dkms.conf."""
    target = "/usr/src/nvidia-" + version
    for path in glob.glob(tree + "/**", recursive=True):
        if os.path.isfile(path) and not path.endswith((".ko", ".o")):
            install_file(path, os.path.join(target, os.path.relpath(path, tree)))
    entry = 'BUILT_MODULE_NAME[{0}]="{1}"\nDEST_MODULE_LOCATION[{0}]="/kernel/drivers/video"\n'
    values = {
        "__VERSION_STRING": version,
        "__JOBS": jobs,
        "__EXCLUDE_MODULES'": " ".join(sorted(set(module_names(tree)) - set(modules))) + "'" + prefix,
        "__DKMS_MODULES": "".join(entry.format(*item) for item in enumerate(modules)),
    }
    text = slurp(target + "/dkms.conf")
    for name, value in values.items():
        text = text.replace(name, value)
    write(target + "/dkms.conf", text)


def module_names(tree):
    return re.search(r"NV_KERNEL_MODULES \?= (.*)", slurp(tree + "/Makefile")).group(1).split()


def hand_to_dkms(tree, version, kernel, modules):
    """What `dkms ldtarball` leaves: the source registered, and the modules in the state "built"."""
    root = "/var/lib/dkms/nvidia/" + version
    link("/usr/src/nvidia-" + version, root + "/source")
    built = "%s/%s/%s/module" % (root, kernel, MACHINE)
    os.makedirs(built, exist_ok=True)
    for name in modules:
        shutil.copy("%s/%s.ko" % (tree, name), built)


def unload():
    """Unload what can be unloaded; return the first module that stays."""
    return next((name for name in UNLOAD_ORDER if "in use" in (kmod.delete(name) or "")), None)


def uninstall():
    version = installed_version()
    if os.path.isdir("/var/lib/dkms/nvidia/" + version):
        call("dkms", "remove", "-m", "nvidia", "-v", version, "--all")
    for path in re.findall(r"^[01]: (.*)", slurp(RECORD), re.MULTILINE):
        remove(path)
    for folder, _, _ in os.walk("/usr/src/nvidia-" + version, topdown=False):
        if not os.listdir(folder):
            os.rmdir(folder)
    shutil.rmtree(os.path.dirname(RECORD))
    call("ldconfig")
