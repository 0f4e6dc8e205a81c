#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: examine
short_description: (Internal) Observe a node, then plan and diagnose it
description:
  - Runs M(gpufleet.stack.node_facts) once and does the rest on the controller. It changes nothing.
  - Sets the four facts and C(gpufleet_run), which holds the plan and the findings.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  purpose:
    description: Which playbook's rules apply.
    type: str
    default: site
    choices:
      - site
      - doctor
      - verify
      - upgrade
      - uninstall
      - bundle
  components:
    description: Plan these instead of C(gpufleet_components).
    type: list
    elements: str
  drained:
    description: The node's schedulers have it out of service, with no job left, so that C(site) may change its driver.
    type: bool
    default: false
  again:
    description: Keep the run's plan and proofs, and renew only its findings.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Diagnose the node
  gpufleet.stack.examine:
    purpose: doctor
"""

RETURN = r"""
errors:
  description: The findings that should stop the node, for M(gpufleet.stack.refuse).
  type: list
  elements: dict
  returned: always
"""
