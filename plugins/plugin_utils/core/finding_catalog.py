# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The kinds of finding, from catalog/findings: what each id means, how bad it is and what mends it."""

import functools
from collections.abc import Iterable
from typing import Any

from ...module_utils.core.findings import Finding
from .collection import ROOT, load_yaml

SEVERITIES = ("error", "warning", "info")


@functools.cache
def kinds() -> dict[str, dict[str, Any]]:
    files = sorted((ROOT / "catalog" / "findings").glob("*.yml"))
    return {kind: entry for path in files for kind, entry in load_yaml(path).items()}


def completed(findings: Iterable[Finding]) -> list[Finding]:
    """Each finding once, the worst first, with its kind's severity and fix where it has none of its own."""
    unique: dict[tuple[str, str], Finding] = {}
    for item in findings:
        kind = kinds().get(item["id"], {})
        severity = item.get("severity") or kind.get("severity", "error")
        whole: Finding = {**item, "severity": severity, "fix": item.get("fix") or kind.get("fix", "")}
        unique.setdefault((item["id"], item["message"]), whole)
    return sorted(unique.values(), key=lambda item: SEVERITIES.index(item["severity"]))


def explained(item: Finding) -> str:
    """A finding as the terminal shows it."""
    evidence = [f"  | {line}" for line in item["evidence"]]
    return "\n".join([f"[{item['id']}] {item['message']}", *evidence, f"  Fix: {item['fix']}"])
