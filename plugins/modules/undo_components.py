#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: undo_components
short_description: (Internal) Remove what a node's ledger lists for some components, and restore what they edited
description:
  - Refuses, before any change, while a process uses a folder that would go.
  - Packages that other software needs stay, and so do the site's later edits to a file.
  - The role C(uninstall) asks for consent and refuses scheduler members first; this module does not.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  components:
    description: The components, the last installed first.
    type: list
    elements: str
    required: true
  shared_packages:
    description: Patterns of packages that stay while any other component does.
    type: list
    elements: str
    default: []
  keep_files:
    description: Files that stay although the ledger lists them.
    type: list
    elements: path
    default: []
  manager:
    description: The package manager. By default the first that the node has.
    type: str
    choices: [apt, dnf, yum]
  lock_timeout:
    description: Seconds to wait for the package manager's lock.
    type: int
    default: 300
"""

EXAMPLES = r"""
- name: Remove the toolkits that gpufleet installed
  gpufleet.stack.undo_components:
    components: [cuda]
"""

RETURN = r"""
components:
  description: Those of the components that the ledger listed.
  type: list
  elements: str
  returned: success
findings:
  description: What was kept, and why.
  type: list
  elements: dict
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.files import locked
from ..module_utils.core.ledger import Ledger
from ..module_utils.core.outcome import finish
from ..module_utils.uninstall.undo import Uninstall

OPTIONS = {
    "components": {"type": "list", "elements": "str", "required": True},
    "shared_packages": {"type": "list", "elements": "str", "default": []},
    "keep_files": {"type": "list", "elements": "path", "default": []},
    "manager": {"type": "str", "choices": ["apt", "dnf", "yum"]},
    "lock_timeout": {"type": "int", "default": 300},
}


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    if check_mode:
        work = Uninstall(params, Ledger())
        work.refuse_if_busy()
        return work.summary()
    with locked("/run/gpufleet/uninstall.lock", params["lock_timeout"]):
        work = Uninstall(params, Ledger())
        summary = work.summary()
        if work.entries:
            work.apply()
    return dict(summary, findings=work.findings)


def main() -> None:
    module = AnsibleModule(argument_spec=OPTIONS, supports_check_mode=True)
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
