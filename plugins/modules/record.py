#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: record
short_description: (Internal) Add findings and proofs to a node's report
description:
  - Runs on the controller. A failed result that has no finding becomes the finding C(task-failed).
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  result:
    description: A task's registered result.
    type: dict
    default: {}
  reached:
    description: A point that the replacing of the node's driver has come to.
    type: str
    choices: [claimed, staged]
  jobs:
    description: What a drain would wait for, unless some jobs have been noted already.
    type: list
    elements: str
    default: []
  task:
    description: The task's name, for the message.
    type: str
"""

EXAMPLES = r"""
- name: Record a site's own check
  gpufleet.stack.record:
    result:
      proofs: [{name: site, subject: storage, status: passed, detail: ""}]
"""

RETURN = r"""
errors:
  description: The errors in that result, for M(gpufleet.stack.refuse).
  type: list
  elements: dict
  returned: always
"""
