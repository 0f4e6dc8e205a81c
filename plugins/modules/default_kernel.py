#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: default_kernel
short_description: (Internal) Choose the kernel that the node boots
description:
  - Uses C(grubby) where there is one, else GRUB's configuration. It does not reboot.
  - Any other one-time entry is cleared.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  release:
    description: The kernel, as C(uname -r) prints it.
    type: str
    required: true
  once:
    description: Choose it for the next boot only, and only if it is not running.
    type: bool
    default: false
  until_newer:
    description: If it is the newest kernel, let later ones boot when they are installed.
    type: bool
    default: false
  needs_fallback:
    description: Fail before any change if GRUB could not forget a one-time entry.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Boot the site's kernel from now on
  gpufleet.stack.default_kernel:
    release: 6.1.0-30-amd64
"""

RETURN = r"""
running:
  description: The running kernel.
  type: str
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish
from ..module_utils.system import boot


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    release, running = params["release"], boot.running_kernel()
    if params["needs_fallback"]:
        boot.require_fallback()
    if params["once"] and release != running:
        if not check_mode:
            boot.boot_once(release)
        return {"changed": True, "running": running}
    choose = boot.follow_newest if params["until_newer"] else boot.make_default
    changed = not params["once"] and choose(release, Changes("kernel", check_mode))
    return {"changed": boot.forget_once(check_mode) or changed, "running": running}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "release": {"type": "str", "required": True},
            "once": {"type": "bool", "default": False},
            "until_newer": {"type": "bool", "default": False},
            "needs_fallback": {"type": "bool", "default": False},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
