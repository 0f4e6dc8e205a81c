#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: cuda_default
short_description: (Internal) Make one CUDA toolkit the node's default
description:
  - Points C(/usr/local/cuda), login shells' PATH and the loader at the toolkit, without its C(stubs).
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  path:
    description: The toolkit's folder.
    type: path
    required: true
  libraries:
    description: Folders of cuDNN or NCCL whose headers and libraries are linked into the toolkit.
    type: list
    elements: path
    default: []
  on_path:
    description: Whether PATH and the loader get it too.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Choose the default toolkit
  gpufleet.stack.cuda_default:
    path: /usr/local/cuda-12.9
"""

RETURN = r"""
paths:
  description: The paths that changed.
  type: list
  elements: str
  returned: success
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.cuda.toolkit import make_default
from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "libraries": {"type": "list", "elements": "path", "default": []},
            "on_path": {"type": "bool", "default": True},
        },
        supports_check_mode=True,
    )
    finish(
        module,
        lambda: make_default(
            module.params["path"],
            module.params["libraries"],
            Changes("cuda", module.check_mode),
            module.params["on_path"],
        ),
    )


if __name__ == "__main__":
    main()
