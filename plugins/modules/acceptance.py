#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: acceptance
short_description: (Internal) Take a step of an acceptance
description:
  - A node enters, starts its burn-in and waits for it. Once for the play, outliers are sifted out and all are judged.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.no_check_mode, gpufleet.stack.common.internal]
options:
  step:
    description: The step.
    type: str
    required: true
    choices: [enter, start, wait, sift, judge, record]
"""

EXAMPLES = r"""
- name: Take the first step
  gpufleet.stack.acceptance:
    step: enter
"""

RETURN = r"""#"""
