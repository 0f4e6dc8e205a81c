# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The report as the terminal shows it: one line a node, then each finding once with its nodes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ansible import constants
from ansible.utils.display import Display

from ...module_utils.core.findings import Finding
from ...module_utils.core.text import one_line
from ..core.purpose import READ_ONLY
from .fleet import Fleet, Summary, gpu_text
from .text import by_cause, some

MAX_NAMES = 12
MAX_WORDINGS = 8
MAX_EVIDENCE = 6


def show(text: str) -> None:
    """Callbacks would quote and escape a task's message. One that prints JSON keeps the standard output to itself."""
    Display().display(text, stderr="json" in str(constants.DEFAULT_STDOUT_CALLBACK))


def render(fleet: Fleet, hosts: Iterable[str], folder: Path, notes: Iterable[str] = ()) -> str:
    """The given hosts in full, and the whole folder in one line."""
    nodes = {name: fleet["nodes"][name] for name in hosts if name in fleet["nodes"]}
    counts = ", ".join(f"{count} {status}" for status, count in fleet["counts"].items() if count)
    parts = [
        _table(nodes),
        _changes(nodes),
        *(_cause(severity, kind, cases) for (severity, kind), cases in by_cause(nodes).items()),
        _unchecked(nodes),
        [one_line(f"SKIPPED {item['file']}: {item['reason']}") for item in fleet["skipped"]],
        [one_line(note) for note in notes],
        [f"Fleet: {counts or 'no nodes'}. Report: {folder / 'fleet.html'}"],
    ]
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in parts)))


def _table(nodes: Mapping[str, Summary]) -> list[str]:
    header = ["NODE", "STATUS", "GPUS", "DRIVER", "CUDA", "PROOFS", "FINDINGS"]
    rows = [header] + [[one_line(cell or "-") for cell in _row(name, node)] for name, node in nodes.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows] if nodes else []


def _row(name: str, node: Summary) -> list[str | None]:
    proofs = Counter(item["status"] for item in node["proofs"])
    faults = list(dict.fromkeys(item["id"] for item in node["findings"] if item["severity"] != "info"))
    return [
        name,
        node["status"],
        gpu_text(node),
        _version(node, "driver"),
        _version(node, "cuda"),
        ", ".join(f"{count} {status}" for status, count in sorted(proofs.items())),
        some(faults, 3),
    ]


def _version(node: Summary, section: str) -> str | None:
    """What the node has, and in a dry run what it would get."""
    have, planned = node["versions"][section], (node["plan"][section] or {}).get("version")
    return f"{have or 'none'} -> {planned}" if _is_forecast(node) and planned and planned != have else have


def _is_forecast(node: Summary) -> bool:
    return bool(node["check_mode"]) and node["purpose"] not in READ_ONLY and node["status"] != "failed"


def _changes(nodes: Mapping[str, Summary]) -> Iterator[str]:
    alike = defaultdict(list)
    for name, node in nodes.items():
        if _is_forecast(node) and node["plan"]["changes"]:
            alike[tuple(node["plan"]["changes"])].append(name)
    for changes, names in alike.items():
        yield one_line(f"WOULD CHANGE on {some(names, MAX_NAMES)}")
        yield from (f"  - {one_line(change)}" for change in changes)


def _cause(severity: str, kind: str, cases: list[tuple[str, Finding]]) -> Iterator[str]:
    wordings: dict[tuple[str, str, tuple[str, ...]], list[tuple[str, Finding]]] = defaultdict(list)
    for name, item in cases:
        wordings[item["fix"] or "", item["message"], tuple(map(str, item["evidence"]))].append((name, item))
    shown = sorted(list(wordings)[:MAX_WORDINGS], key=lambda wording: wording[0])
    names = list(dict.fromkeys(name for name, _finding in cases))
    yield one_line(f"{severity.upper()} {kind} on {some(names, MAX_NAMES)}")
    for index, (fix, message, evidence) in enumerate(shown):
        alike = wordings[fix, message, evidence]
        who = f"{some([name for name, _finding in alike], 3)}: " if len(alike) < len(cases) else ""
        yield f"  {one_line(who + message)}"
        yield from (f"    | {one_line(line)}" for line in evidence[:MAX_EVIDENCE])
        if len(evidence) > MAX_EVIDENCE:
            yield f"    | ({len(evidence) - MAX_EVIDENCE} more lines in the report)"
        if fix and (index + 1 == len(shown) or shown[index + 1][0] != fix):
            yield f"  {'Next' if severity == 'info' else 'Fix'}: {one_line(fix)}"
    if len(wordings) > len(shown):
        yield f"  ({len(wordings) - len(shown)} more in the report)"
    if severity != "info":
        yield f"  See docs/findings.md#{one_line(kind)}"


def _unchecked(nodes: Mapping[str, Summary]) -> list[str]:
    alike = defaultdict(list)
    for name, node in nodes.items():
        for what, why in node["unchecked"].items():
            alike[what, why].append(name)
    return [one_line(f"NOT CHECKED {what} on {some(names, MAX_NAMES)}: {why}") for (what, why), names in alike.items()]
