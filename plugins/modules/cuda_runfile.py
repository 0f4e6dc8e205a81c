#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: cuda_runfile
short_description: (Internal) Install a CUDA toolkit from its runfile, without the bundled driver
description:
  - Covers CUDA 9.2 to 13. Other toolkits and C(/usr/local/cuda) stay as they are.
  - An install that was cut short is done again.
  - An update replaces only the files that gpufleet installed. If it fails, the earlier toolkit is back.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.timeout, gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  src:
    description: The runfile on the node, already checked.
    type: path
    required: true
  version:
    description: The release in that file.
    type: str
    required: true
  path:
    description: The toolkit's folder.
    type: path
    required: true
"""

EXAMPLES = r"""
- name: Install CUDA
  gpufleet.stack.cuda_runfile:
    src: /var/cache/gpufleet/downloads/cuda_12.9.1_575.57.08_linux.run
    version: 12.9.1
    path: /usr/local/cuda-12.9
"""

RETURN = r"""#"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.cuda.toolkit import install
from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    return install(params["src"], params["version"], params["path"], params["timeout"], Changes("cuda", check_mode))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "src": {"type": "path", "required": True},
            "version": {"type": "str", "required": True},
            "path": {"type": "path", "required": True},
            "timeout": {"type": "int", "default": 3600},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
