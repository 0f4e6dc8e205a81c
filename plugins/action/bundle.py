# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans a bundle from the saved nodes, and fills it."""

from collections.abc import Mapping
from typing import Any

from ansible.utils.display import Display

from ..module_utils.core.findings import Problem, finding
from ..plugin_utils.components import ALL
from ..plugin_utils.core import settings
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.collection import plain
from ..plugin_utils.core.finding_catalog import completed, explained
from ..plugin_utils.report import folder, node_files
from ..plugin_utils.workflows.bundle.needs import Needs
from ..plugin_utils.workflows.bundle.writer import Writer


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {
        "state": {"type": "str", "default": "complete", "choices": ["planned", "complete"]},
        "collected": {"type": "list", "elements": "dict", "default": []},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        wanted = ALL.read_settings(self.variables, self.resolve)
        writer, needs = Writer(wanted), self._needs(wanted)
        if any(item["severity"] == "error" for item in needs.findings):
            return {"findings": needs.findings}
        if not self._task.check_mode:
            writer.open()
        if options["state"] == "planned" or self._task.check_mode:
            images = [name for name, _architecture in needs.images]
            listed = {"files": [item["name"] for item in needs.artifacts], "images": images}
            return {"changed": self._task.check_mode, "orders": list(needs.orders.values()), **listed}
        collected = options["collected"]
        warnings = completed(needs.findings + [item for result in collected for item in result.get("findings", ())])
        for item in warnings:
            Display().warning(explained(item))
        result = writer.complete(needs, {result["key"]: result["resolved"] for result in collected})
        return dict(result, findings=warnings)

    def _needs(self, wanted: settings.Settings) -> Needs:
        reports, only = folder.resolve(wanted["gpufleet_report_dir"]), wanted["bundle_nodes"]
        skipped: list[dict[str, str]] = []
        records = [record for record in node_files.read_all(reports, skipped) if not only or record["name"] in only]
        seen = [record for record in records if record["facts"]]
        unknown = sorted(set(only) - {record["name"] for record in seen})
        if unknown or not seen:
            raise Problem(
                "bundle-unusable",
                f"{reports} has no saved facts of {', '.join(unknown) or 'any node'}.",
                [f"{note['file']}: {note['reason']}" for note in skipped],
                "Run doctor where the nodes are, and bring its report folder here as gpufleet_report_dir.",
            )
        needs = Needs()
        left_out = [note["file"] for note in skipped] + [record["name"] for record in records if not record["facts"]]
        if left_out:
            message = "The bundle is not made for nodes whose facts are missing or damaged."
            needs.findings.append(finding("bundle-incomplete", message, left_out, severity="warning"))
        for record in seen:
            needs.add_node(record, *self._variables_of(record["name"], wanted))
        return needs

    def _variables_of(self, host: str, wanted: settings.Settings) -> tuple[dict[str, Any], str | None]:
        """The inventory's variables for a host, or the play's if the inventory here lacks it; no role's defaults."""
        hostvars = self.variables["hostvars"]
        own: Mapping[str, Any] = hostvars[host if host in self.variables["groups"]["all"] else "localhost"]
        given = {name: plain(own[name]) for name in settings.specs() if name in own}
        ours = {name: value for name, value in wanted.items() if name.startswith("bundle_")}
        return dict(given, **ours), plain(own.get("inventory_dir"))
