# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVSwitches and the service that they need."""

import re
import time
from typing import Any, Dict, Optional

from ...core.typed import TypedDict
from ...gpu import smi
from ...gpu.models import model_of
from ...gpu.rules.board import WAITING
from ...system import packages, pci, processes, switches
from ...system.host import Host

PACKAGE = re.compile(r"nvidia-fabric-?manager(?:-\d+)?$")
IMEX_PACKAGE = re.compile(r"nvidia-imex(?:-\d+)?$")
REGISTER_SECONDS = 240
_VERSION = re.compile(r"\d{3}(?:\.\d+)+")


class NvSwitch(TypedDict):
    present: bool
    needs_nvlsm: bool


class FabricManager(TypedDict):
    version: Optional[str]
    active: bool
    # In this mode the fabric waits until a hypervisor activates a partition.
    shared: bool


class Imex(TypedDict):
    version: Optional[str]


def collect(host: Host) -> Dict[str, Any]:
    needs_nvlsm = _has_managed_switch(host)
    found = {"present": switches.on_the_bus(host) or needs_nvlsm, "needs_nvlsm": needs_nvlsm}
    return {"nvswitch": found, "fabric_manager": _fabric_manager(host), "imex": _imex(host)}


def wait_until_registered(seconds: float = REGISTER_SECONDS) -> None:
    """The GPUs join the fabric some time after the service has started. If they never do, the examination says so."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not switches.are_shared(Host()):
        gpus = (smi.query(Host())["report"] or {}).get("gpus", ())
        if not any(gpu["fabric_state"] in WAITING for gpu in gpus):
            return
        time.sleep(2)


def _imex(host: Host) -> Optional[Imex]:
    packaged = [version for name, version in packages.database(host).versions.items() if IMEX_PACKAGE.match(name)]
    program = host.which("nvidia-imex")
    if not packaged and not program:
        return None
    version = _VERSION.search(" ".join(packaged) or host.run(["nvidia-imex", "--version"]).stdout)
    return {"version": version.group() if version else None}


def _has_managed_switch(host: Host) -> bool:
    """A Blackwell baseboard's switches show only as marked network adapters."""
    if not any((model_of(gpu["pci_id"]) or {}).get("needs_nvlsm") for gpu in pci.gpus(host)):
        return False
    if not host.is_root:
        host.could_not_check("NVSwitch", "Only root can read the adapter data that shows this board's switches.")
    # Without their driver, the adapters are on the PCI bus but not yet under infiniband.
    adapters = [path[:-6] + "vpd" for path in host.glob(pci.DEVICES + "/*/vendor") if host.value(path) == "0x15b3"]
    paths = host.glob("/sys/class/infiniband/*/device/vpd") or adapters
    return any(b"SW_MNG" in (host.read_bytes(path, 4096) or b"") for path in paths)


def _fabric_manager(host: Host) -> Optional[FabricManager]:
    program = host.which(switches.MANAGER)
    said = host.run([program, "--version"]).stdout if program else ""
    packaged = [version for name, version in packages.database(host).versions.items() if PACKAGE.match(name)]
    active = processes.is_running(host, switches.MANAGER)
    if not (program or packaged or active):
        return None
    version = _VERSION.search(" ".join([said] + packaged))
    return {"version": version.group() if version else None, "active": active, "shared": switches.are_shared(host)}
