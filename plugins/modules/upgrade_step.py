#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: upgrade_step
short_description: (Internal) Begin a node's turn in an upgrade, or end its present step
description:
  - Sets C(gpufleet_run.turn), whose field C(next) names the step to take. Without a planned upgrade it does nothing.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.no_check_mode, gpufleet.stack.common.internal]
options:
  failure:
    description: The result of the task that failed, if the step did.
    type: dict
  task:
    description: That task's name.
    type: str
"""

EXAMPLES = r"""
- name: Go on to the next step
  gpufleet.stack.upgrade_step:
"""

RETURN = r"""#"""
