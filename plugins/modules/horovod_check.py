#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: horovod_check
short_description: (Internal) Prove Horovod with an all-reduce over one rank for each GPU
description:
  - Nodes sign up in one task, and in the next one of them starts the ranks on all. Each gets the same proof.
  - Nodes take part together if C(horovod_user) is set and they have the same environment name and Open MPI.
  - A GPU that someone else is using, or that is split with MIG, gets no rank.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  step:
    description: V(join) signs this node up, and V(prove) runs the all-reduce.
    type: str
    choices: [join, prove]
    default: prove
  job:
    description: Filled in by the action plugin, with the nodes, the environment and the time limit.
    type: dict
"""

EXAMPLES = r"""
- name: Sign up for the all-reduce
  gpufleet.stack.horovod_check:
    step: join

- name: Run the all-reduce
  gpufleet.stack.horovod_check:
"""

RETURN = r"""
proofs:
  description: One for each environment with Horovod.
  type: list
  elements: dict
  returned: when O(step=prove)
findings:
  description: What is wrong; after a hang, the likely node and interface.
  type: list
  elements: dict
  returned: when O(step=prove)
"""

import os
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.horovod import allreduce
from ..module_utils.core.findings import proof
from ..module_utils.core.outcome import finish


def check(job: Dict[str, Any]) -> Dict[str, Any]:
    peers = job["peers"]
    fault = allreduce.shared_host_names(peers) or allreduce.unreachable_peers(job)
    fault = fault or allreduce.judge(job, allreduce.launch(job))
    ranks, where = allreduce.rank_count(peers), "GPUs" if job["on_gpus"] else "CPUs"
    detail = (
        fault["message"]
        if fault
        else "The sum over {0} ranks on the {1} of {2} nodes is right.".format(ranks, where, len(peers))
    )
    result = proof(
        "horovod",
        os.path.basename(job["prefix"]),
        "failed" if fault else "passed",
        detail,
        ranks=ranks,
        nodes=len(peers),
    )
    return {"proofs": [result], "findings": [fault] if fault else []}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "step": {"type": "str", "default": "prove", "choices": ["join", "prove"]},
            "job": {"type": "dict"},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: {"skipped": True} if module.check_mode else check(module.params["job"]))


if __name__ == "__main__":
    main()
