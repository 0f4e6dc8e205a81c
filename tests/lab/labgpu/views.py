"""Render the state as the files that boot.py mounts over /sys and /proc."""

import os
import struct

from . import nvml_view
from .state import MACHINE, RUN, dependants, fabric_is_up, link, use_count, working_gpus, write

VIEWS = RUN + "/views"
EFI_GLOBAL = "8be4df61-93ca-11d2-aa0d-00e098032b8c"
NVSWITCH = {"device": 0x22A3, "class": 0x068000, "link_width": 2, "max_link_width": 2, "link_speed": "5.0"}


ADAPTER = {"vendor": 0x15B3, "device": 0x1021, "class": 0x020700, "bound": "mlx5_core"}
PARAMETERS = {"ModifyDeviceFiles": "1", "DeviceFileUID": "0", "DeviceFileGID": "0", "DeviceFileMode": "438"}
PARAMETERS.update(RestrictProfilingToAdminUsers="1", EnableGpuFirmware="18")
SHOWN_AS = {"RestrictProfilingToAdminUsers": "RmProfilingAdminOnly"}


class Link(str):
    """A symbolic link's target."""


DIRECTORY = object()


def publish(state):
    files = {"version": state["banner"] + "\n", "osrelease": state["kernel"] + "\n", "modules": proc_modules(state)}
    for part in (_pci, _infiniband, _modules, _proc_driver, _firmware):
        files.update(part(state))
    _mirror(files)
    for name, text in (("cuda", _for_libcuda(state)), ("nvml", _for_nvml(state)), ("nccl", _for_nccl(state))):
        write("%s/%s.new" % (RUN, name), text)
        os.rename("%s/%s.new" % (RUN, name), "%s/%s" % (RUN, name))


def _mirror(files):
    """Make VIEWS hold exactly these files. Changed ones are rewritten in place, as some are mount points."""
    wanted = set()
    for name, content in files.items():
        path = os.path.join(VIEWS, name)
        if content is DIRECTORY:
            os.makedirs(path, exist_ok=True)
        elif isinstance(content, Link):
            if not os.path.islink(path) or os.readlink(path) != content:
                link(content, path)
        else:
            _update(path, content if isinstance(content, bytes) else content.encode())
        while path != VIEWS:
            wanted.add(path)
            path = os.path.dirname(path)
    for folder, folders, names in os.walk(VIEWS, topdown=False):
        for path in (os.path.join(folder, name) for name in folders + names):
            if path not in wanted:
                (os.rmdir if os.path.isdir(path) and not os.path.islink(path) else os.remove)(path)


def _update(path, content):
    if not os.path.exists(path):
        write(path, content)
        return
    with open(path, "r+b") as stream:
        if stream.read() != content:
            stream.seek(0)
            stream.write(content)
            stream.truncate()


def _pci(state):
    bridge = {"address": "0000:00:00.0", "vendor": 0x8086, "device": 0x2020, "class": 0x060000, "bound": None}
    switch_driver = "nvidia-nvswitch" if "nvidia" in state["modules"] else None
    switches = [
        dict(NVSWITCH, address="0000:%02x:00.0" % (0xC0 + index), bound=switch_driver)
        for index in range(state["nvswitches"])
    ]
    files = {"pci/drivers": DIRECTORY}
    for device in [bridge] + state["gpus"] + switches + [dict(ADAPTER, **port) for port in state["ports"]]:
        vendor, kind = device.get("vendor", 0x10DE), device.get("class", 0x030200)
        header = struct.pack("<HH4xI", vendor, device["device"], kind << 8 | 0xA1).ljust(64, b"\0")
        entries = {
            "vendor": "0x%04x\n" % vendor,
            "device": "0x%04x\n" % device["device"],
            "class": "0x%06x\n" % kind,
            "subsystem_vendor": "0x%04x\n" % vendor,
            "subsystem_device": "0x0000\n",
            "revision": "0xa1\n",
            "irq": "0\n",
            "numa_node": "0\n",
            "resource": "",
            "config": b"\xff" * 64 if device.get("fault") == "lost" else header,
        }
        if "link_width" in device:
            entries["current_link_width"] = "%d\n" % device["link_width"]
            entries["max_link_width"] = "%d\n" % device["max_link_width"]
            entries["current_link_speed"] = entries["max_link_speed"] = device["link_speed"] + " GT/s PCIe\n"
        if device["bound"]:
            entries["driver"] = Link("../../drivers/" + device["bound"])
            files["pci/drivers/{bound}/{address}".format(**device)] = Link("../../devices/" + device["address"])
        files.update({"pci/devices/%s/%s" % (device["address"], name): value for name, value in entries.items()})
    return files


def _infiniband(state):
    files = {"infiniband": DIRECTORY, "infiniband_verbs": DIRECTORY}
    for index, port in enumerate(state["ports"]):
        entries = {
            "board_id": "MT_0000000838\n",
            "device": Link("/sys/bus/pci/devices/" + port["address"]),
            "ports/1/link_layer": "InfiniBand\n",
            "ports/1/state": "4: ACTIVE\n" if port["up"] else "1: DOWN\n",
            "ports/1/phys_state": "5: LinkUp\n" if port["up"] else "2: Polling\n",
            "ports/1/rate": "%d Gb/sec (%dX NDR)\n" % (port["rate"], port["rate"] // 100),
            "ports/1/counters/link_downed": "0\n",
        }
        files.update({"infiniband/%s/%s" % (port["name"], name): value for name, value in entries.items()})
        if "ib_uverbs" in state["modules"]:
            files["infiniband_verbs/uverbs%d/ibdev" % index] = port["name"] + "\n"
    return files


def _for_nccl(state):
    lines = ["port %s:1 %d" % (port["name"], port["carries"] or port["rate"]) for port in state["ports"] if port["up"]]
    return "\n".join(lines + ["fault %s" % (state["nccl_fault"] or "none")]) + "\n"


def _modules(state):
    files = {"module/module/parameters/sig_enforce": "Y\n" if state["secure_boot"] else "N\n"}
    for name, module in state["modules"].items():
        folder = "module/%s/" % name
        files[folder + "refcnt"] = "%d\n" % use_count(state, name)
        files[folder + "initstate"] = "live\n"
        files[folder + "taint"] = module["taint"] + "\n"
        files[folder + "holders"] = DIRECTORY
        if module["version"]:
            files[folder + "version"] = module["version"] + "\n"
        for other in dependants(state, name):
            files[folder + "holders/" + other] = Link("../../" + other)
    return files


def proc_modules(state):
    return "".join(
        "%s 16384 %d %s Live 0x0000000000000000\n"
        % (name, use_count(state, name), "".join(other + "," for other in dependants(state, name)) or "-")
        for name in state["modules"]
    )


def driver_banner(module):
    if module["open"]:
        return "NVIDIA UNIX Open Kernel Module for %s  %s  Release Build  (lab@stand-in)  " % (
            MACHINE,
            module["version"],
        )
    return "NVIDIA UNIX %s Kernel Module  %s  Thu Jan  1 00:00:00 UTC 2026" % (MACHINE, module["version"])


def _proc_driver(state):
    files = {"driver": DIRECTORY}
    module = state["modules"].get("nvidia")
    if not module:
        return files
    files["driver/nvidia/version"] = "NVRM version: %s\nGCC version:  gcc version %s (GCC) \n" % (
        driver_banner(module),
        module["compiler"],
    )
    files["driver/nvidia/params"] = "".join(
        "%s: %d\n" % (SHOWN_AS.get(name, name), int(module.get("options", {}).get("NVreg_" + name, default), 0))
        for name, default in PARAMETERS.items()
    )
    files["driver/nvidia-caps/mig-minors"] = "".join(
        "gpu%d/gi%d/%saccess %d\n" % (gpu["minor"], instance, inner, 3 + gpu["minor"] * 135 + instance * 9 + offset)
        for gpu in state["gpus"]
        for instance in range(15 * gpu["has_mig"])
        for offset, inner in enumerate(("", "ci0/"))
    )
    for gpu in state["gpus"]:
        if gpu["bound"] == "nvidia":
            files["driver/nvidia/gpus/%s/information" % gpu["address"]] = (
                "Model: \t\t {name}\nIRQ:   \t\t 41\nGPU UUID: \t {uuid}\nVideo BIOS: \t {vbios}\nBus Type: \t PCIe\n"
                "DMA Size: \t 47 bits\nDMA Mask: \t 0x7fffffffffff\nBus Location: \t {address}\n"
                "Device Minor: \t {minor}\nGPU Excluded:\t No\n"
            ).format(**gpu)
    return files


def _firmware(state):
    on = state["secure_boot"]
    return {
        "firmware/efi/efivars/SecureBoot-" + EFI_GLOBAL: b"\x06\0\0\0" + (b"\1" if on else b"\0"),
        "firmware/efi/efivars/SetupMode-" + EFI_GLOBAL: b"\x06\0\0\0\0",
        "security/lockdown": "none [integrity] confidentiality\n" if on else "[none] integrity confidentiality\n",
    }


def _for_nvml(state):
    version = state["modules"].get("nvidia", {}).get("version")
    fabric = (3 if fabric_is_up() else 2) if state["nvswitches"] else 0
    return nvml_view.render(version, working_gpus(state), fabric, state["smi_hangs"])


def _for_libcuda(state):
    module = state["modules"].get("nvidia")
    lines = ["driver " + module["version"]] if module else []
    lines.append("uvm %d" % ("nvidia_uvm" in state["modules"]))
    if state["nvswitches"] and not fabric_is_up():
        lines.append("init 802")
    for gpu in working_gpus(state):
        if gpu["fault"] == "lost":
            continue
        fault = gpu["fault"] or module["fault"] or "none"
        for unit in gpu["mig_devices"] if gpu["mig"] else [gpu]:
            name = gpu["name"] + (" MIG " + unit["profile"] if gpu["mig"] else "")
            capability = gpu["capability"].replace(".", " ")
            lines.append(
                "gpu %s %s %s %d %s %s" % (unit["uuid"], gpu["address"], capability, unit["memory"], fault, name)
            )
    return "\n".join(lines) + "\n"
