#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: initramfs
short_description: (Internal) Rebuild the initramfs if it is older than a file that belongs in it
description:
  - Covers the running kernel and newer ones, with C(update-initramfs) or C(dracut). A kernel that boots without
    one is left so.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  newer_than:
    description: The files.
    type: list
    elements: path
    required: true
"""

EXAMPLES = r"""
- name: Put the blacklist into the initramfs
  gpufleet.stack.initramfs:
    newer_than: [/etc/modprobe.d/gpufleet-nouveau.conf]
"""

RETURN = r"""
kernels:
  description: The kernels whose image was rebuilt.
  type: list
  elements: str
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.system import boot


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    stale = boot.stale_initramfs(boot.current_and_newer_kernels(), params["newer_than"])
    for release in () if check_mode else stale:
        boot.rebuild_initramfs(release)
    return {"changed": bool(stale), "kernels": stale}


def main() -> None:
    module = AnsibleModule(
        argument_spec={"newer_than": {"type": "list", "elements": "path", "required": True}},
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
