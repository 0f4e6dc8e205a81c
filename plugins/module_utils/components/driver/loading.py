# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Loading and unloading the driver's kernel modules, and the services that sit on them."""

import contextlib
import glob
import json
import os
from typing import Any, Dict, Iterable, List, Optional

from ...core.commands import require, run, which
from ...core.deleting import delete
from ...core.files import locked, read_text, write_atomically
from ...core.findings import Problem
from ...core.services import dependants, is_active
from ...system import processes
from ...system.host import Host
from ...system.processes import DAEMONS, other_holders
from . import facts as driver_facts
from . import gpu_settings, guests
from .facts import Driver
from .places import SUSPENDED, WATCH_FOLDER, WATCH_LOCK

RIVAL_MODULES = ("nouveau", "nova", "nova_core", "nova_drm")
# What an installer brings. Any other module that sits on these is a guest, such as nvidia_fs or gdrdrv.
OWN_MODULES = ("nvidia", "nvidia_modeset", "nvidia_drm", "nvidia_uvm", "nvidia_peermem", "nvidia_vgpu_vfio")
LOAD_TIMEOUT = 300
WATCH_SECONDS = 60


def observe() -> Driver:
    return driver_facts.collect(Host())


def start(unit: str) -> None:
    # systemd would go on with the unit of the previous release, whose arguments the new program may not take.
    if not is_active(unit) and "=yes" in run(["systemctl", "show", "--property=NeedDaemonReload", "--", unit]).stdout:
        require(run(["systemctl", "daemon-reload"], LOAD_TIMEOUT))
    result = run(["systemctl", "start", unit], LOAD_TIMEOUT)
    if not result.ok:
        journal = run(["journalctl", "--no-pager", "--boot", "--lines=10", "--output=cat", "--unit", unit])
        kind = "fabric-manager" if "fabricmanager" in unit else "driver-load-failed"
        raise Problem(kind, "The service {0} did not start.".format(unit), result.tail(3) + journal.tail())


def stacked_modules(folder: str = "/sys/module") -> List[str]:
    """The driver and all that depends on it, in an order in which they can be unloaded."""
    order: List[str] = []

    def visit(name: str) -> None:
        if name not in order and os.path.isdir(os.path.join(folder, name)):
            for holder in sorted(glob.glob(os.path.join(folder, name, "holders", "*"))):
                visit(os.path.basename(holder))
            order.append(name)

    visit("nvidia")
    return order


def guest_modules() -> List[str]:
    return [name for name in stacked_modules() if name not in OWN_MODULES]


def refuse_unloadable_guests() -> None:
    lost = [name for name in guest_modules() if not run(["modprobe", "--show-depends", name]).ok]
    if lost:
        raise Problem(
            "gpu-in-use",
            "Modules depend on the driver that modprobe could not load again.",
            lost,
            "Install them under /lib/modules and run depmod, or unload them yourself.",
        )


def unload(facts: Driver) -> Optional[List[str]]:
    """Take the driver out of the kernel and return the services that were stopped for it.

    Refuses under anyone's process. If the kernel will not let go, everything is put back and the result is None.
    Otherwise the next `ensure_loaded` brings back the modules, the services and the GPUs' settings.
    """
    loaded = stacked_modules()
    if not loaded:
        return []
    holders = other_holders(processes.all_holders(Host()))
    if holders:
        raise Problem("gpu-in-use", "The driver has to be unloaded, and processes are using the GPUs.", holders)
    refuse_unloadable_guests()
    daemons = [unit for unit in DAEMONS if is_active(unit)]
    stopped = daemons + dependants(daemons)
    _suspend(loaded, stopped, facts["smi"]["status"] == "ok")
    _wait_for_the_watch()
    for unit in daemons:
        require(run(["systemctl", "stop", unit], LOAD_TIMEOUT))
    for name in loaded:
        if not run(["rmmod", name], LOAD_TIMEOUT).ok:
            resume_after_failure()
            return None
    return stopped


def _wait_for_the_watch() -> None:
    """No further check opens the driver once it is suspended. If one is stuck in it, rmmod will say so."""
    if os.path.isdir(WATCH_FOLDER):
        with contextlib.suppress(Problem), locked(os.path.join(WATCH_FOLDER, WATCH_LOCK), WATCH_SECONDS):
            pass


def _suspend(modules: List[str], units: List[str], answers: bool) -> None:
    """What an earlier attempt noted counts, for it saw the node as the site had it."""
    earlier = _suspended()
    noted = {
        "modules": list(dict.fromkeys(earlier.get("modules", []) + modules)),
        "services": list(dict.fromkeys(earlier.get("services", []) + units)),
        "gpus": earlier.get("gpus") or (gpu_settings.read() if answers else []),
    }
    write_atomically(SUSPENDED, json.dumps(noted).encode(), 0o600)


def _suspended() -> Dict[str, Any]:
    return dict(json.loads(read_text(SUSPENDED) or "{}"))


def forget_suspended() -> None:
    delete(SUSPENDED)


def bring_back(noted: Dict[str, Any], units: Iterable[str]) -> Dict[str, Any]:
    """Modules, then the driver's daemons, for settings last only under them; then the settings and these units."""
    modules = [name for name in reversed(noted.get("modules", ())) if not os.path.isdir("/sys/module/" + name)]
    for name in modules:
        message = "The module {0} was loaded before, and does not load with this driver.".format(name)
        result = run(["modprobe", name], LOAD_TIMEOUT)
        if not result.ok and name not in OWN_MODULES and guests.rebuild(name):
            result = run(["modprobe", name], LOAD_TIMEOUT)
        require(result, "driver-load-failed", message)
    daemons = [unit for unit in noted.get("services", ()) if unit in DAEMONS and not is_active(unit)]
    for unit in daemons:
        start(unit)
    restored = gpu_settings.restore(noted.get("gpus") or [])
    others = [unit for unit in units if not is_active(unit)]
    for unit in others:
        start(unit)
    return {
        "changed": bool(modules or daemons or restored or others),
        "started": daemons + others,
        "restored": restored,
    }


def resume() -> None:
    noted = _suspended()
    bring_back(noted, noted.get("services", ()))
    forget_suspended()


def resume_after_failure() -> None:
    """As far as it goes: the failure that led here is the one to report, and the note stays for the next run."""
    with contextlib.suppress(Problem):
        resume()


def load() -> None:
    """Load the modules and make the device nodes, which nothing else does on a headless node."""
    for name in ("nvidia", "nvidia-uvm"):
        result = run(["modprobe", name], LOAD_TIMEOUT)
        if not result.ok:
            refused = "Key was rejected" in result.output or "Required key not available" in result.output
            log = [line for line in run(["dmesg"]).tail(200) if "NVRM" in line or "nvidia" in line]
            kind = "secure-boot-untrusted" if refused else "driver-load-failed"
            raise Problem(kind, "The kernel did not load the module {0}.".format(name), result.tail() + log[-12:])
    if which("nvidia-modprobe"):
        run(["nvidia-modprobe", "-c", "0", "-u"], LOAD_TIMEOUT)


def unload_or_refuse(facts: Driver) -> List[str]:
    stopped = unload(facts)
    if stopped is None:
        raise Problem(
            "gpu-in-use",
            "The kernel will not unload driver {0}.".format(facts["loaded_version"]),
            ["{0}: {1} users".format(name, count) for name, count in sorted(facts["modules"].items())],
            "Stop the display manager, or whatever else keeps these modules in use, and run again.",
        )
    return stopped


def ensure_unloaded(check_mode: bool) -> Dict[str, Any]:
    facts = observe()
    if facts["loaded_version"] and not check_mode:
        unload_or_refuse(facts)
    return {"changed": bool(facts["loaded_version"]), "reboot_required": False}


def ensure_loaded(version: str, companions: List[str], services: List[str], check_mode: bool) -> Dict[str, Any]:
    facts = observe()
    right = facts["loaded_version"] == version and facts["on_disk_flavor"] in (None, facts["flavor"])
    ready = right and "nvidia_uvm" in facts["modules"] and "/dev/nvidia-uvm" in facts["devices"]
    idle = [unit for unit in services if not is_active(unit)]
    result = {"changed": not ready or bool(idle or _suspended()), "reboot_required": False}
    if check_mode or not result["changed"]:
        return result
    if facts["loaded_version"] and not right and unload(facts) is None:
        return {"changed": False, "reboot_required": True}
    if not ready:
        load()
        loaded = observe()["loaded_version"]
        if loaded != version:
            raise Problem("driver-installs-mixed", "The kernel loaded driver {0}, not {1}.".format(loaded, version))
    for name in companions:
        require(run(["modprobe", name], LOAD_TIMEOUT), "driver-load-failed")
    for unit in services:
        start(unit)
    resume()
    return result
