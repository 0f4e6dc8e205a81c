# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The report folder, which several runs may write at once."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from ...module_utils.core.files import locked, write_atomically
from . import cards, fleet, junit, node_files, page, prometheus, sheet
from .record import Record

LOCK_WAIT_SECONDS = 600


def resolve(setting: str | None) -> Path:
    """Ansible leaves the controller's working directory where the user ran the command."""
    return Path((setting or "").strip() or "reports").expanduser().absolute()


def publish(
    folder: Path,
    records: Iterable[Record],
    findings_url: str | None = None,
    skipped: Iterable[dict[str, str]] = (),
    note: Callable[[Record], Record] = lambda record: record,
    earlier: Path | None = None,
) -> fleet.Fleet:
    """Save these nodes, then rebuild the fleet's files from every node in the folder.

    `skipped` names files that were left out while the records were made. `note` sees each record once it is
    judged, which is against the saved files in `earlier`, by default this folder.
    """
    accepted = []
    for record in records:
        judged = note(node_files.with_earlier(earlier or folder, record))
        node_files.save(folder, judged)
        accepted += [judged] if judged.get("acceptance") else []
    # Without the lock, a run that had read the folder earlier could write its smaller report last.
    with locked(str(folder / ".lock"), LOCK_WAIT_SECONDS):
        known: cards.Cards = {}
        report = fleet.build(folder, known)
        write_atomically(str(folder / cards.FILE), cards.render(known))
        report["skipped"] += skipped
        write_atomically(str(folder / "fleet.json"), json.dumps(report).encode() + b"\n")
        write_atomically(
            str(folder / "fleet.html"), page.render(report, findings_url or page.shipped_findings_url(folder))
        )
        write_atomically(str(folder / "fleet.xml"), junit.render(report))
        write_atomically(str(folder / "fleet.prom"), prometheus.render(report))
    for record in (record for record in accepted if record["name"] in report["nodes"]):
        write_atomically(str(sheet.file_of(folder, record)), sheet.render(record, report["nodes"][record["name"]]))
    return report
