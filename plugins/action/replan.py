# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the saved nodes of a report folder again, and writes the result as a report of its own."""

import functools
import shutil
from collections.abc import Callable, Mapping
from typing import Any

from ..module_utils.core.findings import Problem
from ..plugin_utils.components import ALL
from ..plugin_utils.core import settings
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.collection import plain
from ..plugin_utils.core.purpose import Purpose
from ..plugin_utils.report import folder, node_files, play, terminal
from ..plugin_utils.report.record import Record
from ..plugin_utils.report.text import some
from ..plugin_utils.report.verdict import fails_the_run
from ..plugin_utils.workflows.replan import replanned_record


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {"purpose": {"type": "str", "default": "site", "choices": ["site", "upgrade"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        wanted = ALL.read_settings(self.variables, self.resolve)
        source = folder.resolve(wanted["gpufleet_report_dir"])
        if not any(source.glob("nodes/*.json")):
            raise Problem("facts-not-saved", f"{source} has no node files.", fix="Run the playbook doctor first.")
        target = source / "plan"
        shutil.rmtree(target / "nodes", ignore_errors=True)
        given = self._given(self.variables, self.resolve)
        skipped: list[dict[str, str]] = []
        records = (
            self._replanned(record, given, Purpose(options["purpose"]))
            for record in node_files.read_all(source, skipped)
        )
        links, listing = wanted["gpufleet_report_findings_url"], play.listing(self.variables)
        fleet = folder.publish(target, records, links, skipped, earlier=source, listing=listing)
        terminal.show(terminal.render(fleet, fleet["nodes"], target))
        refused = [name for name, node in fleet["nodes"].items() if fails_the_run(node)]
        refused += [item["file"] for item in skipped if item["id"] == "node-file-newer" or not fleet["nodes"]]
        verdict = (
            {"failed": True, "msg": f"These nodes have an error: {some(refused, terminal.MAX_NAMES)}."}
            if refused
            else {}
        )
        return {"changed": False, "dir": str(target), **verdict}

    def _replanned(self, record: Record, given: dict[str, Any], purpose: Purpose) -> Record:
        """A node that is in the inventory takes its variables from there; another keeps its saved ones."""
        if record["name"] not in self._inventory_hosts:
            return replanned_record(record, given, purpose, None)
        own = self.variables["hostvars"][record["name"]]
        current: Record = {**record, "settings": None, "groups": plain(own["group_names"])}
        return replanned_record(current, self._given(own, plain), purpose, plain(own.get("inventory_dir")))

    @functools.cached_property
    def _inventory_hosts(self) -> set[str]:
        return set(self.variables["groups"]["all"])

    @staticmethod
    def _given(variables: Mapping[str, Any], resolve: Callable[[Any], Any]) -> dict[str, Any]:
        """Other variables keep only their names, which is enough to find a misspelt one of ours."""
        return {name: resolve(variables[name]) if name in settings.specs() else None for name in variables}
