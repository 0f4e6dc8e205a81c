# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Notes an upgrade's step on the node, under a lease that keeps other runs out."""

import socket
from typing import Any

from ..module_utils.core.findings import Problem
from ..plugin_utils.core import run_identity
from ..plugin_utils.core.action import Action, Result

# The longest that a living run is silent, apart from its drains: a compile, or a reboot and a proof.
SILENCE_SECONDS = 2 * 3600


class ActionModule(Action):
    OPTIONS = {"step": {"type": "str", "required": True}, "work": {"type": "dict"}}

    def perform(self, options: dict[str, Any]) -> Result:
        settings = self.settings()
        lease = SILENCE_SECONDS + 2 * settings["gpufleet_upgrade_drain_timeout"]
        owner = {"id": run_identity.this_run(), "controller": socket.gethostname(), "lease": lease}
        result = self.module("gpufleet.stack.upgrade_state", owner=owner, **options)
        holder = result.get("holder")
        forced = settings["gpufleet_upgrade_take_over"] and options["step"] == "claimed"
        if holder and (forced or run_identity.has_ended(holder["id"])):
            result = self.module("gpufleet.stack.upgrade_state", owner=owner, take_from=holder["id"], **options)
        if result.get("holder"):
            raise Problem(
                "node-locked",
                f"Another upgrade, started on {result['holder']['controller']}, is working on the node.",
                fix="Wait for it. If that run is dead, set gpufleet_upgrade_take_over to true.",
            )
        return result
