# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Hands the module the site's own kubeadm settings, for which the plan has only stand-ins."""

from typing import Any

from ..plugin_utils.core.action import Action, Result


class ActionModule(Action):
    # The module checks their values.
    OPTIONS = {
        name: {"type": "raw"}
        for name in ("step", "documents", "patches", "resume", "cluster_info", "token", "authority", "timeout")
    }

    def perform(self, options: dict[str, Any]) -> Result:
        return self.module("gpufleet.stack.kubeadm", **options)
