#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_package_stage
short_description: (Internal) Compile a packaged driver before its packages are installed
description:
  - What M(gpufleet.stack.nvidia_stage) does for a .run file. That module also deletes these builds.
  - Packages that hold no DKMS sources need no staging, and change nothing here.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common.timeout
  - gpufleet.stack.common.no_check_mode
  - gpufleet.stack.common.internal
options:
  state:
    description: How far to go.
    type: str
    default: built
    choices:
      built: Compile in a private DKMS tree, at the lowest priority.
      offered: Have DKMS take those modules when it is next asked to compile this release.
      withdrawn: Let DKMS compile again.
  src:
    description: A folder with the downloaded packages, already checked.
    type: path
  version:
    description: The release.
    type: str
  flavor:
    description: The kind of kernel modules.
    type: str
    choices: [open, proprietary]
  kernels:
    description: Kernels to build for, besides the running one and newer ones that have headers.
    type: list
    elements: str
    default: []
  installed:
    description: This is the driver in use, so copy DKMS's modules of it. O(src) is then not needed.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Keep the modules of the driver in use, for a rollback without a compile
  gpufleet.stack.nvidia_package_stage:
    version: 580.178.04
    flavor: open
    installed: true
"""

RETURN = r"""#"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish
from ..module_utils.upgrade import packaged, staging


def apply(params: Dict[str, Any]) -> Dict[str, Any]:
    if params["state"] == "withdrawn":
        return packaged.withdraw()
    if params["state"] == "offered":
        return packaged.offer(params["version"], params["flavor"])
    return packaged.prepare(params, staging.kernels_for(params), Changes("driver", False))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "default": "built", "choices": ["built", "offered", "withdrawn"]},
            "src": {"type": "path"},
            "version": {"type": "str"},
            "flavor": {"type": "str", "choices": ["open", "proprietary"]},
            "kernels": {"type": "list", "elements": "str", "default": []},
            "installed": {"type": "bool", "default": False},
            "timeout": {"type": "int", "default": 3600},
        },
        required_if=[("state", state, ("version", "flavor")) for state in ("built", "offered")],
    )
    finish(module, lambda: apply(module.params))


if __name__ == "__main__":
    main()
