# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Has the node run NVIDIA's and the kernel's tools, and writes their output into an archive on the controller."""

import time
from typing import Any

from ..module_utils.components.health.support import Part
from ..module_utils.core.files import write_atomically
from ..module_utils.core.findings import Problem
from ..plugin_utils.components import ALL
from ..plugin_utils.core import secrets
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.node import FACTS, Node
from ..plugin_utils.report import cards, folder, node_files
from ..plugin_utils.workflows import support

LOGINS = ("ansible_password", "ansible_ssh_pass", "ansible_become_password", "ansible_become_pass")
MAX_TIMEOUT = 3600


class ActionModule(Action):
    def perform(self, options: dict[str, Any]) -> Result:
        settings, name = ALL.read_settings(self.variables, self.resolve), str(self.variables["inventory_hostname"])
        if not 1 <= settings["gpufleet_support_timeout"] <= MAX_TIMEOUT:
            raise Problem("setting-invalid", f"gpufleet_support_timeout must be from 1 to {MAX_TIMEOUT}.")
        reports, run = folder.resolve(settings["gpufleet_report_dir"]), self.fact("gpufleet_run")
        saved = node_files.file_of(reports, name)
        facts, findings = self.fact(FACTS), run["findings"]
        parts: list[Part] = []
        if not facts["gpu_node"]:
            # A node that is down needs a ticket most.
            earlier = node_files.read(saved) if saved.exists() else None
            if not earlier or not earlier["facts"]:
                return {"findings": findings}
            facts, findings = earlier["facts"], findings + earlier["findings"]
            parts = [
                {"name": "The node's own tools", "content": "", "trouble": f"the facts are of {earlier['facts_time']}"}
            ]
        elif not self._task.check_mode:
            parts = self._parts(settings["gpufleet_support_timeout"])
        node, known = Node.from_facts(name, facts), cards.read(reports)
        cards.join(known, (node.system.get("health") or {"cards": []})["cards"])
        records = support.cards_of(node, known)
        path = reports / "support" / f"{saved.stem}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.tar.gz"
        logins = [str(self.resolve(self.variables[login])) for login in LOGINS if login in self.variables]
        if not self._task.check_mode:
            text, top = support.summary(node, findings, records, parts), path.name.removesuffix(".tar.gz")
            packed = support.archive(top, text, records, parts, lambda said: secrets.scrubbed(said, settings, logins))
            write_atomically(str(path), packed, 0o600)
        lacking = [
            secrets.scrubbed(f"{part['name']}: {part['trouble']}", settings, logins)
            for part in parts
            if part["trouble"]
        ]
        return {"changed": False, "path": str(path), "incomplete": lacking}

    def _parts(self, timeout: int) -> Any:
        with self.unlogged():
            result = self.module("gpufleet.stack.support_archive", timeout=timeout)
        if "parts" not in result:
            raise Problem("node-unreadable", "The node's tools could not be run.", [str(result.get("msg"))])
        return result["parts"]
