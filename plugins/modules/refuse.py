#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: refuse
short_description: (Internal) Stop a node with a finding
description:
  - Runs on the controller, and always fails.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  findings:
    description: Whole findings, in place of the other options.
    type: list
    elements: dict
  id:
    description: The finding's id.
    type: str
    default: task-failed
  message:
    description: What is wrong.
    type: str
    default: The node was stopped.
  fix:
    description: What to do about it, if not the usual for that id.
    type: str
"""

EXAMPLES = r"""
- name: Ask for a reboot
  gpufleet.stack.refuse:
    id: reboot-required
    message: The old driver cannot be unloaded.
"""

RETURN = r"""#"""
