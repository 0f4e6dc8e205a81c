# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
name: fleet_hosts
short_description: The host pattern that gpufleet's plays target
description:
  - The group C(gpu_nodes) with C(kubernetes_control_plane) if the inventory has the former, else every host.
  - An inventory with no host, or with only a near miss such as C(gpu-nodes), is an error.
author: gpufleet maintainers (@gpufleet)
options:
  _input:
    description: Ansible's C(groups).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Run on the fleet
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  roles: [gpufleet.stack.preflight]
"""

RETURN = r"""
_value:
  description: A host pattern.
  type: str
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ansible import context
from ansible.errors import AnsibleFilterError

from ..module_utils.core.findings import Problem
from ..plugin_utils.core.inventory import fleet_pattern


def fleet_hosts(groups: Mapping[str, Sequence[str]]) -> str:
    if context.CLIARGS.get("syntax"):  # --syntax-check, as linters run it, comes with no inventory
        return "all"
    try:
        return fleet_pattern(groups)
    except Problem as problem:
        message = str(problem)
    raise AnsibleFilterError(message)


class FilterModule:
    def filters(self) -> dict[str, Any]:
        return {"fleet_hosts": fleet_hosts}
