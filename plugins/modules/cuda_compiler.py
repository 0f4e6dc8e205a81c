#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: cuda_compiler
short_description: (Internal) Have one toolkit's nvcc use an older g++
description:
  - A script takes the place of C(bin/nvcc). The node's default compiler stays, and C(-ccbin) still decides.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  path:
    description: The toolkit's folder.
    type: path
    required: true
  gcc:
    description: The gcc that lies beside that g++.
    type: path
    required: true
"""

EXAMPLES = r"""
- name: Give CUDA 12.9 g++ 12
  gpufleet.stack.cuda_compiler:
    path: /usr/local/cuda-12.9
    gcc: /usr/bin/gcc-12
"""

RETURN = r"""#"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.cuda.host_compiler import give
from ..module_utils.core.outcome import finish


def main() -> None:
    module = AnsibleModule(
        argument_spec={"path": {"type": "path", "required": True}, "gcc": {"type": "path", "required": True}},
        supports_check_mode=True,
    )
    finish(module, lambda: give(module.params["path"], module.params["gcc"], module.check_mode))


if __name__ == "__main__":
    main()
