#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: archive_tree
short_description: (Internal) Unpack one of NVIDIA's archives or wheels into a folder of its own
description:
  - The folder appears whole or not at all, with C(bin), C(lib) and C(include) at its top. One that exists is kept.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common
  - gpufleet.stack.common.component
  - gpufleet.stack.common.internal
options:
  src:
    description: The archive on the node, already checked.
    type: path
  state:
    description: V(absent) deletes the files that came from the archive and are unchanged.
    type: str
    choices: [present, absent]
    default: present
  dest:
    description: The folder.
    type: path
    required: true
  links:
    description: Subfolders whose files are also linked elsewhere, each with its target folder.
    type: dict
    default: {}
  units:
    description: A subfolder whose services are copied to C(/etc/systemd/system).
    type: str
"""

EXAMPLES = r"""
- name: Unpack cuDNN
  gpufleet.stack.archive_tree:
    src: /var/cache/gpufleet/downloads/cudnn-linux-x86_64-9.10.2.21_cuda12-archive.tar.xz
    dest: /opt/gpufleet/cudnn-9.10.2.21-cuda12
    component: cuda
"""

RETURN = r"""#"""

import os
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish
from ..module_utils.sources.archive_tree import copy_units, link_files, remove, unpack


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    changes = Changes(params["component"], check_mode)
    if params["state"] == "absent":
        return remove(params["dest"], changes)
    unpacked = unpack(params["src"], params["dest"], changes)["changed"]
    for folder, target in params["links"].items():
        link_files(os.path.join(params["dest"], folder), target, changes)
    if params["units"]:
        copy_units(os.path.join(params["dest"], params["units"]), changes)
    return dict(changes.result(), changed=unpacked or bool(changes.paths))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "src": {"type": "path"},
            "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
            "dest": {"type": "path", "required": True},
            "links": {"type": "dict", "default": {}},
            "units": {"type": "str"},
            "component": {"type": "str", "required": True},
        },
        required_if=[("state", "present", ["src"])],
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
