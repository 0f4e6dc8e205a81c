# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""acceptance_expect: what the site says that a node must have."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ....module_utils.core.findings import Finding, Problem, finding
from ....module_utils.core.versions import belongs_to
from ....module_utils.gpu.rules.scene import Scene
from ....module_utils.gpu.signals import Gpu
from ...core.acceptance import RATES
from ...core.spelling import nearest
from .entry import Entry

NAME = "acceptance_expect"
TEXTS = ("model", "vbios", "driver")
# Each is a minimum, with the unit that may be typed beside it.
NUMBERS = {
    "gpus": "",
    "memory_mib": "MiB",
    "power_limit_w": "W",
    "pcie_width": "x",
    "pcie_generation": "Gen",
    "nvlinks": "",
    "rdma_ports": "",
    "rdma_rate_gbps": "Gb/s",
    **{name: rate.unit for name, rate in RATES.items()},
}
OF_A_GPU: dict[str, Callable[[Gpu], Any]] = {
    "model": lambda gpu: gpu["name"],
    "vbios": lambda gpu: gpu["vbios"],
    "memory_mib": lambda gpu: gpu["memory_mib"],
    "power_limit_w": lambda gpu: gpu["power_limit_w"],
    "pcie_width": lambda gpu: gpu["link"] and gpu["link"]["width"],
    "pcie_generation": lambda gpu: gpu["pcie"] and gpu["pcie"]["max_generation"],
    "nvlinks": lambda gpu: gpu["nvlink"] and gpu["nvlink"]["active"],
}


def read(typed: Mapping[str, Any]) -> dict[str, Any]:
    expected: dict[str, Any] = {}
    for key, value in ((str(key).strip(), value) for key, value in typed.items() if value is not None):
        if key not in (*TEXTS, *NUMBERS):
            raise Problem("setting-invalid", f"{NAME} has no {key}; the nearest is {nearest(key, [*TEXTS, *NUMBERS])}.")
        if key in TEXTS and isinstance(value, float):
            raise Problem(
                "setting-invalid",
                f"{NAME}.{key} is the number {value}, which YAML may have shortened.",
                fix="Put it in quotes.",
            )
        expected[key] = str(value).strip() if key in TEXTS else _number(key, value)
    return expected


def findings(entry: Entry) -> Iterator[Finding]:
    expected, scene = entry["expected"], Scene(entry["gpus"], [])
    of_the_node = {"gpus": len(entry["gpus"]), "driver": entry["driver"], "rdma_ports": len(entry["ports"])}
    lines = _differences(expected, of_the_node)
    for port in entry["ports"]:
        lines += [f"{port['name']} {line}" for line in _differences(expected, {"rdma_rate_gbps": port["rate_gbps"]})]
    if lines:
        yield finding("acceptance-mismatch", "The node is not as expected.", lines)
    for gpu in entry["gpus"]:
        if lines := _differences(expected, {key: value(gpu) for key, value in OF_A_GPU.items()}):
            yield scene.about(gpu, "acceptance-mismatch", "is not as expected", lines)
        if "power_limit_w" not in expected and is_capped(gpu, expected):
            said = f"may draw {gpu['power_limit_w']:g} W of its {gpu['default_power_limit_w']:g}"
            yield scene.about(gpu, "gpu-power-capped", said)


def is_capped(gpu: Gpu, expected: Mapping[str, Any]) -> bool:
    return (gpu["power_limit_w"] or float("inf")) < expected.get("power_limit_w", gpu["default_power_limit_w"] or 0)


def _number(key: str, value: Any) -> float:
    unit = f"(?:{re.escape(NUMBERS[key])})?"
    match = re.fullmatch(rf"\s*{unit}\s*(\d{{1,9}}(?:\.\d+)?)\s*{unit}\s*", str(value), re.IGNORECASE)
    if not match:
        message = f"{NAME}.{key} is {value!r}; it takes a number{f', in {NUMBERS[key]}' if NUMBERS[key] else ''}."
        raise Problem("setting-invalid", message)
    return float(match[1])


def _differences(expected: Mapping[str, Any], found: Mapping[str, Any]) -> list[str]:
    return [
        f"{key}: expected {expected[key]:{'' if key in TEXTS else 'g'}}, found {'nothing' if value is None else value}"
        for key, value in found.items()
        if key in expected and (value is None or not _meets(key, value, expected[key]))
    ]


def _meets(key: str, value: Any, wanted: Any) -> bool:
    if key == "driver":
        return belongs_to(value, wanted)
    if key == "model":
        # As whole words, or an L40S would pass for an L4.
        return set(re.split(r"[\s-]+", wanted.lower())) <= set(re.split(r"[\s-]+", value.lower()))
    return bool(value.lower() == wanted.lower() if key == "vbios" else value >= wanted)
