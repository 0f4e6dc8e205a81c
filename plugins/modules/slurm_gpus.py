#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: slurm_gpus
short_description: (Internal) Offer a node's GPUs to Slurm, or prove that a job gets one
description:
  - V(offered) writes the node's part of C(gres.conf), and restarts slurmd if C(slurm.conf) agrees with it.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  state:
    description: What to do.
    type: str
    choices: [offered, proved]
    default: offered
  ignore_gpus:
    description: GPUs that are not offered.
    type: list
    elements: str
    default: []
  user:
    description: Who runs the proof.
    type: str
    default: nobody
  options:
    description: More options for the proof's srun.
    type: list
    elements: str
    default: []
  timeout:
    description: Seconds for the proof, once it has started.
    type: int
    default: 120
"""

EXAMPLES = r"""
- name: Write the node's lines
  gpufleet.stack.slurm_gpus:
"""

RETURN = r"""#"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.slurm import offer
from ..module_utils.core.outcome import finish


def work(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    if params["state"] == "offered":
        return offer.offer(params["ignore_gpus"], check_mode)
    return dict({} if check_mode else offer.prove(params["user"], params["options"], params["timeout"]), changed=False)


def main() -> None:
    names = {"type": "list", "elements": "str", "default": []}
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "choices": ["offered", "proved"], "default": "offered"},
            "ignore_gpus": names,
            "user": {"type": "str", "default": "nobody"},
            "options": names,
            "timeout": {"type": "int", "default": 120},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: work(module.params, module.check_mode))


if __name__ == "__main__":
    main()
