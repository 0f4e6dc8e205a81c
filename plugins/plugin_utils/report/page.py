# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""fleet.html: one file that holds its style, its script and the report's data."""

import base64
import hashlib
import json
import os
from pathlib import Path
from string import Template
from urllib.parse import quote

from ..core.acceptance import RATES
from ..core.collection import ROOT
from ..core.finding_catalog import kinds
from .fleet import Fleet

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = ("parts.js", "node.js", "rates.js", "fleet.js")


def render(fleet: Fleet, findings_url: str) -> bytes:
    ids = {item["id"] for node in fleet["nodes"].values() for item in node["findings"]}
    described = {
        kind: {key: kinds()[kind].get(key) for key in ("title", "cause")} for kind in sorted(ids & set(kinds()))
    }
    rates = {name: {"title": rate.title, "unit": rate.unit} for name, rate in RATES.items()}
    data = json.dumps(dict(fleet, kinds=described, rates=rates, findings_url=findings_url), separators=(",", ":"))
    style, script = _asset("page.css"), "".join(map(_asset, SCRIPTS))
    # The policy lets only our own style and script run, and forbids every request.
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    # With no '<' in the data, no text from a node can end its element.
    parts = {"policy": policy, "style": style, "script": script, "data": data.replace("<", "\\u003c")}
    return Template(_asset("page.html")).substitute(parts).encode()


def shipped_findings_url(folder: Path) -> str:
    """The way from a report folder to the findings page of this copy of the collection."""
    return quote(os.path.relpath(ROOT / "docs" / "findings.md", folder.resolve()), errors="surrogateescape")


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
