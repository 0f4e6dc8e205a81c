#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: kubectl
short_description: Run kubectl against the fleet's cluster
description:
  - Runs one kubectl command. If the API server gives no answer, it is tried twice more.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.cluster]
options:
  arguments:
    description: What follows C(kubectl).
    type: list
    elements: str
    required: true
  stdin:
    description: Its standard input, which is never logged.
    type: str
  timeout:
    description: Seconds after which the API server counts as unreachable. Keep it above any C(--timeout).
    type: int
    default: 60
  changes:
    description: Whether the command changes the cluster. If so, check mode does not run it.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Cordon the node
  gpufleet.stack.kubectl:
    arguments: [cordon, "{{ ansible_facts.gpu_node.kubernetes.node_name }}"]
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
"""

RETURN = r"""
stdout:
  description: What kubectl printed.
  type: str
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.kubernetes.kubectl import as_administrator
from ..module_utils.core.outcome import finish


def call(params: Dict[str, Any]) -> Dict[str, Any]:
    """The action on the controller judges the result, and decides what check mode may run."""
    result = as_administrator(params["arguments"], params["stdin"], params["timeout"])
    return {"status": result.rc, "stdout": result.stdout, "stderr": result.stderr}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "arguments": {"type": "list", "elements": "str", "required": True},
            "stdin": {"type": "str", "no_log": True},
            "timeout": {"type": "int", "default": 60},
            "changes": {"type": "bool", "default": True},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: call(module.params))


if __name__ == "__main__":
    main()
