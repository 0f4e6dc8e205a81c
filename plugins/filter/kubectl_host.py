# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
name: kubectl_host
short_description: The host to which a task that talks to the cluster is delegated
description:
  - The first host of C(kubernetes_control_plane), or else the node itself.
author: gpufleet maintainers (@gpufleet)
positional: node
options:
  _input:
    description: Ansible's C(groups).
    type: dict
    required: true
  node:
    description: The node's C(inventory_hostname).
    type: str
    required: true
"""

EXAMPLES = r"""
- name: List the nodes
  gpufleet.stack.kubectl:
    arguments: [get, nodes]
    changes: false
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
_value:
  description: A host's name in the inventory.
  type: str
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ..plugin_utils.core.inventory import CONTROL_PLANE


def kubectl_host(groups: Mapping[str, Sequence[str]], node: str) -> str:
    return (groups.get(CONTROL_PLANE) or [node])[0]


class FilterModule:
    def filters(self) -> dict[str, Any]:
        return {"kubectl_host": kubectl_host}
