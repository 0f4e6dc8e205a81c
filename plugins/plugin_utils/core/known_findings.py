# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""gpufleet_known_findings: what the site knows of and accepts."""

from collections.abc import Mapping
from typing import Any

from ...module_utils.core.findings import Problem
from ...module_utils.gpu.known import NAME
from ...module_utils.gpu.ours import normal_name
from .finding_catalog import kinds
from .spelling import nearest

FIELDS = {"id", "reason", "gpu"}


def read(settings: Mapping[str, Any] | None) -> list[dict[str, str]]:
    entries = []
    for typed in (settings or {}).get(NAME) or ():
        given = typed if isinstance(typed, Mapping) else {"id": typed}
        entry = {key: str(value).strip() for key, value in given.items() if value is not None}
        if "id" not in entry or entry.keys() - FIELDS:
            raise Problem("setting-invalid", f"An entry of {NAME} takes id, reason and gpu.", [str(typed)])
        if entry["id"] not in kinds():
            message = f"{NAME} has {entry['id']}, which is no finding; the nearest is {nearest(entry['id'], kinds())}."
            raise Problem("setting-invalid", message)
        if "gpu" in entry and not entry["gpu"].upper().startswith("GPU-"):
            entry["gpu"] = normal_name(entry["gpu"])
        entries.append(entry)
    return entries
