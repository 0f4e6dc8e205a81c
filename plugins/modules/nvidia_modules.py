#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_modules
short_description: (Internal) Have a driver release loaded, with its device nodes and services
description:
  - Loads C(nvidia) and C(nvidia-uvm) and starts the given services. With Fabric Manager, it waits for the fabric.
  - Another release is unloaded first, unless a process uses a GPU.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  state:
    description: V(unloaded) takes any release out of the kernel, unless a process uses a GPU.
    type: str
    default: loaded
    choices:
      - loaded
      - unloaded
  version:
    description: The release that is on disk and should run.
    type: str
  companions:
    description: Other kernel modules that the services need.
    type: list
    elements: str
    default: []
  services:
    description: Units that should be active afterwards.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Load the driver
  gpufleet.stack.nvidia_modules:
    version: 550.163.01
"""

RETURN = r"""
reboot_required:
  description: Whether the kernel would not let go of another release.
  type: bool
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.driver import fabric, persistence
from ..module_utils.components.driver.loading import ensure_loaded, ensure_unloaded
from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    if params["state"] == "unloaded":
        return ensure_unloaded(check_mode)
    services = params["services"]
    corrected = persistence.keep(persistence.UNIT in services, Changes("driver", check_mode))
    result = ensure_loaded(params["version"], params["companions"], services, check_mode)
    if not check_mode and not result["reboot_required"]:
        if corrected and persistence.UNIT in services:
            persistence.switch_on_now()
        if "nvidia-fabricmanager.service" in services:
            fabric.wait_until_registered()
    return dict(result, changed=result["changed"] or corrected)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "default": "loaded", "choices": ["loaded", "unloaded"]},
            "version": {"type": "str"},
            "companions": {"type": "list", "elements": "str", "default": []},
            "services": {"type": "list", "elements": "str", "default": []},
        },
        required_if=[("state", "loaded", ("version",))],
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
