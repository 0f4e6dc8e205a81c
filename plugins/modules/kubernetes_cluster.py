#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: kubernetes_cluster
short_description: (Internal) Check that a node may build or join the cluster
description:
  - Refuses a name that is taken, a second cluster, and a version that is not the cluster's.
  - Needs C(gpufleet_plan), and changes nothing.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.cluster, gpufleet.stack.common.internal]
options: {}
"""

EXAMPLES = r"""
- name: Ask the cluster
  gpufleet.stack.kubernetes_cluster:
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
cluster_info:
  description: A kubeconfig with the cluster's address and certificate authority, and no user.
  type: str
  returned: for a node that joins
member:
  description: The plan's section C(kubernetes), for the cluster's own version.
  type: dict
  returned: for a node that joins
"""
