# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The types of what is known of a GPU. nvidia-smi and NVML fill the same fields, so one set of rules reads both."""

from typing import List, Optional

from ..core.typed import TypedDict
from ..system.pci import Link, Upstream


class Pcie(TypedDict):
    generation: Optional[int]
    # The best that both the card and its slot can do.
    max_generation: Optional[int]
    replays: Optional[int]


class NvLink(TypedDict):
    active: int
    down: List[int]
    # Over all links, since the driver loaded.
    replays: Optional[int]
    recoveries: Optional[int]
    crc_errors: Optional[int]
    # The worst link's, from Blackwell on.
    bit_error_rate: Optional[float]


class Health(TypedDict):
    recovery_action: Optional[str]
    # These two count since the driver loaded.
    correctable_errors: Optional[int]
    uncorrectable_errors: Optional[int]
    lifetime_correctable_errors: Optional[int]
    lifetime_uncorrectable_errors: Optional[int]
    lifetime_sram_errors: Optional[int]
    # For uncorrectable errors. Cards before Ampere retire pages instead.
    remapped_rows: Optional[int]
    retired_pages: Optional[int]
    repair_pending: Optional[bool]
    repair_failed: Optional[bool]
    sram_threshold_exceeded: Optional[bool]
    inforom_corrupt: Optional[bool]


class Instance(TypedDict):
    gpu_instance: Optional[int]
    compute_instance: Optional[int]


class MigDevice(Instance):
    index: Optional[int]
    uuid: Optional[str]
    profile: Optional[str]
    memory_mib: Optional[int]


class Process(Instance):
    pid: Optional[int]
    name: Optional[str]
    type: Optional[str]


class Gpu(TypedDict):
    pci_address: str
    pci_id: Optional[str]
    name: Optional[str]
    brand: Optional[str]
    architecture: Optional[str]
    compute_capability: Optional[str]
    bound_driver: Optional[str]
    on_bus: Optional[bool]
    # Whether the firmware shows its console on this card.
    boot_display: Optional[bool]
    virtualization: Optional[str]
    licence: Optional[str]
    answers: Optional[bool]
    index: Optional[int]
    uuid: Optional[str]
    serial: Optional[str]
    minor: Optional[int]
    memory_mib: Optional[int]
    vbios: Optional[str]
    persistence: Optional[bool]
    power_limit_w: Optional[float]
    default_power_limit_w: Optional[float]
    power_w: Optional[float]
    clock_mhz: Optional[int]
    temperature_c: Optional[int]
    utilization: Optional[int]
    link: Optional[Link]
    upstream: Optional[Upstream]
    pcie: Optional[Pcie]
    nvlink: Optional[NvLink]
    mig_enabled: Optional[bool]
    fabric_state: Optional[str]
    fabric_status: Optional[str]
    # What the fabric says is wrong, in the words of rules/links.py.
    fabric_health: List[str]
    health: Optional[Health]
    mig_devices: List[MigDevice]
    processes: List[Process]
    slowdowns: List[str]
    # Under the hardware's own brakes, since the driver loaded.
    slowdown_seconds: Optional[int]
    # Signals that this board has and that could not be read, each with the reason.
    unread: List[str]
