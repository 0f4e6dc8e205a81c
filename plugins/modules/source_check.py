#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: source_check
short_description: (Internal) Check every address, checksum and key of the examined nodes' plans
description:
  - Runs once, on the controller, for all hosts of the play. The playbook C(sources) is the way in.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
"""

EXAMPLES = r"""
- name: Check the sources of the plans
  gpufleet.stack.source_check:
  run_once: true
"""

RETURN = r"""
checked:
  description: The files, repositories and images that were tried.
  type: list
  elements: str
  returned: always
"""
