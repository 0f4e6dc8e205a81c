#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: slurm_drain
short_description: (Internal) Drain a node through Slurm, or return it
description:
  - Runs C(scontrol) on the node, and waits for its jobs to end.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.drain
  - gpufleet.stack.drain.state
  - gpufleet.stack.common.no_check_mode
  - gpufleet.stack.common.internal
"""

EXAMPLES = r"""
- name: Drain the node
  gpufleet.stack.slurm_drain:
    state: drained
"""

RETURN = r"""#"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.upgrade import slurm


def apply(params: Dict[str, Any]) -> Dict[str, Any]:
    if params["state"] == "drained":
        return slurm.drain(params["kill_jobs"])
    return {"checked": slurm.require_drained, "looked": slurm.look, "resumed": slurm.resume}[params["state"]]()


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "required": True, "choices": ["drained", "resumed", "checked", "looked"]},
            "timeout": {"type": "int", "default": 3600},
            "kill_jobs": {"type": "bool", "default": False},
        },
    )
    finish(module, lambda: apply(module.params))


if __name__ == "__main__":
    main()
