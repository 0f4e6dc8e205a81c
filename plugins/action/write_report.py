# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writes the report for all hosts of a batch in one task, because each fork costs more than a node's file."""

from typing import Any

from ansible.utils.display import Display

from ..module_utils.core.text import one_line
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.purpose import Purpose
from ..plugin_utils.report import folder, play, sheet, terminal
from ..plugin_utils.report.verdict import fails_the_run
from ..plugin_utils.workflows.inventory_update import InventoryUpdate
from ..plugin_utils.workflows.rollout import bulletin


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {
        "dir": {"type": "str"},
        "findings_url": {"type": "str"},
        "purpose": {"type": "str"},
        "unfinished": {"type": "bool", "default": False},
        "alone": {"type": "bool", "default": False},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        path = folder.resolve(options["dir"])
        batch = [str(self.variables["inventory_hostname"])] if options["alone"] else self._batch()
        hosts = dict.fromkeys(batch, "unfinished" if options["unfinished"] else "finished")
        hosts.update(dict.fromkeys([] if options["alone"] else play.dropped_hosts(self.variables), "dropped"))
        purpose = Purpose(options["purpose"]) if options["purpose"] else None
        records = play.records(self.variables, hosts, path, bool(self._task.check_mode), purpose)
        listing = play.listing(self.variables)
        if options["unfinished"]:
            folder.publish(path, records, options["findings_url"], listing=listing)
            return {"changed": False, "dir": str(path)}
        if not options["alone"]:
            bulletin.end()
        inventory = InventoryUpdate(self.variables["hostvars"])
        fleet = folder.publish(path, records, options["findings_url"], note=inventory.note, listing=listing)
        terminal.show(terminal.render(fleet, hosts, path, inventory.finish()))
        nodes = fleet["nodes"]
        if accepted := [host for host in hosts if host in nodes and nodes[host]["in_acceptance"]]:
            passed = sum(sheet.passes(nodes[host]) for host in accepted)
            Display().display(
                one_line(f"Acceptance: {passed} of {len(accepted)} passed. Sheets: {path / sheet.FOLDER}")
            )
        errors = {host: fails_the_run(nodes[host]) if host in nodes else ["node-file-damaged"] for host in hosts}
        errors = {host: ids for host, ids in errors.items() if ids}
        play.note_failed(errors)
        return {"changed": False, "dir": str(path), "errors": errors}

    def _batch(self) -> list[str]:
        """Under a free strategy each host gets here at its own time, and run_once has no effect."""
        if str(self._task.get_play().strategy).endswith(("free", "host_pinned")):
            return [str(self.variables["inventory_hostname"])]
        return [str(host) for host in self.variables["ansible_play_batch"]]
