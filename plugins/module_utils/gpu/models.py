# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a GPU's PCI id says about it, with no driver and no pci.ids on the node.

Ids and names come from the PCI ID Repository; branches and releases from NVIDIA's driver documentation and from the
device lists in its open kernel modules.
"""

from typing import Any, Dict, Optional

from ..system.pci import VENDOR

# compute capability: architecture, first branch, last branch, kernel modules
CAPABILITIES = {
    "3.0": ("kepler", None, "470", "proprietary"),
    "3.5": ("kepler", None, "470", "proprietary"),
    "3.7": ("kepler", None, "470", "proprietary"),
    "5.0": ("maxwell", None, "580", "proprietary"),
    "5.2": ("maxwell", None, "580", "proprietary"),
    "6.0": ("pascal", "367", "580", "proprietary"),
    "6.1": ("pascal", "367", "580", "proprietary"),
    "7.0": ("volta", "384", "580", "proprietary"),
    "7.5": ("turing", "410", None, "either"),
    "8.0": ("ampere", "450", None, "either"),
    "8.6": ("ampere", "455", None, "either"),
    "8.9": ("ada", "520", None, "either"),
    "9.0": ("hopper", "520", None, "either"),
    "10.0": ("blackwell", "570", None, "open"),
    "10.3": ("blackwell", "580", None, "open"),
    "12.0": ("blackwell", "570", None, "open"),
    "12.1": ("blackwell", "580", None, "open"),
}

# device id: name, compute capability
DEVICES = {
    "1021": ("Tesla K20Xm", "3.5"),
    "1022": ("Tesla K20c", "3.5"),
    "1023": ("Tesla K40m", "3.5"),
    "1024": ("Tesla K40c", "3.5"),
    "1028": ("Tesla K20m", "3.5"),
    "102d": ("Tesla K80", "3.7"),
    "118f": ("Tesla K10", "3.0"),
    "13bd": ("Tesla M10", "5.0"),
    "13f2": ("Tesla M60", "5.2"),
    "13f3": ("Tesla M6", "5.2"),
    "1431": ("Tesla M4", "5.2"),
    "15f7": ("Tesla P100 PCIe 12GB", "6.0"),
    "15f8": ("Tesla P100 PCIe 16GB", "6.0"),
    "15f9": ("Tesla P100 SXM2 16GB", "6.0"),
    "17fd": ("Tesla M40", "5.2"),
    "1b38": ("Tesla P40", "6.1"),
    "1bb3": ("Tesla P4", "6.1"),
    "1bb4": ("Tesla P6", "6.1"),
    "1db1": ("Tesla V100 SXM2 16GB", "7.0"),
    "1db2": ("Tesla V100 DGXS 16GB", "7.0"),
    "1db3": ("Tesla V100 FHHL 16GB", "7.0"),
    "1db4": ("Tesla V100 PCIe 16GB", "7.0"),
    "1db5": ("Tesla V100 SXM2 32GB", "7.0"),
    "1db6": ("Tesla V100 PCIe 32GB", "7.0"),
    "1db7": ("Tesla V100 DGXS 32GB", "7.0"),
    "1db8": ("Tesla V100 SXM3 32GB", "7.0"),
    "1df0": ("Tesla PG500-216", "7.0"),
    "1df2": ("Tesla PG503-216", "7.0"),
    "1df5": ("Tesla V100 SXM2 16GB", "7.0"),
    "1df6": ("Tesla V100S PCIe 32GB", "7.0"),
    "1eb4": ("T4G", "7.5"),
    "1eb8": ("Tesla T4", "7.5"),
    "20b0": ("A100 SXM4 40GB", "8.0"),
    "20b1": ("A100 PCIe 40GB", "8.0"),
    "20b2": ("A100 SXM4 80GB", "8.0"),
    "20b3": ("A100-SXM-64GB", "8.0"),
    "20b5": ("A100 PCIe 80GB", "8.0"),
    "20b6": ("PG506-232", "8.0"),
    "20b7": ("A30 PCIe", "8.0"),
    "20b8": ("A100X", "8.0"),
    "20b9": ("A30X", "8.0"),
    "20bd": ("A800 SXM4 40GB", "8.0"),
    "20f1": ("A100 PCIe 40GB", "8.0"),
    "20f3": ("A800-SXM4-80GB", "8.0"),
    "20f5": ("A800 80GB PCIe", "8.0"),
    "20f6": ("A800 40GB PCIe", "8.0"),
    "20fd": ("AX800 Converged Accelerator", "8.0"),
    "2235": ("A40", "8.6"),
    "2236": ("A10", "8.6"),
    "2237": ("A10G", "8.6"),
    "2238": ("A10M", "8.6"),
    "230e": ("H20 NVL16", "9.0"),
    "2321": ("H100L 94GB", "9.0"),
    "2322": ("H800 PCIe", "9.0"),
    "2324": ("H800", "9.0"),
    "2329": ("H20", "9.0"),
    "232c": ("H20 HBM3e", "9.0"),
    "2330": ("H100 SXM5 80GB", "9.0"),
    "2331": ("H100 PCIe", "9.0"),
    "2335": ("H200 SXM 141GB", "9.0"),
    "2337": ("H100 SXM5 64GB", "9.0"),
    "2338": ("H100 SXM5 96GB", "9.0"),
    "2339": ("H100 SXM5 94GB", "9.0"),
    "233a": ("H800L 94GB", "9.0"),
    "233b": ("H200 NVL", "9.0"),
    "2342": ("GH200 120GB / 480GB", "9.0"),
    "2348": ("GH200 144G HBM3e", "9.0"),
    "25b6": ("A2 / A16", "8.6"),
    "26b5": ("L40", "8.9"),
    "26b9": ("L40S", "8.9"),
    "26ba": ("L20", "8.9"),
    "27b6": ("L2", "8.9"),
    "27b8": ("L4", "8.9"),
    "2901": ("B200", "10.0"),
    "2909": ("HGX B200 168GB", "10.0"),
    "2920": ("TS4 / B100", "10.0"),
    "2941": ("HGX GB200", "10.0"),
    "29bc": ("B100", "10.0"),
    "2bb5": ("RTX PRO 6000 Blackwell Server Edition", "12.0"),
    "2c3a": ("RTX PRO 4500 Blackwell Server Edition", "12.0"),
    "2e12": ("GB10", "12.1"),
    "3182": ("B300 SXM6 AC", "10.3"),
    "31a1": ("GB300 MaxQ", "10.3"),
    "31c2": ("GB300", "10.3"),
    "31c3": ("GB300", "10.3"),
}

# For other ids: first id, last id, compute capability
RANGES = (
    ("0fc0", "0fff", "3.0"),
    ("1001", "102a", "3.5"),
    ("102e", "103f", "3.5"),
    ("1180", "11ff", "3.0"),
    ("1280", "130b", "3.5"),
    ("1340", "139d", "5.0"),
    ("13b0", "13bd", "5.0"),
    ("13be", "1436", "5.2"),
    ("15c2", "15ff", "6.0"),
    ("1613", "1676", "5.2"),
    ("1725", "172f", "6.0"),
    ("174d", "179c", "5.0"),
    ("17c2", "17fd", "5.2"),
    ("1b00", "1d56", "6.1"),
    ("1d81", "1df6", "7.0"),
    ("1e02", "1ff9", "7.5"),
    ("2080", "20ff", "8.0"),
    ("2182", "21d1", "7.5"),
    ("2200", "223f", "8.6"),
    ("2302", "23f0", "9.0"),
    ("2414", "25fb", "8.6"),
    ("2681", "28f8", "8.9"),
    ("2900", "29f1", "10.0"),
    ("2b85", "2df9", "12.0"),
    ("2e03", "2e2a", "12.1"),
    ("2f04", "2f58", "12.0"),
    ("3180", "31fe", "10.3"),
)

# Boards that came later than their architecture: the first release of each branch that names the board. A branch
# between two of these does not know it; every branch after the last one does.
FIRST_LISTED = {
    "20bd": "535.104.05 545.23.06",
    "20fd": "535.154.05 550.40.07",
    "230e": "570.133.07 575.51.02 580.82.07 590.44.01",
    "2321": "535.54.03 545.23.06",
    "2322": "525.53 530.41.03 535.43.02",
    "2324": "525.105.17 530.41.03 535.43.02",
    "2329": "535.161.07 550.54.14 555.42.02",
    "232c": "535.216.03 550.127.08 565.77 570.86.15",
    "2330": "525.85.05 530.30.02",
    "2331": "520.56.06",
    "2335": "550.90.07 555.42.06 560.28.03",
    "2337": "550.40.07",
    "2339": "525.105.17 530.41.03 535.43.02",
    "233a": "535.54.03 545.23.06",
    "233b": "565.57.01",
    "2342": "535.129.03 545.29.02 550.40.07",
    "2348": "565.57.01",
    "26b5": "525.60.11 530.30.02",
    "26b9": "535.104.05 545.23.06",
    "26ba": "535.154.05 550.40.07",
    "27b6": "535.154.05 550.40.07",
    "27b8": "525.78.01 530.30.02",
    "2901": "570.86.15",
    "2941": "570.124.04 575.51.02",
    "2bb5": "575.51.02",
    "2c3a": "580.142",
    "2e12": "580.119.02 590.48.01 595.45.04",
    "3182": "580.82.07 590.44.01",
    "31c2": "580.82.07 590.44.01",
}

OPEN_ONLY = ("2342", "2348")
# In a rack, these reach the GPUs of other nodes only through the IMEX daemon.
NEEDS_IMEX = ("2941", "31a1", "31c2", "31c3")
# Their NVSwitches are not on the PCI bus, and need the NVLink subnet manager.
NEEDS_NVLSM = ("2901", "2909", "29bc", "3182")


# Modules on a baseboard, by the number of their NVLinks. A card in a slot has links only where a bridge is fitted.
NVLINKS = {
    6: ("1db1", "1db5", "1db8"),
    12: ("20b0", "20b2"),
    18: ("2330", "2335", "2337", "2338", "2339", "2901", "2941", "3182", "31c2"),
}
# They reach the processor over NVLink, and keep one PCIe lane for set-up.
BESIDE_GRACE = ("2342", "2348", "2941", "2e12", "31a1", "31c2", "31c3")
# Up to here, every id that the ranges lack is a Fermi or older. Branch 390 was the last for any of them.
FIRST_MAXWELL = "1340"
BEFORE_KEPLER = {"name": None, "compute_capability": None, "last_branch": "390", "kernel_modules": "proprietary"}


def model_of(pci_id: Optional[str]) -> Optional[Dict[str, Any]]:
    """The model behind an id such as 10de:1db6, or None if the table does not know it."""
    vendor, _colon, device = (pci_id or "").lower().partition(":")
    if vendor != VENDOR or len(device) != 4:
        return None
    in_range = next((capability for first, last, capability in RANGES if first <= device <= last), None)
    name, capability = DEVICES.get(device, (None, in_range))
    if capability is None:
        return dict(BEFORE_KEPLER) if device < FIRST_MAXWELL else None
    architecture, first_branch, last_branch, kernel_modules = CAPABILITIES[capability]
    first_listed = FIRST_LISTED.get(device, "").split()
    return {
        "name": name,
        "architecture": architecture,
        "compute_capability": capability,
        "first_branch": first_listed[0].split(".")[0] if first_listed else first_branch,
        "last_branch": last_branch,
        "kernel_modules": "open" if device in OPEN_ONLY else kernel_modules,
        "first_listed": first_listed,
        "needs_nvlsm": device in NEEDS_NVLSM,
        "needs_imex": device in NEEDS_IMEX,
    }


def nvlinks_of(pci_id: Optional[str]) -> Optional[int]:
    return next((count for count, devices in NVLINKS.items() if (pci_id or "")[5:] in devices), None)


def may_have_nvlink(pci_id: Optional[str]) -> bool:
    """NVLink came with the P100. Ada and the workstation Blackwells have none."""
    capability = (model_of(pci_id) or {"compute_capability": "newer"})["compute_capability"]
    return capability in ("6.0", "7.0", "7.5", "8.0", "8.6", "9.0", "10.0", "10.3", "newer")
