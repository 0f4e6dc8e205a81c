# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""inventories.json: which inventory file lists each reported host, and which hosts have left theirs.

A false mark would take a live node out of the counts, so every doubt leaves a host unmarked.
"""

import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from ...module_utils.core.files import write_atomically
from .node_files import FORMAT, now
from .record import UNREADABLE

FILE = "inventories.json"

# Each host of a run's whole inventory, with the file that lists it. None where that file proves nothing.
Listing = Mapping[str, str | None]
Lists = list[tuple[str, set[str]]]


def update(folder: Path, listing: Listing | None, reported: Collection[str]) -> dict[str, str]:
    """The hosts that have left, each with the time at which that was noticed. Call it under the folder's lock."""
    lists, left = _read(folder)
    if listing is None:
        return left
    current: dict[str, set[str]] = {}
    for host, source in listing.items():
        if source and host in reported:
            current.setdefault(source, set()).add(host)
    kept, gone = list(current.items()), set()
    for source, hosts in lists:
        # With no host in common it is another slice or another inventory, written to the same path.
        if hosts & current.get(source, set()):
            gone |= hosts
        else:
            kept.append((source, hosts))
    kept = [(source, hosts) for source, hosts in kept if os.path.exists(source)]
    listed = set(listing).union(*(hosts for _source, hosts in kept))
    left = {host: left.get(host) or now() for host in sorted({*left, *gone} - listed) if host in reported}
    inventories = [{"source": source, "hosts": sorted(hosts)} for source, hosts in kept]
    stored = {"format": FORMAT, "inventories": inventories, "left": left}
    write_atomically(str(folder / FILE), json.dumps(stored).encode() + b"\n")
    return left


def _read(folder: Path) -> tuple[Lists, dict[str, str]]:
    try:
        stored = json.loads((folder / FILE).read_bytes())
        lists = [(str(item["source"]), set(map(str, item["hosts"]))) for item in stored["inventories"]]
        return lists, {host: str(time) for host, time in stored["left"].items()}
    except (OSError, RecursionError, *UNREADABLE):
        return [], {}
