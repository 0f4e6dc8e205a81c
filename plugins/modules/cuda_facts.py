#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: cuda_facts
short_description: List the CUDA toolkits
description:
  - Reads the toolkits on disk. The CUDA version that C(nvidia-smi) shows belongs to the driver, and is not used.
  - The collection's C(docs/facts.md) lists every field.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.facts]
"""

EXAMPLES = r"""
- name: List the CUDA toolkits
  gpufleet.stack.cuda_facts:

- name: Show the default one
  ansible.builtin.debug:
    var: ansible_facts.cuda.default
"""

RETURN = r"""
ansible_facts:
  description: The facts.
  type: complex
  returned: always
  contains:
    cuda:
      description: The toolkits, cuDNN and NCCL.
      type: dict
      sample: {toolkits: [{path: /usr/local/cuda-11.3, version: "11.3.1"}], default: "11.3.1", cudnn: "8.2.1"}
unchecked:
  description: What could not be read, and why.
  type: dict
  returned: always
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.cuda.facts import collect
from ..module_utils.system.fact_module import ARGUMENTS, report_one


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, supports_check_mode=True)
    report_one(module, "cuda", collect)


if __name__ == "__main__":
    main()
