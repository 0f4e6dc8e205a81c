#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: gpu_settings
short_description: (Internal) Give the GPUs the plan's settings, now and at each boot
description:
  - Sets them through NVML and reads them back. MIG and the compute mode are not changed while a process uses a GPU.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  gpus:
    description: Settings by PCI address. Without it the module only reads, and returns C(found).
    type: dict
  archive:
    description: The program for the boot, in Base64. The action adds it.
    type: str
"""

EXAMPLES = r"""
- name: Read the settings
  gpufleet.stack.gpu_settings:
"""

RETURN = r"""#"""

import base64
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.gpu_settings import facts, install
from ..module_utils.core.outcome import finish
from ..module_utils.system.host import Host


def work(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    if params["gpus"] is None:
        return {"changed": False, "found": facts.collect(Host())}
    return install.install(base64.b64decode(params["archive"]), params["gpus"], check_mode)


def main() -> None:
    module = AnsibleModule(
        argument_spec={"gpus": {"type": "dict"}, "archive": {"type": "str"}}, supports_check_mode=True
    )
    finish(module, lambda: work(module.params, module.check_mode))


if __name__ == "__main__":
    main()
