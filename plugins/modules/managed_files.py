#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: managed_files
short_description: (Internal) Keep a set of small files and links in place
description:
  - Writes, links or removes several files in one module run.
  - The first time that a path changes, what stood there is saved in the node's ledger.
  - A path that is masked stays so. A file that the site has edited or linked since stays too, and is an error if its
    content has to change.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common
  - gpufleet.stack.common.component
  - gpufleet.stack.common.internal
options:
  files:
    description: The files. One with neither O(files[].content) nor O(files[].link) is removed.
    type: list
    elements: dict
    default: []
    suboptions:
      path:
        description: Where the file belongs. Missing folders are made.
        type: path
        required: true
      content:
        description: The file's text.
        type: str
      link:
        description: Make a symlink to this target.
        type: str
      mode:
        description: Octal permissions. By default a file keeps its own, and a new one gets V(0644).
        type: str
      hidden:
        description: Keep the content out of the diff.
        type: bool
        default: false
  claim:
    description: Names to enter in the ledger as ours, under the keys C(trees), C(packages) and C(units).
    type: dict
    default: {}
  replace:
    description: Replace a file or link that the site made. Otherwise that is an error.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Load a module at boot
  gpufleet.stack.managed_files:
    component: driver
    files:
      - path: /etc/modules-load.d/nvidia-peermem.conf
        content: "nvidia-peermem\n"
"""

RETURN = r"""
paths:
  description: The paths that changed.
  type: list
  elements: str
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    changes = Changes(params["component"], check_mode, replace=params["replace"])
    for section, names in params["claim"].items():
        changes.claim(section, *names)
    for item in params["files"]:
        if item["content"] is not None:
            changes.write(item["path"], item["content"], int(item["mode"], 8) if item["mode"] else None, item["hidden"])
        elif item["link"] is not None:
            changes.link(item["path"], item["link"])
        else:
            changes.remove(item["path"])
    return changes.result()


def main() -> None:
    file_options = {
        "path": {"type": "path", "required": True},
        "content": {"type": "str"},
        "link": {"type": "str"},
        "mode": {"type": "str"},
        "hidden": {"type": "bool", "default": False},
    }
    module = AnsibleModule(
        argument_spec={
            "component": {"type": "str", "required": True},
            "files": {"type": "list", "elements": "dict", "default": [], "options": file_options},
            "claim": {"type": "dict", "default": {}},
            "replace": {"type": "bool", "default": True},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
