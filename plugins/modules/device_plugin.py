#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: device_plugin
short_description: (Internal) Run NVIDIA's device plugin on a node
description:
  - Keeps the node's DaemonSet, the RuntimeClass, and the node's labels and taint as C(gpufleet_plan) says.
  - Refuses a node that the GPU Operator or another device plugin serves.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.cluster, gpufleet.stack.common.internal]
options:
  state:
    description:
      - V(offering) waits until the node's allocatable GPUs match its facts, then deletes unused DaemonSets of ours.
      - V(absent) takes the plugin, our labels and our taint off the node.
    type: str
    choices: [present, offering, absent]
    default: present
"""

EXAMPLES = r"""
- name: Run the device plugin
  gpufleet.stack.device_plugin:
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
allocatable:
  description: What the node offers, by resource.
  type: dict
  returned: for O(state=offering)
"""
