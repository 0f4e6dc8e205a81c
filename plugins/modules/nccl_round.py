#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: nccl_round
short_description: (Internal) Take a step of a round of NCCL
description:
  - A round is planned once for the play. Its nodes then lead, join and collect.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.no_check_mode, gpufleet.stack.common.internal]
options:
  step:
    description: The step.
    type: str
    required: true
    choices: [plan, lead, join, collect]
"""

EXAMPLES = r"""
- name: Take the first step
  gpufleet.stack.nccl_round:
    step: plan
"""

RETURN = r"""#"""
