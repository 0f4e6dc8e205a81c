# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Proves JAX, and says which build would mend a failure."""

from ..plugin_utils.components.environments.check_action import CheckAction


class ActionModule(CheckAction):
    FRAMEWORK = "jax"
