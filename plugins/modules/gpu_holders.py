#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: gpu_holders
short_description: (Internal) Free the GPUs for a driver swap, or give them back
description:
  - V(looked) changes nothing, and returns C(jobs).
  - V(released) waits for jobs, saves the GPUs' settings in the upgrade's record, and stops the services that hold
    the devices.
  - V(restored) brings back the modules, the settings and the services that the proofs need, and V(returned) the rest.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.drain
  - gpufleet.stack.common.no_check_mode
  - gpufleet.stack.common.internal
options:
  state:
    description: Which step.
    type: str
    required: true
    choices:
      - looked
      - released
      - restored
      - returned
  agent_pods:
    description: The uids of DaemonSets' pods, whose processes are ended and not waited for.
    type: list
    elements: str
    default: []
  services:
    description: Units that may be stopped if they hold a GPU.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Wait for jobs and stop the monitoring
  gpufleet.stack.gpu_holders:
    state: released
    services: [nvidia-dcgm]
"""

RETURN = r"""
killed:
  description: The processes that were ended.
  type: list
  elements: str
  returned: when released
restored:
  description: The settings that were set again.
  type: list
  elements: str
  returned: when returned
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.upgrade import holders


def apply(params: Dict[str, Any]) -> Dict[str, Any]:
    if params["state"] in ("restored", "returned"):
        return holders.give_back(only_for_proofs=params["state"] == "restored")
    services = [name[: -len(".service")] if name.endswith(".service") else name for name in params["services"]]
    if params["state"] == "looked":
        return holders.look(services)
    return holders.release(services, params["kill_jobs"], params["agent_pods"])


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "required": True, "choices": ["looked", "released", "restored", "returned"]},
            "services": {"type": "list", "elements": "str", "default": []},
            "agent_pods": {"type": "list", "elements": "str", "default": []},
            "timeout": {"type": "int", "default": 3600},
            "kill_jobs": {"type": "bool", "default": False},
        },
    )
    finish(module, lambda: apply(module.params))


if __name__ == "__main__":
    main()
