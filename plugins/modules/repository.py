#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: repository
short_description: (Internal) Add an apt or rpm repository whose key has a known fingerprint
description:
  - Checks the key before it writes anything, and trusts no other key of the same file.
  - Fetches the key again only if it has expired or the plan installs packages, so that a renewal is picked up.
  - An apt entry that the site has for the same address is kept if it uses this key, and else switched off.
  - With C(gpufleet_bundle) it does nothing, because the bundle is the only source.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common
  - gpufleet.stack.common.component
  - gpufleet.stack.sources
  - gpufleet.stack.common.internal
options:
  repository:
    description:
      - Needs C(name), C(url), C(key_url) and C(fingerprint), which may be a list.
      - For apt it may have C(suite) (V(/)), C(components), and a C(pin) with C(packages) and C(priority).
      - For rpm it may have C(gpgcheck) (V(true)) and C(repo_gpgcheck) (V(false)).
      - Its C(options) are further fields for the repository's file.
    type: dict
    required: true
  manager:
    description: Filled in by the action plugin, from the plan. By default the first that the node has.
    type: str
    choices: [apt, dnf, yum]
  renew:
    description: Filled in by the action plugin. Whether to look for a renewed key.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Add NVIDIA's container repository
  gpufleet.stack.repository:
    component: containers
    repository:
      name: nvidia-container-toolkit
      url: https://nvidia.github.io/libnvidia-container/stable/deb/$(ARCH)
      key_url: https://nvidia.github.io/libnvidia-container/gpgkey
      fingerprint: C95B321B61E88C1809C4F759DDCAE044F796ECB0
"""

RETURN = r"""
paths:
  description: The files that changed.
  type: list
  elements: str
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish
from ..module_utils.sources.apt import Apt
from ..module_utils.sources.enrol import enrol_apt, enrol_rpm
from ..module_utils.sources.inbox import SOURCE_OPTIONS, with_sources
from ..module_utils.sources.mirror import mirror_of
from ..module_utils.sources.repositories import Repository
from ..module_utils.sources.transactions import manager_for

OPTIONS = {
    "repository": {"type": "dict", "required": True},
    "component": {"type": "str", "required": True},
    "manager": {"type": "str", "choices": ["apt", "dnf", "yum"]},
    "renew": {"type": "bool", "default": False},
}


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    changes = Changes(params["component"], check_mode)
    enrol = enrol_apt if isinstance(manager_for(params["manager"]), Apt) else enrol_rpm
    enrol(Repository(params["repository"], mirror_of(params)), changes, params["renew"])
    return changes.result()


def main() -> None:
    module = AnsibleModule(argument_spec=dict(SOURCE_OPTIONS, **OPTIONS), supports_check_mode=True)
    finish(module, lambda: with_sources(module.params, lambda _inbox: apply(module.params, module.check_mode)))


if __name__ == "__main__":
    main()
