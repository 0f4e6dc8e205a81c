#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_driver_facts
short_description: Describe the NVIDIA driver
description:
  - Reads the loaded module, the module on disk and the libraries apart, with DKMS and the Xids of this boot.
  - The collection's C(docs/facts.md) lists every field.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.facts]
"""

EXAMPLES = r"""
- name: Describe the NVIDIA driver
  gpufleet.stack.nvidia_driver_facts:

- name: Show the version that runs
  ansible.builtin.debug:
    var: ansible_facts.nvidia_driver.loaded_version
"""

RETURN = r"""
ansible_facts:
  description: The facts.
  type: complex
  returned: always
  contains:
    nvidia_driver:
      description: The driver.
      type: dict
      sample: {loaded_version: "440.64.00", on_disk_version: "440.64.00", flavor: proprietary, max_cuda: "10.2"}
unchecked:
  description: What could not be read, and why.
  type: dict
  returned: always
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.driver.facts import collect
from ..module_utils.system.fact_module import ARGUMENTS, report_one


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, supports_check_mode=True)
    report_one(module, "nvidia_driver", collect)


if __name__ == "__main__":
    main()
