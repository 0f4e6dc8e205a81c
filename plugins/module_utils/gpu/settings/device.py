# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reading and setting one GPU through NVML, whose codes are exact where nvidia-smi exits 0. Only in a child."""

import ctypes
import json
import os
from typing import Any, Dict, List, Optional

from ...core.files import read_text, write_atomically
from ...system.pci import normal_address
from ..nvml import INVALID_ARGUMENT, NO_FUNCTION, NOT_SUPPORTED, Nvml, NvmlError
from .mig import Mig
from .wanted import COMPUTE_MODES, Card

# The driver does not tell which clocks are locked, so we note what we have set.
LOCKED_CLOCKS = "/run/gpufleet/locked-clocks.json"
DEPRECATED, FIRST_TO_LOCK_CLOCKS = 26, 7
GRAPHICS, MEMORY = 0, 2


def locked_clocks() -> Dict[str, List[int]]:
    """By UUID. A driver that has been loaded again has forgotten them."""
    noted = json.loads(read_text(LOCKED_CLOCKS) or "{}")
    return dict(noted["gpus"]) if noted and noted["driver"] == _this_load() else {}


def _this_load() -> int:
    return os.stat("/sys/module/nvidia").st_ino if os.path.exists("/sys/module/nvidia") else 0


class Device:
    def __init__(self, nvml: Nvml, index: int) -> None:
        self.nvml, self.handle = nvml, nvml.device(index)
        self.subsystem, address = nvml.record("nvmlDeviceGetPciInfo_v3", self.handle, "32xI32s")
        self.address = normal_address(address.decode("ascii", "replace")) or ""
        self.uuid = nvml.text("nvmlDeviceGetUUID", self.handle)

    def read(self) -> Card:
        mig, ecc = (self._get(name, count=2) for name in ("MigMode", "EccMode"))
        persistence, mode, limit = (
            self._get(name) for name in ("PersistenceMode", "ComputeMode", "PowerManagementLimit")
        )
        limits = self._get("PowerManagementLimitConstraints", count=2)
        clocks = self._clock_range()
        application = [value for kind in (MEMORY, GRAPHICS) for value in self._get("ApplicationsClock", kind)]
        instances = Mig(self.nvml, self.handle)
        profiles = instances.profiles() if mig else []
        return Card(
            uuid=self.uuid,
            subsystem=self.subsystem,
            now={
                "persistence": bool(persistence[0]) if persistence else None,
                "mig": bool(mig[0]) if mig else None,
                "layout": (instances.layout(profiles) if mig[0] else []) if mig else None,
                "compute_mode": next((name for name, code in COMPUTE_MODES.items() if [code] == mode), None),
                "power_limit": limit[0] / 1000 if limit else None,
                "clocks": locked_clocks().get(self.uuid, []) if clocks else None,
                "application_clocks": application or None,
                "ecc": bool(ecc[0]) if ecc else None,
            },
            pending={"mig": bool(mig[1]) if mig else None, "ecc": bool(ecc[1]) if ecc else None},
            ranges={"power_limit": [value / 1000 for value in limits] or None, "clocks": clocks},
            profiles=profiles,
        )

    def set(self, key: str, value: Any) -> None:
        if key == "mig":
            # Whether it could be switched at once is a second result, which reading it back tells too.
            self.nvml.numbers("nvmlDeviceSetMigMode", self.handle, int(value))
        elif key == "layout":
            instances = Mig(self.nvml, self.handle)
            instances.arrange(instances.profiles(), value)
        elif key == "clocks":
            self._call("SetGpuLockedClocks" if value else "ResetGpuLockedClocks", *value)
            noted = {"driver": _this_load(), "gpus": {**locked_clocks(), self.uuid: value}}
            write_atomically(LOCKED_CLOCKS, json.dumps(noted).encode())
        elif key == "application_clocks":
            self._call("SetApplicationsClocks", *value)
        elif key == "power_limit":
            self._call("SetPowerManagementLimit", round(value * 1000))
        elif key == "compute_mode":
            self._call("SetComputeMode", COMPUTE_MODES[value])
        else:
            self._call({"persistence": "SetPersistenceMode", "ecc": "SetEccMode"}[key], int(value))

    def _call(self, name: str, *arguments: Any) -> None:
        self.nvml.call("nvmlDevice" + name, self.handle, *arguments)

    def _has(self, name: str, *arguments: Any) -> bool:
        try:
            self._call("Get" + name, *arguments)
            return True
        except NvmlError as error:
            if error.code in (INVALID_ARGUMENT, NOT_SUPPORTED, NO_FUNCTION, DEPRECATED):
                return False
            raise

    def _get(self, name: str, *arguments: int, count: int = 1) -> List[int]:
        results = [ctypes.c_uint() for _result in range(count)]
        return [result.value for result in results] if self._has(name, *arguments, *map(ctypes.byref, results)) else []

    def _list(self, name: str, *arguments: int) -> List[int]:
        values, count = (ctypes.c_uint * 1024)(), ctypes.c_uint(1024)
        return values[: count.value] if self._has(name, *arguments, ctypes.byref(count), values) else []

    def _clock_range(self) -> Optional[List[float]]:
        if self._get("CudaComputeCapability", count=2) < [FIRST_TO_LOCK_CLOCKS]:
            return None
        memory = self._list("SupportedMemoryClocks")
        steps = self._list("SupportedGraphicsClocks", max(memory)) if memory else []
        return [min(steps), max(steps)] if steps else None
