# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the report's outputs share in wording."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils.core.findings import Finding
from ..core.finding_catalog import SEVERITIES


def some(names: Sequence[str], limit: int) -> str:
    rest = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def by_cause(nodes: Mapping[str, Mapping[str, Any]]) -> dict[tuple[str, str], list[tuple[str, Finding]]]:
    """(severity, id) to its (node, finding) pairs: the worst first, then the most widespread."""
    causes = defaultdict(list)
    for name, node in nodes.items():
        for item in node["findings"]:
            causes[item["severity"], item["id"]].append((name, item))
    return dict(sorted(causes.items(), key=lambda cause: (SEVERITIES.index(cause[0][0]), -len(cause[1]), cause[0][1])))
