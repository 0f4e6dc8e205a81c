#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: kubernetes_drain
short_description: (Internal) Drain a node through Kubernetes, or return it
description:
  - Cordons the node, waits for pods that run to an end, and evicts the others within their disruption budgets.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.drain
  - gpufleet.stack.drain.state
  - gpufleet.stack.common.no_check_mode
  - gpufleet.stack.common.internal
options:
  options:
    description: More options for C(kubectl drain). Without any, those of C(gpufleet_upgrade_kubectl_drain_options).
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Drain the node
  gpufleet.stack.kubernetes_drain:
    state: drained
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""#"""
