"""Loading and unloading modules. The real kmod finds and reads the files; only the system call is simulated."""

import os
import shlex
import struct

from . import views
from .state import Change, Exit, call, dependants, kernel_log, numbers, read, use_count, write

SIGNATURE_MARK = b"~Module signature appended~\n"


def real(tool, *arguments):
    return call(tool, *arguments, executable="/bin/kmod")


def information(path):
    lines = real("modinfo", path)[1].splitlines()
    return {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}


def is_trusted(state, path):
    """Whether the module's appended PKCS#7 signature verifies against an enrolled certificate."""
    with open(path, "rb") as stream:
        data = stream.read()
    if not data.endswith(SIGNATURE_MARK) or not state["enrolled"]:
        return False
    data = data[: -len(SIGNATURE_MARK)]
    size = struct.unpack(">I", data[-4:])[0]
    write("/run/labgpu/verify/content", data[: -12 - size])
    write("/run/labgpu/verify/signature", data[-12 - size : -12])
    write("/run/labgpu/verify/trusted", "".join(state["enrolled"]))
    command = "openssl cms -verify -binary -inform DER -in signature -content content -certfile trusted -nointern"
    return call(*command.split(), "-noverify", "-out", os.devnull, cwd="/run/labgpu/verify")[0] == 0


def insert(path, options=()):
    """What the kernel does with a module file. Returns the error text, or None."""
    info = information(path)
    if "name" not in info:
        return "Invalid module format"
    with Change() as state:
        name = info["name"]
        depends = [other.replace("-", "_") for other in info.get("depends", "").split(",") if other]
        if name in state["modules"]:
            return "File exists"
        if state["secure_boot"] and "intree" not in info and not is_trusted(state, path):
            kernel_log(
                "Loading of %s is rejected" % ("module with unavailable key" if "signer" in info else "unsigned module")
            )
            return "Key was rejected by service"
        if info["vermagic"].split()[0] != state["kernel"]:
            kernel_log("%s: disagrees about version of symbol module_layout" % name)
            return "Exec format error"
        if any(other not in state["modules"] for other in depends):
            return "Unknown symbol in module, or unknown parameter (see dmesg)"
        if "nvidia" in depends and state["modules"]["nvidia"]["version"] != info.get("version"):
            kernel_log("%s: Version mismatch with the loaded nvidia module" % name)
            return "Invalid argument"
        proprietary = info["license"] == "NVIDIA"
        module = {
            "version": info.get("version"),
            "depends": depends,
            "open": not proprietary,
            "taint": "" if "intree" in info else "P" * proprietary + "O" + "E" * (not state["secure_boot"]),
            "compiler": info.get("lab_compiler"),
            "fault": info.get("lab_fault"),
            "options": dict(option.partition("=")[::2] for option in options),
        }
        if name == "nvidia" and not _probe(state, module):
            return "No such device"
        if name == "nouveau" and state["nouveau"] in ("bound", "busy"):
            for gpu in state["gpus"]:
                gpu["bound"] = gpu["bound"] or "nouveau"
        state["modules"][name] = module
    return None


def _probe(state, module):
    branch = numbers(module["version"])[0]
    taken = [gpu for gpu in state["gpus"] if gpu["bound"]]
    if taken:
        kernel_log("NVRM: The NVIDIA probe routine was not called for %d device(s)." % len(taken))
    for gpu in state["gpus"]:
        if gpu["bound"] or module["fault"] == "load":
            continue
        intro = "NVRM: The NVIDIA GPU {address} (PCI ID: 10de:{device:04x})\nNVRM: installed in this system ".format(
            **gpu
        )
        if branch > gpu["last_branch"]:
            kernel_log(
                "NVRM: The NVIDIA {name} GPU installed in this system is\n"
                "NVRM:  supported through the NVIDIA {last_branch}.xx Legacy drivers.".format(**gpu)
            )
        elif branch < gpu["first_branch"]:
            kernel_log(intro + "is not supported by the\nNVRM: NVIDIA %s driver release." % module["version"])
        elif module["open"] and numbers(gpu["capability"]) < (7, 5):
            kernel_log(
                intro + "is not supported by open\nNVRM: nvidia.ko because it does not include the required GPU\n"
                "NVRM: System Processor (GSP)."
            )
        else:
            gpu.update(bound="nvidia", initialised=module["open"] or numbers(gpu["capability"]) < (10, 0))
            if not gpu["initialised"]:
                kernel_log(intro + "requires use of the NVIDIA open kernel modules.")
                kernel_log("NVRM: GPU %s: RmInitAdapter failed! (0x22:0x56:884)" % gpu["address"])
    if not any(gpu["bound"] == "nvidia" for gpu in state["gpus"]):
        kernel_log("NVRM: No NVIDIA graphics adapter probed!")
        return False
    kernel_log("NVRM: loading " + views.driver_banner(module))
    return True


def release_gpus(state, driver):
    """Unbind a driver. Settings that live in the driver are lost; Ampere alone stores its MIG mode on the card."""
    for gpu in state["gpus"]:
        if gpu["bound"] == driver:
            gpu.update(bound=None, persistence=False, recovery_action="None")
            forget_settings(gpu)
            gpu["mig"] = gpu["mig"] and gpu["architecture"] == "Ampere"


def forget_settings(gpu):
    gpu.update(power_limit=gpu["max_power"], application_clocks=None, locked_clocks=None, mig_devices=[], mig_bare=[])


def delete(name):
    """Unload a module. Returns the reason why not, or None."""
    with Change() as state:
        if name not in state["modules"]:
            return "is not currently loaded"
        if use_count(state, name):
            users = dependants(state, name)
            return "is in use" + (" by: " + " ".join(users) if users else "")
        del state["modules"][name]
        release_gpus(state, name)
    return None


def load(name, *flags):
    """modprobe NAME. Returns the error message, or None."""
    status, steps = real("modprobe", "--show-depends", *flags, name)
    if status:
        return steps.strip()
    for step in steps.splitlines():
        verb, _, rest = step.partition(" ")
        error = insert(rest.split()[0], shlex.split(rest)[1:]) if verb == "insmod" else None
        if verb == "install" and call("sh", "-c", rest)[0]:
            error = "Invalid argument"
        if error and error != "File exists":
            return "modprobe: ERROR: could not insert '%s': %s" % (name.replace("-", "_"), error)
    return None


def _split(arguments):
    flags = set()
    for word in arguments:
        if word.startswith("-"):
            flags.update([word] if word.startswith("--") else ("-" + letter for letter in word[1:]))
    return flags, [word for word in arguments if not word.startswith("-") and "=" not in word]


def modprobe(arguments):
    flags, names = _split(arguments)
    simulated = set("-r --remove -a --all -q --quiet -v --verbose -b --use-blacklist -s --".split())
    if not names or flags - simulated:
        os.execv("/bin/kmod", ["modprobe", "--dry-run"] + arguments)
    if flags & {"-r", "--remove"}:
        errors = [_remove_with_dependencies(name.replace("-", "_")) for name in names]
    else:
        names = names if flags & {"-a", "--all"} else names[:1]
        errors = [load(name, *flags & {"-b", "--use-blacklist"}) for name in names]
    if any(errors):
        raise Exit("" if flags & {"-q", "--quiet"} else "\n".join(filter(None, errors)))


def _remove_with_dependencies(name):
    module = read()["modules"].get(name)
    if not module:
        return "modprobe: FATAL: Module %s not found." % name if real("modinfo", name)[0] else None
    if delete(name):
        return "modprobe: FATAL: Module %s is in use." % name
    for other in module["depends"]:
        _remove_with_dependencies(other)
    return None


def rmmod(arguments):
    errors = []
    for name in _split(arguments)[1]:
        name = name.replace("-", "_")
        reason = delete(name)
        if reason:
            errors.append("rmmod: ERROR: Module %s %s" % (name, reason))
    if errors:
        raise Exit("\n".join(errors))


def insmod(arguments):
    error = insert(os.path.abspath(arguments[0]))
    if error:
        raise Exit("insmod: ERROR: could not insert module %s: %s" % (arguments[0], error))


def lsmod(arguments):
    state = read()
    print("Module                  Size  Used by")
    for name in state["modules"]:
        print("%-19s %8d  %d %s" % (name, 16384, use_count(state, name), ",".join(dependants(state, name))))
