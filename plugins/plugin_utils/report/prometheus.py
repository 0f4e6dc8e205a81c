# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""fleet.prom: the report in Prometheus' text format, for node_exporter's textfile collector."""

import datetime
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...module_utils.core.text import metric_labels
from .fleet import STATUSES, Fleet, Summary

METRICS = {
    "node_status": "1 for the node's status, 0 for the others.",
    "node_info": "The versions on the node.",
    "node_gpus": "GPUs by state.",
    "node_findings": "Findings by id and severity.",
    "node_proofs": "Proofs by name and status.",
    "node_unchecked": "Checks that could not run.",
    "node_result_timestamp_seconds": "When the node's result was written.",
    "skipped_files": "Node files that are damaged or of a newer format.",
}


def render(fleet: Fleet) -> bytes:
    series: dict[str, Counter[str]] = {metric: Counter() for metric in METRICS}
    series["skipped_files"][""] = len(fleet["skipped"])
    for name, node in fleet["nodes"].items():
        for metric, labels, value in _samples(node):
            series[metric][metric_labels({"node": name, **labels})] += value
    lines = []
    for metric, meaning in METRICS.items():
        lines += [f"# HELP gpufleet_{metric} {meaning}", f"# TYPE gpufleet_{metric} gauge"]
        lines += [f"gpufleet_{metric}{labels} {value}" for labels, value in series[metric].items()]
    return "\n".join([*lines, ""]).encode()


def _samples(node: Summary) -> Iterator[tuple[str, dict[str, Any], int]]:
    """Samples with the same labels add up."""
    yield from (("node_status", {"status": status}, int(node["status"] == status)) for status in STATUSES)
    yield "node_info", node["versions"], 1
    yield from (("node_gpus", {"state": gpu["state"]}, 1) for gpu in node["gpus"])
    yield from (("node_findings", {"id": item["id"], "severity": item["severity"]}, 1) for item in node["findings"])
    yield from (("node_proofs", {"name": item["name"], "status": item["status"]}, 1) for item in node["proofs"])
    yield "node_unchecked", {}, len(node["unchecked"])
    yield "node_result_timestamp_seconds", {}, int(datetime.datetime.fromisoformat(node["time"]).timestamp())
