# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The report folder, which several runs may write at once."""

import contextlib
import gc
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.files import locked, write_atomically
from . import cards, changes, fleet, junit, membership, node_files, page, prometheus, rollout_file, sheet
from .record import Record

LOCK_WAIT_SECONDS = 600
PAGE = "fleet.html"


def resolve(setting: str | None) -> Path:
    """Ansible leaves the controller's working directory where the user ran the command."""
    return Path((setting or "").strip() or "reports").expanduser().absolute()


@contextlib.contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Records hold no cycles, and each search for one would walk all the fleet's facts."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_cycle_collection()
def publish(
    folder: Path,
    records: Iterable[Record],
    findings_url: str | None = None,
    skipped: Iterable[dict[str, str]] = (),
    note: Callable[[Record], Record] = lambda record: record,
    earlier: Path | None = None,
    listing: membership.Listing | None = None,
) -> fleet.Fleet:
    """Save these nodes, then rebuild the fleet's files from every node in the folder.

    `skipped` names files that were left out while the records were made. `note` sees each record once it is
    judged, which is against the saved files in `earlier`, by default this folder. `listing` is the run's inventory.
    """
    accepted = []
    # A forecast from another folder's files is no later run of those nodes.
    among_peers = None if earlier else changes.peer_findings(folder)
    for record in records:
        judged = note(node_files.with_earlier(earlier or folder, record, among_peers))
        node_files.save(folder, judged)
        accepted += [judged] if judged.get("acceptance") else []
    # Without the lock, a run that had read the folder earlier could write its smaller report last.
    with held(folder, LOCK_WAIT_SECONDS):
        known: cards.Cards = {}
        report = fleet.build(folder, known)
        left = membership.update(earlier or folder, None if earlier else listing, report["nodes"])
        fleet.mark_departed(report, {host: time for host, time in left.items() if host not in (listing or ())})
        write_atomically(str(folder / cards.FILE), cards.render(known))
        report["skipped"] += skipped
        write_atomically(str(folder / "fleet.json"), json.dumps(report).encode() + b"\n")
        links = findings_url or page.shipped_findings_url(folder)
        shown = page.render(report, links, known, rollout_file.read(folder), published=bool(findings_url))
        write_atomically(str(folder / PAGE), shown)
        write_atomically(str(folder / "fleet.xml"), junit.render(report))
        write_atomically(str(folder / "fleet.prom"), prometheus.render(report))
    for record in (record for record in accepted if record["name"] in report["nodes"]):
        write_atomically(str(sheet.file_of(folder, record)), sheet.render(record, report["nodes"][record["name"]]))
    return report


def held(folder: Path, wait: float) -> contextlib.AbstractContextManager[int]:
    return locked(str(folder / ".lock"), wait)


def page_size(folder: Path) -> int:
    return (folder / PAGE).stat().st_size if (folder / PAGE).exists() else 0


def show_rollout(folder: Path, progress: Mapping[str, Any]) -> None:
    """Put it into the page as that stands, and read no node file. The folder must be held."""
    rollout_file.save(folder, progress)
    if (folder / PAGE).exists():
        write_atomically(str(folder / PAGE), page.with_rollout((folder / PAGE).read_bytes(), rollout_file.read(folder)))
