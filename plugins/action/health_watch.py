# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Builds gpufleet-health, and hands it to the node with its settings and its cards' past."""

import base64
from typing import Any

from ..plugin_utils.components.health import program
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.report import cards, folder


class ActionModule(Action):
    def perform(self, options: dict[str, Any]) -> Result:
        known = cards.read(folder.resolve(self.plan["settings"]["gpufleet_report_dir"]))
        present = [gpu["uuid"] for gpu in self.observed("nvidia_gpus") or () if gpu["uuid"] in known]
        hostname = self.observed("gpu_node")["hostname"]
        elsewhere = [cards.away_from(known[uuid], hostname) for uuid in present]
        return self.module(
            "gpufleet.stack.health_watch",
            archive=base64.b64encode(program.archive()).decode(),
            settings=self.plan["health"]["settings"],
            cards=[record for record in elsewhere if record["entries"]],
        )
