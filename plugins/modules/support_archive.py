#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: support_archive
short_description: (Internal) Make an archive for a vendor's ticket
description:
  - Runs C(dmesg), C(journalctl), C(nvidia-smi) and C(nvidia-bug-report.sh) on the node, each with a time limit.
  - The action scrubs their output, adds a summary and the cards' records, and writes the archive on the controller.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  timeout:
    description: Seconds for each tool. The action sets it from C(gpufleet_support_timeout).
    type: int
    default: 60
"""

EXAMPLES = r"""
- name: Make the archive
  gpufleet.stack.support_archive:
"""

RETURN = r"""
path:
  description: The archive, on the controller.
  type: str
  returned: success
incomplete:
  description: The parts that are missing or cut short, each with the reason.
  type: list
  elements: str
  returned: success
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.health.support import collect
from ..module_utils.core.outcome import finish


def main() -> None:
    module = AnsibleModule(argument_spec={"timeout": {"type": "int", "default": 60}}, supports_check_mode=True)
    finish(module, lambda: dict(collect(module.params["timeout"]), changed=False))


if __name__ == "__main__":
    main()
