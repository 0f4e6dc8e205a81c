#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: stale_containers
short_description: (Internal) Restart or name the containers that hold a former driver's libraries
description:
  - Looks at the running containers of Docker and of root's podman.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.internal]
attributes:
  check_mode:
    description: Can predict its changes without making them.
    support: none
options:
  restart:
    description: Restart other people's containers.
    type: bool
    default: false
  restart_jupyter:
    description: Restart gpufleet's Jupyter although it has kernels.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Name the containers that need a restart
  gpufleet.stack.stale_containers:
"""

RETURN = r"""
restarted:
  description: The containers' names.
  type: list
  elements: str
  returned: success
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.upgrade.stale_containers import renew


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "restart": {"type": "bool", "default": False},
            "restart_jupyter": {"type": "bool", "default": False},
        }
    )
    finish(module, lambda: renew(module.params["restart"], module.params["restart_jupyter"]))


if __name__ == "__main__":
    main()
