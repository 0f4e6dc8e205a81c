# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's acceptance sheet: one page with no script and no link, to print, sign and send."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from ...module_utils.core.text import printable
from ...module_utils.gpu.burn_in import NAME as BURN_IN
from ..core.acceptance import RATES, Measure
from . import node_files
from .fleet import Summary, gpu_text
from .record import Record

FOLDER = "acceptance"
TEMPLATE = Path(__file__).with_name("assets") / "sheet.html"
YARDSTICKS = ("minimum", "floor", "like", "past")
MARKS = {"ok": "", "warning": " ▲", "error": " ✕"}
CURVES = (("Power", "W"), ("Clock", "MHz"), ("Temperature", "°C"))
WIDTH, HEIGHT = 220, 70


def file_of(folder: Path, record: Record) -> Path:
    """Each run has its own, since a sheet may have been signed."""
    time = re.sub(r"[-:]", "", record["time"][:19])
    return folder / FOLDER / f"{node_files.file_of(folder, record['name']).stem}-{time}Z.html"


def passes(node: Summary) -> bool:
    return bool(node["status"] == "healthy")


def render(record: Record, node: Summary) -> bytes:
    acceptance: Mapping[str, Any] = record["acceptance"] or {}
    facts: Mapping[str, Any] = record["facts"] or {}
    ports = [port for port in ((facts.get("gpu_node") or {}).get("rdma") or {}).get("ports", ()) if not port["ignored"]]
    findings = [
        item
        for item in node["findings"]
        if item["severity"] != "info" or any(line.startswith("Known: ") for line in item["evidence"])
    ]
    sections = {
        "Findings": _table(
            ["", "Finding", "Evidence", "Fix"],
            ([item["severity"], item["message"], "\n".join(item["evidence"]), item["fix"]] for item in findings),
        ),
        "Tests": _table(
            ["Test", "Result", ""], ([test["name"], test["status"], test["detail"]] for test in acceptance["tests"])
        ),
        "Expected": _table(["", "At least, or exactly"], acceptance["expected"].items()),
        "GPUs": _table(
            ["GPU", "Address", "Model", "Serial", "UUID", "VBIOS", "Lanes", "Limit, W"],
            map(_gpu, facts.get("nvidia_gpus") or ()),
        ),
        "RDMA ports": _table(
            ["Port", "Address", "Kind", "State", "Gb/s"],
            ([port[key] for key in ("name", "pci_address", "kind", "state", "rate_gbps")] for port in ports),
        ),
        "Rates": _rates(acceptance["measures"]),
        "Under load, a line for each GPU": "".join(
            _curves([proof for proof in record["proofs"] if proof["name"] == BURN_IN])
        ),
    }
    versions = [f"{name} {node['versions'][name]}" for name in ("driver", "kernel", "os") if node["versions"][name]]
    parts = {
        "name": _text(record["name"]),
        "verdict": "PASS" if passes(node) else "FAIL",
        "about": _text(
            "; ".join(filter(None, [record["time"][:19].replace("T", " ") + " UTC", gpu_text(node), *versions]))
        ),
        "sections": "\n".join(f"<h2>{title}</h2>\n{content}" for title, content in sections.items() if content),
    }
    return Template(TEMPLATE.read_text(encoding="utf-8")).substitute(parts).encode()


def _text(value: Any) -> str:
    return html.escape(printable("–" if value is None else f"{value:g}" if isinstance(value, float) else value))


def _table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    body = "".join("<tr>" + "".join(f"<td>{_text(cell)}</td>" for cell in row) + "</tr>\n" for row in rows)
    head = "".join(f"<th>{_text(heading)}</th>" for heading in headings)
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>" if body else ""


def _gpu(gpu: Mapping[str, Any]) -> list[Any]:
    identity = [gpu.get(key) for key in ("index", "pci_address", "name", "serial", "uuid", "vbios")]
    return [*identity, (gpu["link"] or {}).get("width"), gpu["power_limit_w"]]


def _rates(measures: Sequence[Measure]) -> str:
    """A row for each rate, with each GPU's value in the order of their table, and the highest of each yardstick."""
    rows = []
    for name, rate in RATES.items():
        own = sorted(
            (measure for measure in measures if measure["rate"] == name), key=lambda measure: measure["gpu"] or ""
        )
        values = ", ".join(f"{measure['value']:g}{MARKS[measure['verdict']]}" for measure in own)
        limits = [max((measure["yardsticks"].get(key, 0) for measure in own), default=0) or None for key in YARDSTICKS]
        rows += [[rate.title, rate.unit, values, *limits]] if own else []
    return _table(["Rate", "Unit", "Measured, by GPU", "Minimum", "Floor", "Its like", "Its past"], rows)


def _curves(proofs: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for column, (title, unit) in enumerate(CURVES, 1):
        lines = [
            [(sample[0], sample[column]) for sample in proof.get("samples", ()) if sample[column] is not None]
            for proof in proofs
        ]
        seconds, top = (max((point[axis] for line in lines for point in line), default=0) for axis in (0, 1))
        if seconds and top:
            drawn = "".join(
                '<polyline points="'
                + " ".join(f"{x / seconds * WIDTH:.1f},{HEIGHT - y / top * (HEIGHT - 2):.1f}" for x, y in line)
                + '"/>'
                for line in lines
            )
            caption = f"{title}: 0 to {top:g} {unit}, over {seconds:.0f} s"
            picture = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{caption}">{drawn}</svg>'
            yield f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"
