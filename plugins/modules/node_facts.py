#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: node_facts
short_description: Read all that gpufleet knows of a node
description:
  - Sets the facts of the other three fact modules, and C(gpu_node), in one run.
  - The collection's C(docs/facts.md) lists every field.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.facts]
"""

EXAMPLES = r"""
- name: Read all that gpufleet knows of a node
  gpufleet.stack.node_facts:

- name: Show the kernel's compiler
  ansible.builtin.debug:
    var: ansible_facts.gpu_node.kernel.compiler_version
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
    nvidia_driver:
      description: The driver.
      type: dict
      sample: {loaded_version: "440.64.00", on_disk_version: "440.64.00", flavor: proprietary, max_cuda: "10.2"}
    cuda:
      description: The toolkits, cuDNN and NCCL.
      type: dict
      sample: {toolkits: [{path: /usr/local/cuda-11.3, version: "11.3.1"}], default: "11.3.1", cudnn: "8.2.1"}
    gpu_node:
      description: The kernel, packages, disks, container engines and MPI.
      type: dict
      sample: {kernel: {release: 6.1.0-26-amd64, compiler: gcc, compiler_version: "12.2.0", headers: true}}
unchecked:
  description: What could not be read, and why.
  type: dict
  returned: always
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.facts.node import collect
from ..module_utils.system.fact_module import ARGUMENTS, report


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, supports_check_mode=True)
    report(module, collect)


if __name__ == "__main__":
    main()
