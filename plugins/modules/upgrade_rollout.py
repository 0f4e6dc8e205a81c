#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: upgrade_rollout
short_description: (Internal) Arrange an upgrade's canaries and batches
description:
  - Runs on the controller, once for all hosts, and sets the fact C(gpufleet_rollout).
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  after:
    description: The rollout so far, to count a finished batch.
    type: dict
"""

EXAMPLES = r"""
- name: Arrange the rollout
  gpufleet.stack.upgrade_rollout:
  run_once: true
  delegate_to: localhost
  delegate_facts: true
"""

RETURN = r"""#"""
