#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: kubernetes_node
short_description: (Internal) Wait until the cluster counts a node as Ready
description:
  - A node that is not Ready in time fails with its kubelet's reason and the events of its network pods.
  - A node that trusts another certificate authority than this cluster's is refused.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.cluster, gpufleet.stack.common.internal]
options:
  wait_for:
    description: With V(addresses), wait only until the node has its range of pod addresses.
    type: str
    choices: [ready, addresses]
    default: ready
  timeout:
    description: Seconds to wait.
    type: int
    default: 300
"""

EXAMPLES = r"""
- name: Wait until the node is Ready
  gpufleet.stack.kubernetes_node:
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
bridge:
  description: A CNI configuration for a bridge with the node's pod addresses.
  type: dict
  returned: success
"""
