# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""nodes/<host>.json: all that the latest run learnt about one node. docs/report.md describes the format."""

import datetime
import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

from ...module_utils.core.files import write_atomically
from ...module_utils.core.findings import Problem, finding, redact
from ...module_utils.facts.node import Facts
from ..core.finding_catalog import SEVERITIES
from ..core.node import FACT_KEYS, Node
from ..core.run_state import RunState, all_findings
from . import changes
from .record import Record
from .verdict import judged

FORMAT = 1
MAX_FILE_MIB = 16
MAX_NAME_LENGTH = 200
FIELD_TYPES: dict[str, Any] = {
    "name": str,
    "time": str,
    "purpose": str,
    "reachable": bool,
    "groups": list,
    "facts": dict | None,
    "settings": dict | None,
    "plan": dict | None,
    "findings": list,
    "proofs": list,
}


def now() -> str:
    return datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds")


def new_record(
    name: str, run: RunState, facts: Mapping[str, Any], groups: Iterable[str], check_mode: bool = False
) -> Record:
    plan, time = _without_credentials(run["plan"]), now()
    observed = facts.get("gpu_node") is not None
    return {
        "format": FORMAT,
        "name": name,
        "time": time,
        "purpose": run["purpose"],
        "check_mode": check_mode,
        "reachable": run["reachable"],
        "groups": sorted(groups),
        "findings": all_findings(run),
        "proofs": run["proofs"],
        "narrowed": bool(run.get("narrowed")),
        "unchecked": run.get("unchecked", {}),
        "acceptance": run.get("acceptance"),
        "settings": plan.pop("settings", None) if plan else None,
        "plan": plan,
        "facts_time": time if observed else None,
        "facts": cast(Facts, {key: facts.get(key) for key in FACT_KEYS}) if observed else None,
    }


def node_of(record: Record) -> Node:
    """The node as the planner reads it. The record must have facts."""
    return Node.from_facts(record["name"], record["facts"] or {}, tuple(record["groups"])).ignoring(record["settings"])


def file_of(folder: Path, host: str) -> Path:
    """An inventory may call a host anything, so the name is encoded to stay one visible file in nodes/."""
    name = quote(host, safe=":@+", errors="surrogatepass")
    if name.startswith("."):
        name = "%2E" + name[1:]
    if len(name) > MAX_NAME_LENGTH:
        name = f"{name[: MAX_NAME_LENGTH - 17]}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return folder / "nodes" / f"{name}.json"


def with_earlier(folder: Path, record: Record, among_peers: changes.PeerFindings | None = None) -> Record:
    """Judge a run's record beside the saved one. A node that could not be observed keeps its last known facts.

    With `among_peers`, the record also gets an outline of the saved run.
    """
    path, earlier = file_of(folder, record["name"]), None
    try:
        earlier = read(path) if path.exists() else None
        record = judged(record, earlier)
    except (Problem, AttributeError, KeyError, TypeError) as error:
        message = "The node's earlier file could not be read, so a failure that stood there is forgotten."
        lost = finding("node-file-damaged", message, [str(error)], "Run verify on this node.", "warning")
        record, earlier = judged({**record, "findings": [*record["findings"], lost]}, None), None
    if among_peers is not None:
        record["previous"] = changes.previous(earlier, among_peers)
    if earlier and record["facts"] is None:
        return {
            **record,
            "facts": earlier["facts"],
            "facts_time": earlier.get("facts_time"),
            "settings": earlier["settings"],
        }
    return record


def save(folder: Path, record: Record) -> None:
    write_atomically(str(file_of(folder, record["name"])), json.dumps(record).encode() + b"\n")


def read_all(folder: Path, skipped: list[dict[str, str]]) -> Iterator[Record]:
    """Each saved node of a report folder, one at a time. Unusable files go to `skipped` as {file, id, reason}."""
    for path in sorted((folder / "nodes").glob("*.json")):
        try:
            record = read(path)
            if file_of(folder, record["name"]).name != path.name:
                raise _damaged(f"it describes the node {record['name']}, whose file has another name")
        except Problem as problem:
            skipped.append(skip_note(path, problem))
        else:
            yield record


def skip_note(path: Path, problem: Problem) -> dict[str, str]:
    return {"file": f"nodes/{path.name}", "id": problem.finding["id"], "reason": str(problem)}


def read(path: Path) -> Record:
    try:
        if not path.is_file() or path.stat().st_size > MAX_FILE_MIB << 20:
            raise _damaged(f"it is not a plain file of at most {MAX_FILE_MIB} MiB")
        record = json.loads(path.read_bytes(), parse_float=_finite, parse_constant=_finite)
    except (OSError, ValueError, RecursionError) as error:
        raise _damaged(str(error)) from None
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise Problem("node-file-newer", f"It has format {version}, and this release reads format {FORMAT}.")
    if version != FORMAT:
        raise _damaged("it has no format number")
    _check_shape(record)
    return record


def _check_shape(record: dict[str, Any]) -> None:
    for key, expected in FIELD_TYPES.items():
        if key not in record or not isinstance(record[key], expected):
            raise _damaged(f"the field {key} is missing or of the wrong type")
    try:
        datetime.datetime.fromisoformat(record["time"])
    except ValueError:
        raise _damaged("the field time is not a date") from None
    if record["facts"] and not all(isinstance(record["facts"].get(key), dict) for key in FACT_KEYS[1:]):
        raise _damaged("its facts are incomplete")
    if not all(_has_text(item, "name", "subject", "status") for item in record["proofs"]):
        raise _damaged("a proof is incomplete")
    for item in record["findings"]:
        whole = _has_text(item, "id", "severity", "message", "fix") and isinstance(item.get("evidence"), list)
        if not whole or item["severity"] not in SEVERITIES:
            raise _damaged("a finding is incomplete")


def _finite(text: str) -> float | None:
    """Python would write NaN and infinity back, and no other reader of JSON accepts them."""
    return float(text) if math.isfinite(float(text)) else None


def _has_text(item: Any, *keys: str) -> bool:
    return isinstance(item, dict) and all(isinstance(item.get(key), str) for key in keys)


def _damaged(reason: str) -> Problem:
    return Problem("node-file-damaged", f"The file is damaged: {reason}.")


def _without_credentials(value: Any) -> Any:
    """A copy in which no address has a password or a query, where signed links keep their token."""
    if isinstance(value, dict):
        return {key: _without_credentials(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_credentials(item) for item in value]
    if isinstance(value, str) and "://" in value:
        return redact(value)
    return value
