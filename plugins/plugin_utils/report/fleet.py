# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""fleet.json: a summary of each node file that is in the report folder."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.findings import Problem
from . import cards, changes, identity, node_files, outliers, versions
from .record import Record
from .verdict import status_of

Fleet = dict[str, Any]
Summary = dict[str, Any]

STATUSES = ("failed", "unreachable", "warning", "healthy")
# The rest of a plan is detail for the roles, and stays in the node's file.
PLAN_SECTIONS = ("driver", "cuda", "fabric_manager", "kernel")
PLAN_LISTS = ("components", "changes")


def build(folder: Path, known: cards.Cards | None = None) -> Fleet:
    """`known` receives the records of all cards."""
    skipped: list[dict[str, str]] = []
    nodes, previous = {}, {}
    for record in node_files.read_all(folder, skipped):
        try:
            nodes[record["name"]] = summarize(record)
            previous[record["name"]] = record.get("previous")
            cards.join({} if known is None else known, (record.get("history") or {}).get("cards", {}).values())
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            problem = Problem("node-file-damaged", f"The file is damaged: a field cannot be read ({error!r}).")
            skipped.append(node_files.skip_note(node_files.file_of(folder, record["name"]), problem))
    outliers.compare(nodes)
    for name, node in nodes.items():
        node["status"] = status_of(node)
        node["changes"] = changes.since(previous[name], node)
        node["version_findings"] = versions.faulted(node)
        for gpu in node["gpus"]:
            gpu["state"] = _gpu_state(gpu, node)
    counts = Counter(node["status"] for node in nodes.values())
    return {
        "format": node_files.FORMAT,
        "time": node_files.now(),
        "counts": {status: counts[status] for status in STATUSES},
        "skipped": skipped,
        "nodes": nodes,
    }


def summarize(record: Record) -> Summary:
    """Every value gets its type here, so that a damaged file fails now and no output has to doubt one."""
    facts: dict[str, Any] = dict(record["facts"] or {})
    plan, settings = record["plan"] or {}, record["settings"] or {}
    system = facts.get("gpu_node") or {}
    gpus = [_gpu(gpu) for gpu in facts.get("nvidia_gpus") or ()]
    expected = _number(settings.get("gpufleet_expected_gpus"))
    unchecked = {**(system.get("unchecked") or {}), **(record.get("unchecked") or {})}
    return {
        **{
            key: value for key, value in record.items() if key in ("time", "purpose", "reachable", "findings", "proofs")
        },
        "facts_time": _text(record.get("facts_time")),
        "check_mode": bool(record.get("check_mode")),
        "groups": [str(group) for group in record["groups"]],
        "versions": versions.running(facts),
        "cpus": _number(system.get("cpus")),
        "gpus": gpus,
        "gpus_listed": facts.get("nvidia_gpus") is not None,
        **identity.remembered(record),
        "unfinished": bool(record.get("unfinished")),
        "missing_gpus": max((expected or len((record.get("history") or {}).get("gpus", ()))) - len(gpus), 0)
        if facts
        else 0,
        # In an acceptance a warning is not a pass.
        "strict": bool(settings.get("gpufleet_strict") or record.get("acceptance")),
        "in_acceptance": bool(record.get("acceptance")),
        "rdma_ports": _ports(system.get("rdma")),
        "rates": [
            _measure(item) for item in ((record.get("history") or {}).get("acceptance") or {}).get("measures", ())
        ],
        "wanted": {"driver": _text(settings.get("nvidia_driver_version")), "gpus": expected},
        "plan": {
            **{section: dict(plan[section]) if plan.get(section) else None for section in PLAN_SECTIONS},
            **{key: [str(item) for item in plan.get(key) or ()] for key in PLAN_LISTS},
        },
        "unchecked": {what: str(why) for what, why in unchecked.items()},
    }


def mark_departed(fleet: Fleet, left: Mapping[str, str]) -> None:
    """Such a node keeps its status, and its place in `counts`."""
    for name, node in fleet["nodes"].items():
        node["left_inventory"] = left.get(name)
    counts = Counter(node["status"] for node in fleet["nodes"].values() if node["left_inventory"])
    fleet["counts_left_inventory"] = {status: counts[status] for status in STATUSES}


def gpu_text(node: Summary) -> str:
    """Such as '8 x Tesla V100'."""
    counts = Counter(gpu["name"] or gpu["pci_id"] for gpu in node["gpus"])
    return ", ".join(f"{count} x {name}" for name, count in counts.items())


def _gpu_state(gpu: dict[str, Any], node: Summary) -> str:
    """failed, warning, busy or proved; else seen if the driver answers for it, else unknown."""
    if not node["reachable"]:
        return "unknown"
    # The kernel's log leaves the function number out of an address.
    names = [name.lower() for name in ((gpu["pci_address"] or "").rpartition(".")[0], gpu["uuid"]) if name]

    def is_named(*texts: Any) -> bool:
        return any(name in str(text).lower() for text in texts for name in names)

    said = {item["severity"] for item in node["findings"] if is_named(item["message"], *item["evidence"])}
    tried = {item["status"] for item in node["proofs"] if is_named(item["subject"], item.get("pci_address"))}
    if "error" in said or "failed" in tried:
        return "failed"
    if "warning" in said:
        return "warning"
    if tried:
        return "busy" if "busy" in tried else "proved"
    return "seen" if gpu["answers"] else "unknown"


def _gpu(gpu: dict[str, Any]) -> dict[str, Any]:
    link = gpu.get("link") or {}
    return {
        **{
            key: _text(gpu.get(key))
            for key in ("pci_address", "pci_id", "name", "vbios", "uuid", "serial", "bound_driver")
        },
        "answers": gpu.get("answers") is True,
        "memory_mib": _number(gpu.get("memory_mib")),
        "link": {key: _number(link.get(key)) for key in ("width", "max_width")},
        "mig_devices": len(gpu.get("mig_devices") or ()),
    }


def _ports(rdma: dict[str, Any] | None) -> list[float] | None:
    """The rates of those that work, or None on a node with no port for jobs."""
    ports = [port for port in (rdma or {}).get("ports", ()) if not port["ignored"]]
    return sorted(float(port["rate_gbps"] or 0) for port in ports if port["state"] == "ACTIVE") if ports else None


def _measure(item: dict[str, Any]) -> dict[str, Any]:
    return {**{key: _text(item[key]) for key in ("rate", "gpu", "model", "verdict")}, "value": float(item["value"])}


def _text(value: Any) -> str | None:
    return str(value) if value else None


def _number(value: Any) -> int | None:
    return None if value is None else int(value)
