# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One configuration from a file in the format of NVIDIA's mig-parted."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ....module_utils.core.findings import Problem
from ....module_utils.gpu.settings.wanted import Card, Wanted
from ....module_utils.gpu.signals import Gpu
from ...core.collection import load_yaml
from ...core.node import Node
from ...core.settings import Settings
from . import typed

KEYS = {"devices", "device-filter", "mig-enabled", "mig-devices"}
MAX_BYTES = 1 << 20


def entries(settings: Settings, node: Node, cards: Mapping[str, Card]) -> list[tuple[list[Gpu], Wanted]]:
    path, name = settings["gpu_settings_mig_parted_file"], settings["gpu_settings_mig_parted_config"]
    if not path and not name:
        return []
    if not path:
        raise Problem("setting-invalid", "gpu_settings_mig_parted_config needs gpu_settings_mig_parted_file.")
    found = []
    try:
        for entry in _configuration(Path(path).expanduser(), name):
            if entry.keys() - KEYS or not isinstance(entry["mig-enabled"], bool):
                raise ValueError(f"an entry takes {', '.join(sorted(KEYS))}, and mig-enabled is true or false")
            filters = entry.get("device-filter") or []
            filters = filters if isinstance(filters, list) else [filters]
            matching = [gpu for gpu in node.gpus if not filters or any(_matches(item, gpu, cards) for item in filters)]
            listed = node.gpus if entry["devices"] == "all" or not matching else _listed(node, entry["devices"])
            instances = typed.counts(path, entry.get("mig-devices") or {})
            wanted = Wanted(mig=True, instances=instances) if entry["mig-enabled"] else Wanted(mig=False)
            found.append(([gpu for gpu in listed if gpu in matching], wanted))
    except (OSError, yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise Problem("setting-invalid", f"{path} cannot be used as mig-parted's file.", cause.splitlines()) from None
    if node.gpus and not any(gpus for gpus, _wanted in found):
        raise Problem("gpu-setting-invalid", f"No entry of that configuration in {path} is for this node's GPUs.")
    return found


def _configuration(path: Path, name: str | None) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError("it is larger than 1 MiB")
    content = load_yaml(path)
    if content["version"] != "v1":
        raise ValueError(f"its version is {content['version']}, not v1")
    configs = content["mig-configs"]
    if name not in configs and (name or len(configs) != 1):
        raise ValueError(f"set gpu_settings_mig_parted_config to one of: {', '.join(configs)}")
    return configs[name or next(iter(configs))]


def _listed(node: Node, indexes: list[int]) -> list[Gpu]:
    """One file serves nodes of several sizes."""
    return [typed.named(node, index) for index in indexes if int(index) < len(node.gpus)]


def _matches(item: Any, gpu: Gpu, cards: Mapping[str, Card]) -> bool:
    """Each id is the device's and then the vendor's. A second one is the subsystem's."""
    device, *subsystem = (int(part, 0) for part in str(item).split(":"))
    if f"{device & 0xFFFF:04x}:{device >> 16:04x}" != gpu["pci_id"]:
        return False
    if subsystem and gpu["pci_address"] not in cards:
        raise ValueError(f"the filter {item} names a subsystem, which only a working driver tells; install that first")
    return not subsystem or subsystem == [cards[gpu["pci_address"]]["subsystem"]]
