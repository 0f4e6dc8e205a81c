# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Waits for Slurm's jobs from the controller."""

from ..plugin_utils.workflows.rollout.draining import WAITING_OPTIONS, DrainAction


class ActionModule(DrainAction):
    MODULE, WAITS_IN = "gpufleet.stack.slurm_drain", "drained"
    OPTIONS = WAITING_OPTIONS
