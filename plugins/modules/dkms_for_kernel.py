#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: dkms_for_kernel
short_description: (Internal) Build the running kernel's DKMS modules for another kernel
description:
  - Fails with the first module that does not build, so that the kernel is not booted without it.
  - Also fails if that kernel lacks a module that now drives a disk, a network or a file system.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common.timeout
  - gpufleet.stack.common.no_check_mode
  - gpufleet.stack.common.internal
options:
  release:
    description: The other kernel.
    type: str
    required: true
  skip_nvidia:
    description: Leave out NVIDIA's driver, because another release is staged for that kernel.
    type: bool
    default: false
  may_lose:
    description: Loaded modules that the other kernel need not have.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Build every module for the new kernel
  gpufleet.stack.dkms_for_kernel:
    release: 6.1.0-30-amd64
"""

RETURN = r"""
built:
  description: The modules that were built.
  type: list
  elements: str
  returned: success
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.upgrade.kernel import prepare


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "release": {"type": "str", "required": True},
            "skip_nvidia": {"type": "bool", "default": False},
            "may_lose": {"type": "list", "elements": "str", "default": []},
            "timeout": {"type": "int", "default": 3600},
        },
    )
    finish(module, lambda: prepare(**module.params))


if __name__ == "__main__":
    main()
