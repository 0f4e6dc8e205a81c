# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The versions that a node runs, and which of its findings are about one of them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

ABOUT = {
    "peer-driver": "driver",
    "driver-below-minimum": "driver",
    "driver-library-mismatch": "driver",
    "driver-missing": "driver",
    "driver-not-loaded": "driver",
    "kernel-headers-missing": "kernel",
    "kernel-headers-third-party": "kernel",
    "kernel-too-old-for-driver": "kernel",
    "platform-unsupported": "os",
}
# These may be about a version that is only planned, so they count if they name the one that runs.
ABOUT_IF_NAMED = {
    "driver-end-of-life": ("driver",),
    "driver-held-back": ("driver",),
    "driver-too-old-for-cuda": ("driver", "cuda"),
    "driver-too-old-for-kernel": ("driver",),
    "driver-unsupported-gpu": ("driver",),
    "cuda-compiler-too-new": ("cuda",),
    "cuda-glibc-too-new": ("cuda",),
    "cuda-unsupported-gpu": ("cuda",),
}
MENTION = {"driver": re.compile(r"\b\d{3}(?:\.\d+)*"), "cuda": re.compile(r"(?<=CUDA )\d+(?:\.\d+)*")}
DRIFT = {"driver": re.compile(r"\bnvidia_driver_version\b"), "cuda": re.compile(r"\bcuda_version\b|no CUDA toolkit")}


def running(facts: Mapping[str, Any]) -> dict[str, str | None]:
    driver, cuda, system = (facts.get(key) or {} for key in ("nvidia_driver", "cuda", "gpu_node"))
    release = system.get("os") or {}
    found = {
        "driver": driver.get("loaded_version"),
        "flavor": driver.get("flavor"),
        "cuda": cuda.get("default"),
        "kernel": (system.get("kernel") or {}).get("release"),
        "os": " ".join(filter(None, (release.get("id"), release.get("version")))),
    }
    return {part: str(version) if version else None for part, version in found.items()}


def faulted(node: Mapping[str, Any]) -> list[dict[str, Any]]:
    """{part, value, id, severity} for each warning or error about a version in this summary."""
    return [
        {"part": part, "value": value, "id": item["id"], "severity": item["severity"]}
        for item in node["findings"]
        if item["severity"] != "info"
        for part, value in _subjects(item, node)
    ]


def _subjects(item: Mapping[str, Any], node: Mapping[str, Any]) -> Iterator[tuple[str, str | None]]:
    kind, versions = item["id"], node["versions"]
    if kind in ABOUT:
        yield ABOUT[kind], versions[ABOUT[kind]]
    elif parts := ABOUT_IF_NAMED.get(kind):
        yield from ((part, versions[part]) for part in parts if _names(item["message"], part, versions[part]))
    elif kind == "inventory-drift":
        yield from ((part, versions[part]) for part, clause in DRIFT.items() if clause.search(item["message"]))
    elif kind == "peer-vbios":
        odd = {gpu["vbios"] for gpu in node["gpus"] if f"{gpu['pci_address']}: {gpu['vbios']}" in item["evidence"]}
        yield from (("vbios", value) for value in sorted(odd, key=str))


def _names(message: str, part: str, version: str | None) -> bool:
    """In full, or by its branch or release."""
    return any(f"{version}.".startswith(f"{said}.") for said in MENTION[part].findall(message))
