#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: python_paths
short_description: (Internal) Read the PyTorch, JAX and TensorFlow in other people's environments
description:
  - Reads their files, and imports and runs nothing of them.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  patterns:
    description: Prefixes of conda or virtual environments, with wildcards.
    type: list
    elements: str
    required: true
  timeout:
    description: Seconds for all of them together.
    type: int
    default: 30
"""

EXAMPLES = r"""
- name: Read the users' conda environments
  gpufleet.stack.python_paths:
    patterns: [/home/*/.conda/envs/*]
"""

RETURN = r"""
environments:
  description: Those that hold a framework, each with its C(builds).
  type: list
  elements: dict
  returned: success
unchecked:
  description: What could not be read, and why.
  type: dict
  returned: success
"""

import json
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.environments import python_paths
from ..module_utils.core.outcome import finish
from ..module_utils.system.host import Host


def read(params: Dict[str, Any]) -> Dict[str, Any]:
    host = Host()
    environments = python_paths.collect(host, params["patterns"], params["timeout"])
    found = json.dumps(
        {"changed": False, "environments": environments, "unchecked": host.unchecked}, ensure_ascii=False
    )
    # Ansible refuses a whole result over one file name that is not UTF-8.
    return dict(json.loads(found.encode("utf-8", "replace").decode()))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "patterns": {"type": "list", "elements": "str", "required": True},
            "timeout": {"type": "int", "default": 30},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: read(module.params))


if __name__ == "__main__":
    main()
