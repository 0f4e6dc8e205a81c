#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_stage
short_description: (Internal) Unpack and compile a driver without touching the one in use
description:
  - Builds with DKMS in a private tree, at the lowest priority. M(gpufleet.stack.nvidia_swap) installs the result.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common.timeout
  - gpufleet.stack.common.no_check_mode
  - gpufleet.stack.common.internal
options:
  state:
    description: V(absent) deletes every staged driver.
    type: str
    default: present
    choices:
      - present
      - absent
  src:
    description: The .run file on the node, already checked.
    type: path
  version:
    description: The release in that file.
    type: str
  flavor:
    description: The kind of kernel modules.
    type: str
    choices:
      - open
      - proprietary
  extra_flags:
    description: More flags for the installer.
    type: list
    elements: str
    default: []
  kernels:
    description: Kernels to build for, besides the running one and newer ones that have headers.
    type: list
    elements: str
    default: []
  installed:
    description: This is the driver in use, so copy DKMS's modules of it, and build only for the running kernel.
    type: bool
    default: false
  ignore_compiler_mismatch:
    description: Let releases before 515 accept a compiler whose minor version is not the kernel's.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Stage the next driver
  gpufleet.stack.nvidia_stage:
    src: /var/cache/gpufleet/downloads/NVIDIA-Linux-x86_64-550.163.01.run
    version: 550.163.01
    flavor: open
"""

RETURN = r"""#"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish
from ..module_utils.upgrade import staging


def apply(params: Dict[str, Any]) -> Dict[str, Any]:
    if params["state"] == "absent":
        return {"changed": staging.discard()}
    stage = staging.Stage(params["version"], params["flavor"])
    return staging.prepare(stage, params, staging.kernels_for(params), Changes("driver", False))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
            "src": {"type": "path"},
            "version": {"type": "str"},
            "flavor": {"type": "str", "choices": ["open", "proprietary"]},
            "extra_flags": {"type": "list", "elements": "str", "default": []},
            "kernels": {"type": "list", "elements": "str", "default": []},
            "installed": {"type": "bool", "default": False},
            "ignore_compiler_mismatch": {"type": "bool", "default": False},
            "timeout": {"type": "int", "default": 3600},
        },
        required_if=[("state", "present", ("src", "version", "flavor"))],
    )
    finish(module, lambda: apply(module.params))


if __name__ == "__main__":
    main()
