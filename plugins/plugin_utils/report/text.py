# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the report's outputs share in wording."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils.core.findings import Finding
from ..core.finding_catalog import SEVERITIES

# Control characters steer a terminal and are illegal in XML; half a surrogate pair cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(value: Any) -> str:
    return _UNPRINTABLE.sub("\ufffd", str(value))


def one_line(value: Any) -> str:
    return printable(" ".join(str(value).split()))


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
