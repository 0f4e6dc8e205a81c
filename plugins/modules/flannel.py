#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: flannel
short_description: (Internal) Apply flannel's manifest
description:
  - Applies the manifest as published, but for the pod subnet.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.cluster, gpufleet.stack.common.internal]
options:
  manifest:
    description: The path of C(kube-flannel.yml) on the control plane.
    type: str
    required: true
  pod_subnet:
    description: The cluster's pod subnet.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Start flannel
  gpufleet.stack.flannel:
    manifest: /var/cache/gpufleet/downloads/kube-flannel-0.28.9.yml
    pod_subnet: 10.244.0.0/16
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
diff:
  description: The objects that were applied.
  type: list
  elements: dict
  returned: success
"""
