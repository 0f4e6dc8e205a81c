# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVSwitches and the service that they need."""

import re
from typing import Any, Dict, Optional

from ...core.typed import TypedDict
from ...gpu.models import model_of
from ...system import packages, pci, processes
from ...system.host import Host

PROGRAM = "nv-fabricmanager"
PACKAGE = re.compile(r"nvidia-fabric-?manager(?:-\d+)?$")


class NvSwitch(TypedDict):
    present: bool
    needs_nvlsm: bool


class FabricManager(TypedDict):
    version: Optional[str]
    active: bool


def collect(host: Host) -> Dict[str, Any]:
    on_pci = not all(map(pci.is_for_a_guest, pci.switches(host)))
    needs_nvlsm = _has_managed_switch(host)
    present = on_pci or needs_nvlsm or bool(host.names_in("/proc/driver/nvidia-nvswitch/devices"))
    return {"nvswitch": {"present": present, "needs_nvlsm": needs_nvlsm}, "fabric_manager": _fabric_manager(host)}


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
    program = host.which(PROGRAM)
    said = host.run([program, "--version"]).stdout if program else ""
    packaged = [version for name, version in packages.database(host).versions.items() if PACKAGE.match(name)]
    active = processes.is_running(host, PROGRAM)
    if not (program or packaged or active):
        return None
    version = re.search(r"\d{3}(?:\.\d+)+", " ".join([said] + packaged))
    return {"version": version.group() if version else None, "active": active}
