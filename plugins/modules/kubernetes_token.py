#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: kubernetes_token
short_description: (Internal) Make or revoke the token with which one node joins
description:
  - The token lapses after 30 minutes. The task that makes it must set C(no_log).
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.cluster, gpufleet.stack.common.internal]
options:
  revoke:
    description: Delete the token with this RV(id), and make none.
    type: str
  authority:
    description: Also return the keys that a further control-plane node needs.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Make a join token
  gpufleet.stack.kubernetes_token:
  no_log: true
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
id:
  description: The public part of the token.
  type: str
  returned: when one was made
token:
  description: The whole token.
  type: str
  returned: when one was made
authority:
  description: The keys in base64, by their names under C(/etc/kubernetes/pki).
  type: dict
  returned: when a token was made
"""
