# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Adds a task's findings and proofs to what the report will say of the node."""

from typing import Any

from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.purpose import Purpose
from ..plugin_utils.core.run_state import new_run, with_result


class ActionModule(Action):
    _requires_connection = False
    OPTIONS = {
        "result": {"type": "dict", "default": {}},
        "task": {"type": "str"},
        "reached": {"type": "str", "choices": ["claimed", "staged"]},
        "jobs": {"type": "list", "elements": "str", "default": []},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        run = self.fact("gpufleet_run") or new_run(Purpose.SITE)
        if options["reached"]:
            run["reached"].append(options["reached"])
        # A scheduler's jobs are noted first, and say more than their processes do.
        run["jobs"] = run.get("jobs") or options["jobs"]
        added = with_result(new_run(Purpose.SITE), options["result"], options["task"])["events"]
        return {
            "errors": [item for item in added if item["severity"] == "error"],
            "ansible_facts": {"gpufleet_run": with_result(run, options["result"], options["task"])},
        }
