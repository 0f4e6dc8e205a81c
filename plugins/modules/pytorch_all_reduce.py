#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: pytorch_all_reduce
short_description: (Internal) Prove PyTorch with an all-reduce over one rank for each GPU
description:
  - Nodes with the same build of an environment take part in twos, so that a failure points to few.
  - A GPU that someone else is using, or that is split with MIG, gets no rank.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  step:
    description: Every node takes V(join), V(lead), V(follow) and V(collect), in one task each.
    type: str
    choices: [join, lead, follow, collect]
    required: true
  environment:
    description: The name of an environment in the plan.
    type: str
  job:
    description: Filled in by the action plugin, with this node's ranks.
    type: dict
"""

EXAMPLES = r"""
- name: Prove a node by itself
  gpufleet.stack.pytorch_all_reduce:
    environment: pytorch
    step: "{{ item }}"
  loop: [join, lead, follow, collect]
"""

RETURN = r"""
proofs:
  description: One for the environment.
  type: list
  elements: dict
  returned: when O(step=collect)
findings:
  description: What is wrong.
  type: list
  elements: dict
  returned: when O(step=collect)
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.environments import all_reduce
from ..module_utils.core import detached
from ..module_utils.core.outcome import finish

POLL_SECONDS = 30


def work(params: Dict[str, Any]) -> Dict[str, Any]:
    if params["step"] == "collect":
        return {"result": detached.collect(all_reduce.NAME, POLL_SECONDS)}
    return all_reduce.start(params["job"])


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "step": {"type": "str", "required": True, "choices": ["join", "lead", "follow", "collect"]},
            "environment": {"type": "str"},
            "job": {"type": "dict"},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: {"skipped": True} if module.check_mode else work(module.params))


if __name__ == "__main__":
    main()
