#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: toolkit_mount_requests
short_description: (Internal) Have NVIDIA's runtime give an unprivileged container only the GPUs that its mounts name
description:
  - Without this, a runtime that is the default gives every GPU to any image that sets C(NVIDIA_VISIBLE_DEVICES).
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
"""

EXAMPLES = r"""
- name: See whether the runtime's settings would change
  gpufleet.stack.toolkit_mount_requests:
  check_mode: true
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

from ..module_utils.components.containers.mount_requests import RUNTIME_CONFIG, switched_on
from ..module_utils.core.changes import Changes
from ..module_utils.core.files import read_text
from ..module_utils.core.outcome import finish


def apply(check_mode: bool) -> Dict[str, Any]:
    changes = Changes("containers", check_mode)
    changes.edit(RUNTIME_CONFIG, switched_on(read_text(RUNTIME_CONFIG) or ""))
    return changes.result()


def main() -> None:
    module = AnsibleModule(argument_spec={}, supports_check_mode=True)
    finish(module, lambda: apply(module.check_mode))


if __name__ == "__main__":
    main()
