#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: packages
short_description: (Internal) Install, hold or remove packages with apt, dnf or yum
description:
  - Downloads everything before it changes anything, and refreshes the lists only when it must.
  - Never upgrades a named package that is installed, unless the name asks for another version.
  - Enters in the node's ledger the packages that were not there before, and its holds.
  - In check mode it does not consult the repositories.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common
  - gpufleet.stack.common.component
  - gpufleet.stack.sources
  - gpufleet.stack.common.internal
options:
  names:
    description:
      - Each is C(NAME), C(NAME=VERSION) under any epoch and revision, a capability, or a package file.
      - A file is a path on the node, or C(URL#sha256=SUM). An rpm that a trusted key has signed needs no sum.
    type: list
    elements: str
    required: true
  optional:
    description: Further names, each installed only if the repositories have it.
    type: list
    elements: str
    default: []
  vault:
    description:
      - Read by the action plugin. C(files) has, by name, the address of an rpm to take if the repositories lack it.
      - C(keys) is a pattern for the files on the node that hold its signer's key.
    type: dict
  dkms_hooks:
    description: Let a kernel's packages have DKMS build its modules. One that does not build leaves them unconfigured.
    type: bool
    default: true
  along:
    description: Each is C(NAME=VERSION). A package that is installed moves to that version too, if it can be had.
    type: list
    elements: str
    default: []
  state:
    description: Whether the packages are to be there.
    type: str
    choices: [present, absent]
    default: present
  hold:
    description: Keep the named packages at their version.
    type: bool
    default: false
  missing:
    description: The C(id), C(message) and C(fix) of the finding to raise when a package cannot be had.
    type: dict
    default: {}
  may_remove:
    description: Patterns of the other packages that may be removed. Any further removal is refused.
    type: list
    elements: str
    default: []
  recommends:
    description: Also install recommended packages.
    type: bool
    default: false
  start_services:
    description: Let apt's packages start and restart their services.
    type: bool
    default: true
  download_only:
    description: Only prove that the packages can be had, and fetch them. With O(state=absent), that they can go.
    type: bool
    default: false
  copy_to:
    description: With O(download_only), a folder for copies of the files. apt then also fetches installed ones.
    type: path
  purge:
    description: With O(state=absent), also remove the configuration of apt's packages.
    type: bool
    default: false
  manager:
    description: Filled in by the action plugin, from the plan. By default the first that the node has.
    type: str
    choices: [apt, dnf, yum]
  lock_timeout:
    description: Filled in by the action plugin, from C(gpufleet_package_lock_timeout).
    type: int
    default: 300
  keys:
    description: Filled in by the action plugin, from O(vault).
    type: str
  signed:
    description: Filled in by the action plugin, with the files that came without a sum.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Install nvidia-ctk and keep its version
  gpufleet.stack.packages:
    component: containers
    names: [nvidia-container-toolkit-base=1.20.0]
    hold: true
"""

RETURN = r"""
installed:
  description: The packages that were installed or changed their version, dependencies included.
  type: list
  elements: str
  returned: success
removed:
  description: The packages that were removed.
  type: list
  elements: str
  returned: success
held:
  description: The packages that were put on hold.
  type: list
  elements: str
  returned: success
"""

from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.findings import Problem, failure
from ..module_utils.core.ledger import Ledger
from ..module_utils.core.outcome import finish
from ..module_utils.sources import dkms_hooks, transactions
from ..module_utils.sources.inbox import SOURCE_OPTIONS, Inbox, with_sources
from ..module_utils.sources.manager import Unavailable

OPTIONS = {
    "names": {"type": "list", "elements": "str", "required": True},
    "component": {"type": "str", "required": True},
    "optional": {"type": "list", "elements": "str", "default": []},
    "vault": {"type": "dict"},
    "keys": {"type": "str", "no_log": False},
    "dkms_hooks": {"type": "bool", "default": True},
    "along": {"type": "list", "elements": "str", "default": []},
    "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
    "hold": {"type": "bool", "default": False},
    "missing": {"type": "dict", "default": {}},
    "may_remove": {"type": "list", "elements": "str", "default": []},
    "recommends": {"type": "bool", "default": False},
    "start_services": {"type": "bool", "default": True},
    "download_only": {"type": "bool", "default": False},
    "copy_to": {"type": "path"},
    "purge": {"type": "bool", "default": False},
    "manager": {"type": "str", "choices": ["apt", "dnf", "yum"]},
    "lock_timeout": {"type": "int", "default": 300},
    "signed": {"type": "list", "elements": "str", "default": []},
}


def apply(params: Dict[str, Any], check_mode: bool, inbox: Optional[Inbox]) -> Dict[str, Any]:
    change = transactions.install if params["state"] == "present" else transactions.remove
    transactions.require_signatures(params["signed"], params["keys"])
    manager = transactions.manager_for(params["manager"], inbox)
    try:
        with dkms_hooks.paused(not params["dkms_hooks"] and not check_mode):
            return change(manager, params, check_mode, Ledger())
    except Unavailable as problem:
        told: Dict[str, Any] = {**problem.finding, **params["missing"]}
        named = Problem(told["id"], told["message"], problem.finding["evidence"], told["fix"])
        return dict(failure(named), unavailable=transactions.not_offered(manager, params["names"]))


def main() -> None:
    module = AnsibleModule(argument_spec=dict(SOURCE_OPTIONS, **OPTIONS), supports_check_mode=True)
    finish(module, lambda: with_sources(module.params, lambda inbox: apply(module.params, module.check_mode, inbox)))


if __name__ == "__main__":
    main()
