#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: gpu_pod
short_description: (Internal) Prove in a pod that a node's GPUs compute
description:
  - Runs the vector addition in a pod that the scheduler places on the node, and deletes the pod.
  - A node whose GPUs are all allocated is busy, and no pod is made.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.cluster, gpufleet.stack.common.internal]
attributes:
  check_mode:
    description: Is skipped in check mode.
    support: none
options:
  image:
    description: An image with Python 3.
    type: str
    required: true
  tensorflow_image:
    description: An image for a second pod, which fails unless TensorFlow computes on a GPU.
    type: str
"""

EXAMPLES = r"""
- name: Compute in a pod
  gpufleet.stack.gpu_pod:
    image: docker.io/library/python:3.12-slim
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
proofs:
  description: What was tried, each passed, failed or busy.
  type: list
  elements: dict
  returned: always
findings:
  description: Why a proof failed, with the pod's events.
  type: list
  elements: dict
  returned: always
"""
