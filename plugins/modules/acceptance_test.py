#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: acceptance_test
short_description: (Internal) Start a burn-in or a node's NCCL ranks, or collect their result
description:
  - The test goes on after the module has ended, and ends by itself. So all nodes can test at once.
  - Give exactly one of the options O(burn_in), O(nccl) and O(collect).
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.no_check_mode, gpufleet.stack.common.internal]
options:
  burn_in:
    description: Start a burn-in with C(seconds), C(memory_percent), C(timeout) and C(ignore_gpus).
    type: dict
  nccl:
    description: Start this node's ranks of an all-reduce.
    type: dict
  collect:
    description: Give this test's result, or its progress if it has not ended within O(wait) seconds.
    type: str
    choices: [burn-in, nccl]
  wait:
    description: See O(collect).
    type: int
    default: 30
"""

EXAMPLES = r"""
- name: Start a short burn-in
  gpufleet.stack.acceptance_test:
    burn_in: {seconds: 1, memory_percent: 10, timeout: 120, ignore_gpus: []}

- name: Wait for it
  gpufleet.stack.acceptance_test:
    collect: burn-in
    wait: 300
"""

RETURN = r"""#"""

import functools
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.rdma import nccl
from ..module_utils.core import detached
from ..module_utils.core.outcome import finish
from ..module_utils.gpu import burn_in
from ..module_utils.system.host import Host

# Each of up to so many GPUs or instances may take its time over its links.
MOST_STEPS = 64


def work(params: Dict[str, Any]) -> Dict[str, Any]:
    if params["collect"]:
        return {"result": detached.collect(params["collect"], params["wait"])}
    if params["nccl"]:
        return nccl.start(params["nccl"])
    options = params["burn_in"]

    def burn(folder: str) -> Dict[str, Any]:
        return burn_in.burn_in(Host, peer_percent=0, progress=functools.partial(detached.tell, folder), **options)

    detached.start(burn_in.NAME, burn, 2 * options["seconds"] + MOST_STEPS * options["timeout"])
    return {}


def main() -> None:
    steps = ("burn_in", "nccl", "collect")
    module = AnsibleModule(
        argument_spec={
            "burn_in": {"type": "dict"},
            "nccl": {"type": "dict"},
            "collect": {"type": "str", "choices": ["burn-in", "nccl"]},
            "wait": {"type": "int", "default": 30},
        },
        mutually_exclusive=[steps],
        required_one_of=[steps],
    )
    finish(module, lambda: dict(work(module.params), changed=False))


if __name__ == "__main__":
    main()
