# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Waits for the GPUs' processes from the controller."""

from ..plugin_utils.workflows.rollout.draining import WAITING_OPTIONS, DrainAction

NAMES = {"type": "list", "elements": "str", "default": []}


class ActionModule(DrainAction):
    MODULE, WAITS_IN = "gpufleet.stack.gpu_holders", "released"
    OPTIONS = {**WAITING_OPTIONS, "services": NAMES, "agent_pods": NAMES}
