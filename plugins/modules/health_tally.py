#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: health_tally
short_description: (Internal) Let the cluster's nodes count how many of them are out
description:
  - Makes the ConfigMap C(kube-system/gpufleet-health), and a role that lets kubelets read and patch it and no other.
  - Takes out of it the nodes that have left the cluster.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.cluster, gpufleet.stack.common.internal]
"""

EXAMPLES = r"""
- name: Make the tally
  gpufleet.stack.health_tally:
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""#"""
