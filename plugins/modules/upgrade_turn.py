#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: upgrade_turn
short_description: (Internal) Wait until the rollout lets a node drain or swap, or leave the rollout
description:
  - Runs on the controller. Outside a rollout, every node may go.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.no_check_mode, gpufleet.stack.common.internal]
options:
  step:
    description: What the node wants to do.
    type: str
    required: true
    choices: [drain, swap, leave]
"""

EXAMPLES = r"""
- name: Wait for a place in the batch
  gpufleet.stack.upgrade_turn:
    step: drain
"""

RETURN = r"""
verdict:
  description: V(go), V(halted), V(no room), or V(wait) to be asked again.
  type: str
  returned: unless O(step=leave)
"""
