#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: gpu_check
short_description: Prove that every GPU computes
description:
  - Adds two vectors on every GPU or MIG instance through C(libcuda.so.1), and checks each element.
    It needs no CUDA toolkit, and ignores E(CUDA_VISIBLE_DEVICES).
  - A GPU that someone else is using is reported as V(busy), and no context is made on it.
  - Each GPU gets a process of its own, so a crash or a hang of the driver is a finding.
  - Fails if a result is wrong, or if CUDA does not list a GPU that is on the PCI bus and not set aside for a guest.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.ignore_gpus]
attributes:
  check_mode:
    description: Runs the same test in check mode, since it changes no setting and no file.
    support: full
options:
  timeout:
    description: Seconds after which a driver that does not answer counts as hung, from 1 to 3600.
    type: int
    default: 120
  ptx:
    description:
      - PTX to run in place of the built-in kernel, for example to see that a wrong one fails.
      - It must define C(vector_add), whose parameters are the addresses of two single-precision vectors,
        the address of their sum, and a 32-bit count.
    type: str
  toolkits:
    description: CUDA toolkits whose C(nvcc) has to build a small program, which then runs on a GPU that has passed.
    type: list
    elements: dict
    default: []
    suboptions:
      path:
        description: The toolkit's folder.
        type: path
        required: true
      targets:
        description: The compute capabilities to build for, such as V(9.0).
        type: list
        elements: str
        required: true
seealso:
  - module: gpufleet.stack.gpu_burn_in
"""

EXAMPLES = r"""
- name: Prove that the GPUs compute
  gpufleet.stack.gpu_check:
  register: checked

- name: Insist that none was left out because it is busy
  ansible.builtin.assert:
    that: checked.proofs | selectattr('status', 'eq', 'busy') | list | length == 0
"""

RETURN = r"""
proofs:
  description: One for each GPU or MIG instance. The status is V(passed), V(failed) or V(busy).
  type: list
  elements: dict
  returned: unless an option is unusable
  sample:
    - name: host
      subject: GPU-11111111-2222-3333-4444-555555555555
      status: passed
      detail: 65613 sums are right.
      pci_address: "0000:3d:00.0"
      model: Tesla V100-PCIE-32GB
findings:
  description: What is wrong, each with C(id), C(severity), C(message) and C(evidence).
  type: list
  elements: dict
  returned: always
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.gpu.check import check
from ..module_utils.system.host import Host


def main() -> None:
    toolkit = {
        "path": {"type": "path", "required": True},
        "targets": {"type": "list", "elements": "str", "required": True},
    }
    module = AnsibleModule(
        argument_spec={
            "timeout": {"type": "int", "default": 120},
            "ptx": {"type": "str"},
            "ignore_gpus": {"type": "list", "elements": "str", "default": []},
            "toolkits": {"type": "list", "elements": "dict", "default": [], "options": toolkit},
        },
        supports_check_mode=True,
    )
    options = [module.params[name] for name in ("timeout", "ptx", "ignore_gpus", "toolkits")]
    finish(module, lambda: dict(check(Host(), *options), changed=False))


if __name__ == "__main__":
    main()
