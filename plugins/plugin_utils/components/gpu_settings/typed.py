# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The inventory's settings, as people type them, resolved for each GPU."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, cast

from ansible.module_utils.parsing.convert_bool import boolean

from ....module_utils.core.findings import Problem
from ....module_utils.gpu.settings.wanted import Wanted
from ....module_utils.gpu.signals import Gpu
from ....module_utils.system.pci import normal_address
from ...core.node import Node
from ...core.settings import Settings
from ...core.spelling import nearest

PREFIX, SOME = "gpu_settings_", "gpu_settings_for"
KEYS = ("power_limit", "clocks", "ecc", "compute_mode", "mig")
MODES = ("default", "exclusive_process")


def for_all(settings: Settings) -> Wanted:
    return read({key: settings[PREFIX + key] for key in KEYS}, PREFIX)


def for_some(settings: Settings, node: Node) -> Iterator[tuple[list[Gpu], Wanted]]:
    for entry in settings[SOME]:
        values = {str(key).strip(): value for key, value in entry.items()}
        for key in values.keys() - {"gpus", "model", *KEYS}:
            raise _invalid(f"{SOME} has no {key}; the nearest is {nearest(key, ['gpus', 'model', *KEYS])}.")
        if values.get("gpus") is None and values.get("model") is None:
            raise _invalid(f"Each entry of {SOME} needs gpus or model.")
        words = _words(values.get("model") or "")
        chosen = node.gpus if values.get("gpus") is None else [named(node, item) for item in _items(values["gpus"])]
        yield [gpu for gpu in chosen if words <= _words(gpu["name"] or "")], read(values, SOME + ": ")


def named(node: Node, name: Any) -> Gpu:
    """An index counts along the PCI bus, as nvidia-smi's does while every GPU works."""
    text = str(name).strip().lower()
    for index, gpu in enumerate(sorted(node.gpus, key=lambda gpu: gpu["pci_address"])):
        if text in (str(index), (gpu["uuid"] or "-").lower()) or normal_address(text) == gpu["pci_address"]:
            return gpu
    raise Problem("gpu-setting-invalid", f"The node has no GPU {name}.", [gpu["pci_address"] for gpu in node.gpus])


def read(values: Mapping[str, Any], prefix: str) -> Wanted:
    given = {key: values[key] for key in KEYS if values.get(key) not in (None, "")}
    wanted: dict[str, Any] = {}
    if "power_limit" in given:
        (watts,) = _numbers(prefix + "power_limit", given["power_limit"], "W", 1)
        wanted["power_limit"] = round(watts, 2)
    if "clocks" in given:
        clocks = _numbers(prefix + "clocks", given["clocks"], "MHz", 2)
        wanted["clocks"] = [int(min(clocks)), int(max(clocks))]
    if "ecc" in given:
        wanted["ecc"] = _switch(prefix + "ecc", given["ecc"])
    if "compute_mode" in given:
        wanted["compute_mode"] = re.sub(r"[\s-]+", "_", str(given["compute_mode"]).strip().lower())
        if wanted["compute_mode"] not in MODES:
            raise _invalid(f"{prefix}compute_mode is {given['compute_mode']!r}; it takes {' or '.join(MODES)}.")
    if isinstance(given.get("mig"), Mapping):
        wanted.update(mig=True, instances=counts(prefix + "mig", given["mig"]))
    elif "mig" in given:
        wanted["mig"] = _switch(prefix + "mig", given["mig"], ", or counts by profile such as {3g.40gb: 2}")
    return cast(Wanted, wanted)


def counts(name: str, given: Mapping[Any, Any]) -> dict[str, int]:
    for profile, count in given.items():
        if not re.fullmatch(r"[0-9]{1,4}", str(count).strip()):
            raise _invalid(f"{name} gives {profile} the count {count!r}; it takes a whole number.")
    return {str(profile).strip().lower().removeprefix("mig "): int(count) for profile, count in given.items()}


def _numbers(name: str, value: Any, unit: str, most: int) -> list[float]:
    parts = value if isinstance(value, list) else re.split(r"(?<=\S)\s*(?:,|-|–|to)\s*", str(value))
    found = [re.fullmatch(rf"\s*([0-9]{{1,6}}(?:\.[0-9]+)?)\s*(?:{unit})?\s*", str(part), re.I) for part in parts]
    if not all(found) or not 0 < len(found) <= most:
        raise _invalid(f"{name} is {value!r}; it takes a number{' or a range' * (most > 1)}, in {unit}.")
    return [float(match[1]) for match in found if match]


def _switch(name: str, value: Any, more: str = "") -> bool:
    try:
        return bool(boolean({"enabled": True, "disabled": False}.get(str(value).strip().lower(), value)))
    except TypeError:
        raise _invalid(f"{name} is {value!r}; it takes true or false{more}.") from None


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else str(value).split(",")


def _words(text: Any) -> set[str]:
    return set(re.findall(r"[^\s-]+", str(text).lower()))


def _invalid(message: str) -> Problem:
    return Problem("setting-invalid", message)
