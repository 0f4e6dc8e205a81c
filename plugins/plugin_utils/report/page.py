# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""fleet.html: one file that holds its style, its script and the report's data."""

import base64
import hashlib
import json
import os
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from ..core.acceptance import RATES
from ..core.collection import ROOT
from ..core.finding_catalog import kinds
from . import cards
from .fleet import Fleet

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = (
    *("parts.js", "address.js", "export.js", "table.js", "model.js", "filters.js", "findings.js", "gpus.js"),
    *("changes.js", "node.js", "map.js", "versions.js", "rates.js", "rollout.js", "fleet.js"),
)
ROLLOUT_TAG = b'<script id="rollout-data" type="application/json">'


def render(
    fleet: Fleet,
    findings_url: str,
    known: cards.Cards | None = None,
    rollout: dict[str, Any] | None = None,
    published: bool = False,
) -> bytes:
    """Unless `findings_url` is `published`, it leads somewhere only on the controller."""
    data = {
        **fleet,
        "kinds": _described(fleet),
        "rates": {name: {"title": rate.title, "unit": rate.unit} for name, rate in RATES.items()},
        # As text, which the browser parses only for the node that is opened.
        "cards": {uuid: _json(cards.condensed(card)) for uuid, card in (known or {}).items()},
        "findings_url": findings_url,
        "findings_published": published,
    }
    style, script = _asset("page.css"), "".join(map(_asset, SCRIPTS))
    # The policy lets only our own style and script run, and forbids every request.
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    parts = {"policy": policy, "style": style, "script": script, "data": _json(data), "rollout": _json(rollout)}
    return Template(_asset("page.html")).substitute(parts).encode()


def with_rollout(page: bytes, rollout: dict[str, Any] | None) -> bytes:
    """The page of an earlier release has no place for it, and stays as it is."""
    head, tag, rest = page.partition(ROLLOUT_TAG)
    return b"".join((head, tag, _json(rollout).encode(), rest[rest.index(b"<") :])) if tag else page


def shipped_findings_url(folder: Path) -> str:
    """The way from a report folder to the findings page of this copy of the collection."""
    return quote(os.path.relpath(ROOT / "docs" / "findings.md", folder.resolve()), errors="surrogateescape")


def _described(fleet: Fleet) -> dict[str, dict[str, str | None]]:
    ids = {item["id"] for item in fleet["skipped"]}
    for node in fleet["nodes"].values():
        ids.update(item["id"] for item in node["findings"])
        ids.update(item["subject"] for item in (node["changes"] or {}).get("items", ()))
    return {
        kind: {key: kinds()[kind].get(key) for key in ("title", "cause", "fix")} for kind in sorted(ids & set(kinds()))
    }


def _json(value: Any) -> str:
    """With no '<' in the data, no text from a node can end its element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
