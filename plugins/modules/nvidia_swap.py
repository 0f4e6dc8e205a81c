#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_swap
short_description: (Internal) Replace the installed driver with a staged one
description:
  - Unloads the driver, installs the staged one's user space and hands its modules to DKMS. It does not load them.
  - It refuses while any process uses a GPU, and finishes a swap that was cut short.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.no_check_mode, gpufleet.stack.common.internal]
options:
  version:
    description: The release.
    type: str
    required: true
  flavor:
    description: The kind of kernel modules.
    type: str
    required: true
    choices:
      - open
      - proprietary
  extra_flags:
    description: More flags for the installer.
    type: list
    elements: str
    default: []
  may_reboot:
    description: Go on even if the kernel will not unload the old modules.
    type: bool
    default: false
  claim:
    description: Enter the driver in the ledger, so that C(uninstall) removes it.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Swap the driver
  gpufleet.stack.nvidia_swap:
    version: 550.163.01
    flavor: open
"""

RETURN = r"""#"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish
from ..module_utils.upgrade.staging import Stage
from ..module_utils.upgrade.swap import swap


def apply(params: Dict[str, Any]) -> Dict[str, Any]:
    stage = Stage(params["version"], params["flavor"])
    return swap(stage, params["extra_flags"], params["may_reboot"], params["claim"], Changes("driver", False))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "version": {"type": "str", "required": True},
            "flavor": {"type": "str", "required": True, "choices": ["open", "proprietary"]},
            "extra_flags": {"type": "list", "elements": "str", "default": []},
            "claim": {"type": "bool", "default": True},
            "may_reboot": {"type": "bool", "default": False},
        },
    )
    finish(module, lambda: apply(module.params))


if __name__ == "__main__":
    main()
