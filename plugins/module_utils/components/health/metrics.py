# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A verdict in Prometheus' text format, for node_exporter's textfile collector. What is unknown has no sample."""

from typing import Any, Dict, Iterator, List, Mapping, Tuple

from ...core.text import metric_labels
from ...gpu.rules.card import ANY_BRAKE, BRAKES
from .state import FIT, UNFIT, UNKNOWN, Verdict

OF_THE_NODE = {
    "health_status": "1 for the node's verdict, 0 for the others.",
    "health_check_timestamp_seconds": "When the last check ran.",
    "health_paused": "1 while an upgrade pauses the checks.",
    "health_scheduler": "1 for what became of an unfit node: drained, theirs, limit or unchecked.",
    "health_finding": "1 for each error and warning, with its GPU if it has one.",
    "gpu_info": "Each GPU's model.",
    "gpu_fit": "0 while the GPU has an open fault.",
    "gpu_slowdown": "1 while this reason lowers the clocks.",
}
# Name: the place of its value in a GPU's signals, and its meaning.
OF_A_GPU = {
    "gpu_temperature_celsius": ("temperature_c", "The chip's temperature."),
    "gpu_ecc_corrected_total": ("health.lifetime_correctable_errors", "Corrected memory errors in the card's life."),
    "gpu_ecc_uncorrected_total": ("health.lifetime_uncorrectable_errors", "Uncorrectable ones."),
    "gpu_remapped_rows": ("health.remapped_rows", "Rows remapped for uncorrectable errors."),
    "gpu_retired_pages": ("health.retired_pages", "Retired pages, on cards before Ampere."),
    "gpu_repair_pending": ("health.repair_pending", "1 if a reset would set bad memory aside."),
    "gpu_pcie_lanes": ("link.width", "PCIe lanes in use."),
    "gpu_pcie_generation": ("pcie.generation", "The PCIe generation in use."),
    "gpu_pcie_replays_total": ("pcie.replays", "PCIe packets sent again."),
    "gpu_nvlinks_up": ("nvlink.active", "NVLinks that are up."),
    "gpu_nvlink_replays_total": ("nvlink.replays", "NVLink packets sent again."),
    "gpu_nvlink_recoveries_total": ("nvlink.recoveries", "Times that an NVLink was trained anew."),
    "gpu_nvlink_crc_errors_total": ("nvlink.crc_errors", "Damaged NVLink packets."),
}
IDENTITY = ("index", "uuid", "serial", "pci_address")

Sample = Tuple[str, Dict[str, Any], float]


def render(verdict: Verdict) -> str:
    meanings = dict(OF_THE_NODE, **{name: meaning for name, (_place, meaning) in OF_A_GPU.items()})
    series: Dict[str, Dict[str, float]] = {name: {} for name in meanings}
    for name, labels, value in _samples(verdict):
        series[name][metric_labels(labels)] = value
    lines: List[str] = []
    for name, meaning in meanings.items():
        kind = "counter" if name.endswith("_total") else "gauge"
        lines += [f"# HELP gpufleet_{name} {meaning}", f"# TYPE gpufleet_{name} {kind}"]
        lines += [f"gpufleet_{name}{labels} {int(value)}" for labels, value in series[name].items()]
    return "\n".join(lines) + "\n"


def _samples(verdict: Verdict) -> Iterator[Sample]:
    yield from (("health_status", {"status": status}, verdict["status"] == status) for status in (FIT, UNFIT, UNKNOWN))
    yield "health_check_timestamp_seconds", {}, verdict["time"]
    yield "health_paused", {}, verdict["paused"]
    for scheduler, outcome in verdict["schedulers"].items():
        yield "health_scheduler", {"scheduler": scheduler, "outcome": outcome}, 1
    for item in verdict["faults"] + [item for item in verdict["findings"] if item["severity"] != "info"]:
        yield "health_finding", dict(_identity(item.get("gpu") or {}), id=item["id"], severity=item["severity"]), 1
    faulty = {item["gpu"]["pci_address"] for item in verdict["faults"] if "gpu" in item}
    for gpu in verdict["gpus"]:
        yield from _of_a_gpu(gpu, gpu["pci_address"] in faulty)


def _of_a_gpu(gpu: Mapping[str, Any], faulty: bool) -> Iterator[Sample]:
    labels = _identity(gpu)
    yield "gpu_info", dict(labels, model=gpu["name"]), 1
    if faulty or gpu["answers"]:
        yield "gpu_fit", labels, not faulty
    for reason in (ANY_BRAKE, *BRAKES, "sw_thermal_slowdown") if gpu["answers"] else ():
        yield "gpu_slowdown", dict(labels, reason=reason), reason in gpu["slowdowns"]
    for name, (place, _meaning) in OF_A_GPU.items():
        group, _dot, key = place.partition(".")
        value = (gpu[group] or {}).get(key) if key else gpu[group]
        if value is not None:
            yield name, labels, value


def _identity(card: Mapping[str, Any]) -> Dict[str, Any]:
    return {key: card.get(key) for key in IDENTITY}
