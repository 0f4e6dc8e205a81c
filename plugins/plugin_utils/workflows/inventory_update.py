# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a run leaves beside the inventory: lock entries after site or upgrade, adopted variables after doctor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.findings import Finding, Problem, finding
from ...module_utils.core.outcome import as_problem
from ..core import lock
from ..core.collection import plain
from ..core.finding_catalog import completed
from ..core.purpose import Purpose
from ..core.settings import Settings
from ..report.node_files import node_of
from ..report.record import Record
from ..report.verdict import errors_of
from . import adopt

LOCKING_PURPOSES = (Purpose.SITE, Purpose.UPGRADE)
INVENTORY_VARIABLES = ("inventory_dir", "inventory_file", "ansible_inventory_sources")


class InventoryUpdate:
    """Show it each record on its way to the report, then call finish()."""

    def __init__(self, hostvars: Mapping[str, Mapping[str, Any]]) -> None:
        self._hostvars = hostvars
        self._entries: dict[Path, dict[str, lock.Entry]] = defaultdict(dict)
        self._adopted: Counter[Path] = Counter()
        self._moved: Counter[Path] = Counter()
        self._unmoved: list[str] = []

    def note(self, record: Record) -> Record:
        plan, settings = record["plan"], record["settings"]
        if record["facts_time"] != record["time"] or not plan or not settings or record["check_mode"]:
            return record
        if record["purpose"] in LOCKING_PURPOSES and not errors_of(record):
            self._lock(record, settings, plan)
            self._move_pins(record, settings, plan)
        if record["purpose"] == Purpose.DOCTOR and settings["gpufleet_adopt"]:
            return {**record, "findings": completed([*record["findings"], *self._adopt(record, settings)])}
        return record

    def finish(self) -> Iterator[str]:
        """Write the lock, and say what was written. A read-only inventory must not fail nodes that work."""
        for path, entries in self._entries.items():
            try:
                if lock.update(path, entries):
                    yield f"Updated the lock file {path}. Commit it with the inventory."
            except (OSError, Problem) as error:
                yield f"WARNING The lock file {path} was not written: {error}"
        for folder, count in self._adopted.items():
            yield f"Adopted {count} of the nodes in {folder}. Review the files and commit them."
        for folder, count in self._moved.items():
            yield f"Moved the adopted driver of {count} of the nodes in {folder}. Commit the files."
        yield from self._unmoved

    def _move_pins(self, record: Record, settings: Settings, plan: dict[str, Any]) -> None:
        work = (plan.get("upgrade") or {}).get("work")
        if not work or not work["old"] or node_of(record).driver["loaded_version"] != work["new"]["version"]:
            return
        try:
            folder = adopt.folder_of(settings, self._inventory(record))
            if adopt.follow(folder, record["name"], work["old"], work["new"]):
                self._moved[folder] += 1
        except Problem:
            # Adoption writes nothing there either.
            return
        except OSError as error:
            self._unmoved.append(f"WARNING The adopted driver of {record['name']} was not moved: {error}")

    def _lock(self, record: Record, settings: Settings, plan: dict[str, Any]) -> None:
        path = lock.path_of(settings, self._inventory(record)["inventory_dir"])
        entry = lock.entry_of(node_of(record), settings, plan)
        if path and entry:
            self._entries[path][record["name"]] = entry

    def _adopt(self, record: Record, settings: Settings) -> Iterator[Finding]:
        variables = adopt.variables_of(node_of(record), settings)
        if not variables:
            return
        try:
            folder = adopt.folder_of(settings, self._inventory(record))
            left_out = adopt.write(folder, record["name"], variables)
        except (OSError, Problem) as error:
            yield {**as_problem(error).finding, "evidence": adopt.lines_of(variables)}
            return
        self._adopted[folder] += 1
        if left_out:
            seen = adopt.lines_of({name: variables[name] for name in left_out})
            yield finding("adopt-partial", f"Your own host variables set {', '.join(left_out)}, and were kept.", seen)

    def _inventory(self, record: Record) -> dict[str, Any]:
        return inventory_of(self._hostvars[record["name"]])


def inventory_of(own: Mapping[str, Any]) -> dict[str, Any]:
    return {name: plain(own.get(name)) for name in INVENTORY_VARIABLES}
