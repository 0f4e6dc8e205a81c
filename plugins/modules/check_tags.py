#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: check_tags
short_description: (Internal) Fail a run whose tags select nothing
description:
  - Runs on the controller. Without it, a mistyped tag would let a playbook do nothing, or too much, and succeed.
  - In a playbook of your own that imports ours it checks nothing, since the tags may be those of other plays.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  others:
    description: Tags that the playbook knows besides the components. Without this option it takes no tags at all.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Check the tags
  gpufleet.stack.check_tags:
    others: [verify]
  run_once: true
"""

RETURN = r"""#"""
