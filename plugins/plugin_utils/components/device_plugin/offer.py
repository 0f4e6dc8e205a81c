# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a node should offer to the cluster, from its facts: resources, and the labels that describe them.

The names and values are those of NVIDIA's device plugin and GPU feature discovery, so others' manifests work.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ....module_utils.core.findings import Problem
from ....module_utils.gpu.signals import Gpu
from ...core.node import Node
from ...core.settings import Settings

DOMAIN = "nvidia.com/"
GPU = DOMAIN + "gpu"
# Every label that offer() can set. One that no longer holds is removed.
OUR_LABELS = re.compile(
    r"nvidia\.com/((gpu|mig-.+)\.(present|product|count|memory|replicas|sharing-strategy|family|compute\.m(aj|in)or)"
    r"|cuda\.(driver|runtime)-version\.\w+|mig\.strategy)"
)


@dataclass(frozen=True)
class Offer:
    # What the node's status.allocatable must say.
    resources: dict[str, int]
    labels: dict[str, str]
    mig_strategy: str
    replicas: int
    # The models, where one resource has several.
    mixed_models: list[str]


def offer(node: Node, settings: Settings) -> Offer:
    replicas = settings["k8s_device_plugin_replicas"]
    strategy = _mig_strategy(node, settings["k8s_device_plugin_mig_strategy"])
    devices = _devices(node, strategy)
    labels: dict[str, Any] = {f"{GPU}.present": "true", f"{DOMAIN}mig.strategy": strategy}
    mixed = []
    for resource, group in devices.items():
        products = sorted({device["product"] for device in group})
        mixed += products if len(products) > 1 else []
        labels[f"{resource}.count"] = len(group)
        labels[f"{resource}.replicas"] = replicas
        labels[f"{resource}.sharing-strategy"] = "time-slicing" if replicas > 1 else "none"
        if len(products) == 1:
            labels[f"{resource}.product"] = _label_value(products[0], "-SHARED" if replicas > 1 else "")
            # ECC takes a little from some cards of one model.
            labels[f"{resource}.memory"] = min(device["memory"] or 0 for device in group) or None
    labels.update(_architecture_labels(node))
    labels.update(_version_labels("driver", node.driver.get("loaded_version"), ("major", "minor", "revision")))
    labels.update(_version_labels("runtime", node.driver.get("max_cuda"), ("major", "minor")))
    return Offer(
        {resource: len(group) * replicas for resource, group in devices.items()},
        {key: str(value) for key, value in labels.items() if value not in (None, "")},
        strategy,
        replicas,
        mixed,
    )


def is_gpu_resource(name: str) -> bool:
    return name == GPU or name.startswith((GPU + ".", DOMAIN + "mig-"))


def _mig_strategy(node: Node, asked: str) -> str:
    gpus = node.usable_gpus
    sliced = [gpu for gpu in gpus if gpu.get("mig_enabled")]
    profiles = {device["profile"] for gpu in sliced for device in gpu["mig_devices"]}
    uniform = len(sliced) == len(gpus) and len(profiles) == 1 and all(gpu["mig_devices"] for gpu in sliced)
    if not sliced:
        return "none" if asked == "auto" else asked
    layout = [f"{gpu['pci_address']}: {_layout(gpu)}" for gpu in gpus]
    if not profiles and len(sliced) == len(gpus):
        raise Problem(
            "device-plugin-mig",
            "Every GPU is in MIG mode, and none has a MIG device to offer.",
            layout,
            "Create MIG devices with `nvidia-smi mig`, or turn MIG mode off.",
        )
    if asked == "none" or (asked == "single" and not uniform):
        raise Problem("device-plugin-mig", f"The MIG strategy {asked} cannot offer this node's GPUs.", layout)
    return ("single" if uniform else "mixed") if asked == "auto" else asked


def _layout(gpu: Gpu) -> str:
    if not gpu.get("mig_enabled"):
        return "whole"
    return ", ".join(str(device["profile"]) for device in gpu["mig_devices"]) or "MIG mode with no device"


def _devices(node: Node, strategy: str) -> dict[str, list[dict[str, Any]]]:
    devices = defaultdict(list)
    for gpu in node.usable_gpus:
        model = gpu.get("name") or ""
        if not gpu.get("mig_enabled"):
            devices[GPU].append({"product": model, "memory": gpu.get("memory_mib")})
            continue
        for device in gpu["mig_devices"]:
            profile = str(device["profile"]).replace("+", ".")
            resource = GPU if strategy == "single" else f"{DOMAIN}mig-{profile}"
            devices[resource].append({"product": f"{model} MIG {profile}", "memory": device.get("memory_mib")})
    return devices


def _architecture_labels(node: Node) -> dict[str, str]:
    kinds = {(gpu.get("architecture"), gpu.get("compute_capability")) for gpu in node.usable_gpus}
    if len(kinds) != 1:
        return {}
    family, capability = kinds.pop()
    major, _dot, minor = (capability or "").partition(".")
    family = "ada-lovelace" if family == "ada" else family
    return {f"{GPU}.family": family or "", f"{GPU}.compute.major": major, f"{GPU}.compute.minor": minor}


def _version_labels(what: str, version: str | None, parts: tuple[str, ...]) -> dict[str, str]:
    values = dict(zip(parts, version.split("."), strict=False), full=version) if version else {}
    return {f"{DOMAIN}cuda.{what}-version.{part}": value for part, value in values.items()}


def _label_value(text: str, suffix: str) -> str:
    words = "-".join(re.sub(r"[^A-Za-z0-9_. -]", "", text).split())[: 63 - len(suffix)].strip("-_.")
    return words and words + suffix
