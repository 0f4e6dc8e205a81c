#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: upgrade_rollout
short_description: (Internal) Arrange an upgrade's canaries and batches
description:
  - Runs on the controller, once for all hosts. The fact C(gpufleet_rollout) lists the nodes in order.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
"""

EXAMPLES = r"""
- name: Arrange the rollout
  gpufleet.stack.upgrade_rollout:
  run_once: true
  delegate_to: localhost
  delegate_facts: true
"""

RETURN = r"""#"""
