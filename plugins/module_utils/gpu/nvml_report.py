# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A GPU's signals from NVML, in the form that `smi.parse_report` gives them. No CUDA context is made."""

import ctypes
from typing import Any, Callable, Dict, Iterable, List, Optional

from ..system.pci import normal_address
from . import nvml
from .models import may_have_nvlink, model_of
from .nvml import Field, Nvml, NvmlError

# Field ids. Those above 250 have moved between releases, and so are not used.
CORRECTED, UNCORRECTED, LIFE_CORRECTED, LIFE_UNCORRECTED = 3, 4, 5, 6
RETIRED, RETIREMENT_PENDING, PCIE_REPLAYS, RECOVERY_ACTION = (29, 30), 31, 94, 230
LINK_STATE, LINK_ASLEEP, LINK_BIT_ERRORS = 165, 2, 220
# For each link, and the totals that drivers before 525 have in their place.
LINK_COUNTERS = {
    "replays": ((161,), (52,)),
    "recoveries": ((162, 215), (59,)),
    "crc_errors": ((163, 208, 211), (38, 45)),
}
MAX_LINKS = 18

ACTIONS = {0: None, 1: "Reset", 2: "Reboot", 3: "Drain P2P", 4: "Drain and Reset", 5: "Recover IMEX Domain"}
SLOWDOWNS = {
    0x4: "sw_power_cap",
    0x8: "hw_slowdown",
    0x20: "sw_thermal_slowdown",
    0x40: "hw_thermal_slowdown",
    0x80: "hw_power_brake_slowdown",
}
BRANDS = {5: "GeForce", 6: "Titan"}
VIRTUALIZATION = {0: "None", 1: "Pass-Through", 2: "VGPU", 3: "Host VGPU"}
FABRIC_STATES = {1: "Not Started", 2: "In Progress", 3: "Completed"}
# Two bits each, in which 1 is true and 2 is false.
FABRIC_MASK = {0: "degraded bandwidth", 2: "route recovery", 4: "unhealthy route", 6: "access timeout"}
FABRIC_SUMMARIES = {2: "unhealthy", 3: "limited capacity"}
TOO_OLD = (nvml.NO_FUNCTION, nvml.WRONG_VERSION)
ABSENT = (nvml.NOT_SUPPORTED, nvml.INVALID_ARGUMENT, nvml.NOT_FOUND)


def report(check_inforom: bool) -> Dict[str, Any]:
    library = Nvml()
    gpus, errors = [], []
    for index in range(*library.numbers("nvmlDeviceGetCount_v2")):
        try:
            gpus.append(_Reader(library, index).signals(check_inforom))
        except NvmlError as error:
            if error.code == nvml.NO_FUNCTION:
                raise
            errors.append(f"GPU {index}: {error}")
    version = library.text("nvmlSystemGetDriverVersion")
    library.call("nvmlShutdown")
    return {"driver_version": version, "gpus": gpus, "errors": errors}


class _Reader:
    def __init__(self, library: Nvml, index: int) -> None:
        self.nvml, self.index, self.device = library, index, library.device(index)
        *_old, device_id, _subsystem, address = library.record("nvmlDeviceGetPciInfo_v3", self.device, "16s5I32s")
        self.address = normal_address(address.decode("ascii", "replace"))
        self.pci_id = f"{device_id & 0xFFFF:04x}:{device_id >> 16:04x}"
        self.major = int(float((model_of(self.pci_id) or {"compute_capability": "99"})["compute_capability"] or 0))
        self.codes: List[int] = []
        self.unread: Dict[str, str] = {}
        self.too_old_for: List[str] = []

    def signals(self, check_inforom: bool) -> Dict[str, Any]:
        virtualization = VIRTUALIZATION.get(self.number("virtualization", "GetVirtualizationMode", needed=False))
        mig = self.ask("MIG", lambda: self.numbers("GetMigMode", 2)[0] == 1) if self.major >= 8 else None
        single = (CORRECTED, UNCORRECTED, LIFE_CORRECTED, LIFE_UNCORRECTED, RETIREMENT_PENDING, PCIE_REPLAYS, *RETIRED)
        values = self.fields("ECC and replay counters", [(field, 0) for field in (*single, RECOVERY_ACTION)])
        gpu = {
            "index": self.index,
            "pci_address": self.address,
            "pci_id": self.pci_id,
            "name": self.text("name", "GetName"),
            "uuid": self.text("UUID", "GetUUID"),
            "serial": self.text("serial", "GetSerial", needed=False),
            "brand": BRANDS.get(self.number("brand", "GetBrand", needed=False)),
            "virtualization": virtualization,
            "licence": self.ask("vGPU licence", self.licence) if virtualization == "VGPU" else None,
            "mig_enabled": mig,
            "mig_devices": self.ask("MIG instances", self.instances) if mig else [],
            "temperature_c": self.number("temperature", "GetTemperature", 0, needed=False),
            "utilization": self.ask("load", lambda: self.record("GetUtilizationRates", "II")[0], needed=False),
            "slowdowns": self.ask("slowdowns", self.slowdowns) or [],
            "link": {
                "width": self.number("PCIe width", "GetCurrPcieLinkWidth"),
                "max_width": self.number("PCIe width", "GetMaxPcieLinkWidth"),
            },
            "pcie": {
                "generation": self.number("PCIe speed", "GetCurrPcieLinkGeneration"),
                "max_generation": self.number("PCIe speed", "GetMaxPcieLinkGeneration"),
                "replays": values.get((PCIE_REPLAYS, 0)),
            },
            "nvlink": self.ask("NVLink", self.nvlink) if may_have_nvlink(self.pci_id) and not mig else None,
            **((self.major >= 9 and self.ask("fabric", self.fabric)) or {}),
            "health": self.health(values, check_inforom),
        }
        if gpu["mig_devices"] is None:
            gpu.update(mig_enabled=None, mig_devices=[])
        unread = [f"{signal}: {why}" for signal, why in self.unread.items()]
        return dict(gpu, lost=nvml.GPU_LOST in self.codes, unread=unread, too_old_for=self.too_old_for)

    def ask(self, signal: str, read: Callable[[], Any], needed: bool = True) -> Any:
        """None where the board has no such thing. Any other failure of a signal that is `needed` is an unknown."""
        try:
            return read()
        except NvmlError as error:
            self.failed(signal, error, needed)
            return None

    def failed(self, signal: str, error: NvmlError, needed: bool) -> None:
        self.codes.append(error.code)
        if not needed and error.code in TOO_OLD:
            self.too_old_for.append(signal)
        elif needed and error.code not in (*ABSENT, nvml.RESET_REQUIRED):
            self.unread[signal] = str(error)

    def numbers(self, name: str, count: int, *arguments: int) -> Any:
        return self.nvml.numbers("nvmlDevice" + name, self.device, *arguments, count=count)

    def number(self, signal: str, name: str, *arguments: int, needed: bool = True) -> Any:
        return self.ask(signal, lambda: self.numbers(name, 1, *arguments)[0], needed)

    def text(self, signal: str, name: str, needed: bool = True) -> Any:
        return self.ask(signal, lambda: self.nvml.text("nvmlDevice" + name, self.device), needed)

    def record(self, name: str, layout: str, version: int = 0) -> Any:
        return self.nvml.record("nvmlDevice" + name, self.device, layout, version)

    def fields(self, signal: str, wanted: Iterable[Field]) -> Dict[Field, Any]:
        answers = self.ask(signal, lambda: self.nvml.fields(self.device, wanted)) or {}
        for (field, _scope), (code, _value) in answers.items():
            if code:
                self.failed(signal, NvmlError(f"field {field}", code, self.nvml.explain(code)), True)
        return {field: value for field, (code, value) in answers.items() if not code}

    def slowdowns(self) -> List[str]:
        renamed = hasattr(self.nvml.library, "nvmlDeviceGetCurrentClocksEventReasons")
        function = f"nvmlDeviceGetCurrentClocks{'Event' if renamed else 'Throttle'}Reasons"
        (mask,) = self.nvml.numbers(function, self.device, kind=ctypes.c_ulonglong)
        return [name for bit, name in SLOWDOWNS.items() if mask & bit]

    def instances(self) -> List[Dict[str, int]]:
        found = []
        for index in range(*self.numbers("GetMaxMigDeviceCount", 1)):
            try:
                self.nvml.numbers("nvmlDeviceGetMigDeviceHandleByIndex", self.device, index, kind=ctypes.c_void_p)
                found.append({"index": index})
            except NvmlError as error:
                if error.code != nvml.NOT_FOUND:
                    raise
        return found

    def licence(self) -> Optional[str]:
        # Three features, each with its code, whether it is licensed, two texts, whether it is on, and its expiry.
        supported, count, *features = self.record("GetGridLicensableFeatures_v4", "iI" + "4xI256xI16x" * 3)
        states = [state for state, enabled in list(zip(features[::2], features[1::2]))[:count] if enabled]
        return ("Licensed" if any(states) else "Unlicensed") if supported and states else None

    def nvlink(self) -> Optional[Dict[str, Any]]:
        states = {link: self.number("NVLink", "GetNvLinkState", link) for link in range(MAX_LINKS)}
        links = [link for link, state in states.items() if state is not None]
        each = [field for per_link, _total in LINK_COUNTERS.values() for field in per_link] + [
            LINK_STATE,
            LINK_BIT_ERRORS,
        ]
        totals = [(field, 0) for _per_link, total in LINK_COUNTERS.values() for field in total]
        values = (
            self.fields("NVLink errors", [(field, link) for field in each for link in links] + totals) if links else {}
        )
        down = [link for link in links if not states[link] and values.get((LINK_STATE, link)) != LINK_ASLEEP]
        found: Dict[str, Any] = {"active": len(links) - len(down), "down": down}
        for name, choices in LINK_COUNTERS.items():
            counts = [[value for (field, _link), value in values.items() if field in fields] for fields in choices]
            found[name] = sum(counts[0] or counts[1]) if any(counts) else None
        rates = [value for (field, _link), value in values.items() if field == LINK_BIT_ERRORS]
        found["bit_error_rate"] = max(((value >> 8 & 15) * 10.0 ** -(value & 255) for value in rates), default=None)
        return None if "NVLink" in self.unread else found

    def fabric_record(self) -> Any:
        """The newest form that the driver has."""
        for layout, version in (("4x16xI4xBIB3x", 3), ("4x16xI4xBI", 2)):
            try:
                return (*self.record("GetGpuFabricInfoV", layout, version), 0)[:4]
            except NvmlError as error:
                if error.code not in TOO_OLD:
                    raise
        return (*self.record("GetGpuFabricInfo", "16xI4xB3x"), 0, 0)

    def fabric(self) -> Dict[str, Any]:
        status, state, mask, summary = self.fabric_record()
        said = self.nvml.explain(status) if status else "Success"
        signs = [name for shift, name in FABRIC_MASK.items() if mask >> shift & 3 == 1]
        signs += ["incorrect configuration"] * (mask >> 8 & 15 >= 2)
        return {
            "fabric_state": FABRIC_STATES.get(state),
            "fabric_status": None if status == nvml.NOT_SUPPORTED else said,
            "fabric_health": signs + ([FABRIC_SUMMARIES[summary]] if summary in FABRIC_SUMMARIES else []),
        }

    def health(self, values: Dict[Field, Any], check_inforom: bool) -> Dict[str, Any]:
        """What these newer calls tell, an older driver shows too: through an Xid or the uncorrectable errors."""
        rows = sram = repair = beyond_repair = None
        if self.major >= 8:
            rows = self.ask("row remapping", lambda: self.numbers("GetRemappedRows", 4))
            sram = self.ask("SRAM limit", lambda: self.record("GetSramEccErrorStatus", "4xQQ72xI4x", 1), needed=False)
            repair = self.ask("pending repairs", lambda: self.record("GetRepairStatus", "4xII", 1), needed=False)
            beyond_repair = self.number("unrepairable memory", "GetUnrepairableMemoryFlag_v1", needed=False)
        if check_inforom:
            self.ask("infoROM", lambda: self.numbers("ValidateInforom", 0), needed=False)
        if (RECOVERY_ACTION, 0) not in values:
            self.too_old_for.append("recovery action")
        code = values.get((RECOVERY_ACTION, 0), 0)
        pages = [values[field, 0] for field in RETIRED if (field, 0) in values]
        pending = [
            flag
            for flag in (rows and rows[2], values.get((RETIREMENT_PENDING, 0)), *(repair or ()))
            if flag is not None
        ]
        return {
            "recovery_action": ACTIONS.get(code, f"number {code}")
            or ("Reset" if nvml.RESET_REQUIRED in self.codes else None),
            "correctable_errors": values.get((CORRECTED, 0)),
            "uncorrectable_errors": values.get((UNCORRECTED, 0)),
            "lifetime_correctable_errors": values.get((LIFE_CORRECTED, 0)),
            "lifetime_uncorrectable_errors": values.get((LIFE_UNCORRECTED, 0)),
            "lifetime_sram_errors": sram and sram[0] + sram[1],
            "remapped_rows": rows and rows[1],
            "retired_pages": sum(pages) if pages else None,
            "repair_pending": any(pending) if pending else None,
            "repair_failed": True if beyond_repair else rows and bool(rows[3]),
            "sram_threshold_exceeded": sram and bool(sram[2]),
            "inforom_corrupt": nvml.CORRUPT_INFOROM in self.codes if check_inforom else None,
        }
