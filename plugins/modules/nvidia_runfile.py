#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_runfile
short_description: (Internal) Install or remove NVIDIA's driver with its .run file
description:
  - Installs with DKMS unless that release is there whole, and checks the result instead of the exit status.
  - Unloads an idle driver first, and refuses while any process uses a GPU.
  - It does not load the new one; M(gpufleet.stack.nvidia_modules) does.
  - The file is run as a script, so check its SHA-256 first, as M(gpufleet.stack.download) does.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.timeout, gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  state:
    description: Whether the driver should be there.
    type: str
    default: present
    choices:
      - present
      - absent
  src:
    description: The .run file on the node.
    type: path
  version:
    description: The release in that file.
    type: str
  flavor:
    description: The kind of kernel modules.
    type: str
    default: proprietary
    choices:
      - open
      - proprietary
  compiler:
    description: The compiler for the modules, if it is not the default one.
    type: path
  ignore_compiler_mismatch:
    description: Let installers before 515 accept a compiler whose minor version is not the kernel's.
    type: bool
    default: false
  extra_flags:
    description: More flags for the installer.
    type: list
    elements: str
    default: []
  force:
    description: Install even if that release is there whole, so that its modules are built and signed again.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Install the driver
  gpufleet.stack.nvidia_runfile:
    src: /var/cache/gpufleet/downloads/NVIDIA-Linux-x86_64-550.163.01.run
    version: 550.163.01
    flavor: proprietary
"""

RETURN = r"""
stopped:
  description: The driver's daemons that were stopped for the install.
  type: list
  elements: str
  returned: after an install
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.driver import runfile
from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish
from ..module_utils.system.boot import running_kernel


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    if params["state"] == "absent":
        return runfile.uninstall(check_mode, params["timeout"])
    given = {name: params[name] for name in runfile.Request._fields if name != "kernel"}
    return runfile.install(
        runfile.Request(kernel=running_kernel(), **given), params["force"], Changes("driver", check_mode)
    )


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
            "src": {"type": "path"},
            "version": {"type": "str"},
            "flavor": {"type": "str", "default": "proprietary", "choices": ["open", "proprietary"]},
            "compiler": {"type": "path"},
            "ignore_compiler_mismatch": {"type": "bool", "default": False},
            "extra_flags": {"type": "list", "elements": "str", "default": []},
            "force": {"type": "bool", "default": False},
            "timeout": {"type": "int", "default": 3600},
        },
        required_if=[("state", "present", ("src", "version"))],
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
