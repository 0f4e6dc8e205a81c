#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: gpu_facts
short_description: List the NVIDIA GPUs
description:
  - Finds GPUs in sysfs, so a node with no driver reports its models. C(nvidia-smi) adds the rest.
  - The collection's C(docs/facts.md) lists every field.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.facts]
"""

EXAMPLES = r"""
- name: List the NVIDIA GPUs
  gpufleet.stack.gpu_facts:

- name: Show the first one's model
  ansible.builtin.debug:
    var: ansible_facts.nvidia_gpus[0].name
"""

RETURN = r"""
ansible_facts:
  description: The facts.
  type: complex
  returned: always
  contains:
    nvidia_gpus:
      description: The GPUs, by PCI address.
      type: list
      elements: dict
      sample: [{pci_address: "0000:3d:00.0", pci_id: "10de:1db6", architecture: volta, compute_capability: "7.0"}]
unchecked:
  description: What could not be read, and why.
  type: dict
  returned: always
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.gpu.gpus import with_nvlinks
from ..module_utils.system.fact_module import ARGUMENTS, report_one


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, supports_check_mode=True)
    report_one(module, "nvidia_gpus", with_nvlinks)


if __name__ == "__main__":
    main()
