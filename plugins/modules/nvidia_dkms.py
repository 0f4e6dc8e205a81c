#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_dkms
short_description: (Internal) Clear stale DKMS trees and build the driver for a kernel
description:
  - Removes NVIDIA's DKMS trees whose source is gone, which stop every rebuild.
  - With O(version), also builds and installs that registered release where it is missing.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.timeout, gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  version:
    description: The release to build.
    type: str
  kernels:
    description: The kernels to build for. By default the running one and each newer one that has headers.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Build the driver for the running kernel
  gpufleet.stack.nvidia_dkms:
    version: 550.163.01
"""

RETURN = r"""
built:
  description: The kernels that the driver was built for.
  type: list
  elements: str
  returned: success
removed:
  description: The stale trees.
  type: list
  elements: str
  returned: success
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.driver import dkms
from ..module_utils.core.outcome import finish


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "version": {"type": "str"},
            "kernels": {"type": "list", "elements": "str"},
            "timeout": {"type": "int", "default": 3600},
        },
        supports_check_mode=True,
    )
    finish(
        module,
        lambda: dkms.ensure_built(
            module.params["version"], module.params["kernels"], module.params["timeout"], module.check_mode
        ),
    )


if __name__ == "__main__":
    main()
