# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""rollout.json: how far the latest upgrade has got."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.files import write_atomically
from ..core import run_identity
from .node_files import FORMAT
from .record import UNREADABLE

FILE = "rollout.json"


def save(folder: Path, progress: Mapping[str, Any]) -> None:
    write_atomically(str(folder / FILE), json.dumps({"format": FORMAT, **progress}).encode() + b"\n")


def read(folder: Path) -> dict[str, Any] | None:
    """As the page shows it. A run that was killed could not say so itself."""
    try:
        stored = json.loads((folder / FILE).read_bytes())
        killed = stored["state"] == "running" and run_identity.has_ended(stored["run"])
        return {
            "state": "cut short" if killed else str(stored["state"]),
            "started": str(stored["started"]),
            "time": str(stored["time"]),
            "halted": bool(stored["halted"]),
            "batch": int(stored["batch"]),
            "nodes": [
                {
                    **{key: str(node[key] or "") for key in ("name", "step", "driver")},
                    **{key: bool(node[key]) for key in ("done", "canary", "out_of_service")},
                }
                for node in stored["nodes"]
            ],
        }
    except (OSError, RecursionError, *UNREADABLE):
        return None
