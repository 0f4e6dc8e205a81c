# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Stops a node whose recorded proofs are not good enough."""

from typing import Any

from ..module_utils.core.findings import Problem
from ..module_utils.gpu.results import HOST
from ..plugin_utils.core.action import Action, Result


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {"none": {"type": "str", "default": "failed", "choices": ["failed", "busy"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        run = self.fact("gpufleet_run") or {"proofs": []}
        found = [item for item in run["proofs"] if item["status"] == options["none"]]
        if options["none"] == "failed" and found:
            errors = [item for item in run["events"] if item["severity"] == "error"]
            return {"failed": True, "msg": f"The proof {found[0]['name']} failed.", "findings": errors}
        if busy := [f"{item['subject']}: {item['detail']}" for item in found if item["name"] == HOST]:
            raise Problem("proof-busy", "The driver could not be proved, because something took a GPU first.", busy)
        return {"changed": False}
