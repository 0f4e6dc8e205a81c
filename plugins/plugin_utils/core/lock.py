# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The lock file: which versions each node got, so that its later peers get the same. See docs/adopting.md."""

import fcntl
import json
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.files import write_atomically
from ...module_utils.core.findings import Problem
from ...module_utils.core.versions import belongs_to, leading, version_key
from .node import Node
from .settings import Settings

Entry = dict[str, str]

FORMAT = 1
# Ansible parses every file of an inventory folder but the hidden ones.
DEFAULT_NAME = ".gpufleet.lock"
PINS = ("driver", "flavor", "cuda")
WISHES = ("nvidia_driver_version", "nvidia_driver_flavor", "cuda_version")


def path_of(settings: Settings, inventory_dir: str | None) -> Path | None:
    """None if there is to be no lock, or if the inventory is a list of hosts and so has no folder."""
    if settings["gpufleet_lock"] == "ignore":
        return None
    if settings["gpufleet_lock_file"]:
        return Path(settings["gpufleet_lock_file"]).expanduser().absolute()
    return Path(inventory_dir) / DEFAULT_NAME if inventory_dir and os.path.isdir(inventory_dir) else None


def pins_for(node: Node, settings: Settings, inventory_dir: str | None) -> dict[str, str]:
    path = path_of(settings, inventory_dir)
    return choose_pins(read(path), node, settings) if path else {}


def choose_pins(entries: Mapping[str, Entry], node: Node, settings: Settings) -> dict[str, str]:
    """The node's own entry; else what most nodes of its kind got, and first of all those that asked for the same."""
    if settings["gpufleet_lock"] != "use":
        return {}
    kind, asked, branch = _kind(node), _asked(settings), str(settings["nvidia_driver_version"]).strip()
    peers = {
        name: entry
        for name, entry in entries.items()
        if entry["kind"] == kind and (branch == "auto" or belongs_to(entry["driver"], branch))
    }
    own = [peers[node.name]] if node.name in peers else []
    alike = own or [entry for entry in peers.values() if entry.get("asked") == asked] or list(peers.values())
    votes = Counter(tuple(entry.get(pin, "") for pin in PINS) for entry in alike)
    best = max(votes, key=lambda pins: (votes[pins], *map(version_key, pins), pins), default=())
    return {pin: value for pin, value in zip(PINS, best, strict=False) if value}


def entry_of(node: Node, settings: Settings, plan: Mapping[str, Any]) -> Entry | None:
    """What a node runs after a good run. The facts decide, since tags or staging can leave a plan unapplied."""
    if not node.gpus or not node.driver["loaded_version"]:
        return None
    planned, found = (plan.get("cuda") or {}).get("version"), node.cuda["default"]
    entry = {
        "driver": node.driver["loaded_version"],
        "flavor": node.driver["flavor"],
        # The plan has the catalog's name for a toolkit, where the node may state a build number.
        "cuda": planned if planned and found and leading(planned, 2) == leading(found, 2) else found,
        "kind": _kind(node),
        "asked": _asked(settings),
    }
    return {key: value for key, value in entry.items() if value}


def read(path: Path) -> dict[str, Entry]:
    """It is JSON because each of Ansible's forks reads it, and that takes a fraction of the time of YAML."""
    try:
        content = path.read_bytes().decode("utf-8-sig")
        if not content.strip():
            raise _unusable(path, "it is empty, so its pins are lost; restore it, or delete it to start afresh")
        lock = json.loads(content)
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise _unusable(path, str(error)) from None
    if not isinstance(lock, dict) or lock.get("format") != FORMAT or not isinstance(lock.get("nodes"), dict):
        raise _unusable(path, f"it is not of format {FORMAT}, the one that this release reads")
    for name, entry in lock["nodes"].items():
        whole = isinstance(entry, dict) and "kind" in entry and "driver" in entry
        if not whole or not all(isinstance(value, str) for value in entry.values()):
            raise _unusable(path, f"the entry {name} needs a kind and a driver, and every value in quotes")
    return dict(lock["nodes"])


def update(path: Path, entries: Mapping[str, Entry]) -> bool:
    """Add or replace these entries and keep all others. Says whether the file changed."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # The file is replaced, so its folder carries the lock between job slices.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        before = read(path)
        after = {**before, **entries}
        if after != before:
            lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(after[name])}" for name in sorted(after))
            write_atomically(str(path), f'{{"format": {FORMAT}, "nodes": {{\n{lines}\n}}}}\n'.encode())
        return after != before
    finally:
        os.close(folder)


def _kind(node: Node) -> str:
    models = "+".join(sorted({str(gpu["pci_id"]) for gpu in node.usable_gpus}))
    # Enterprise Linux counts its point releases in the version; Ubuntu's second number is a month.
    release = node.os["version"] if node.os["id"] == "ubuntu" else leading(node.os["version"] or "", 1)
    return f"{models} {node.os['id']}{release} {node.architecture}"


def _asked(settings: Settings) -> str:
    return " ".join(str(settings[name]).strip() for name in WISHES)


def _unusable(path: Path, reason: str) -> Problem:
    return Problem("lock-unusable", f"The lock file {path} cannot be used: {reason}.")
