#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: gpu_burn_in
short_description: Load every idle GPU, and test its arithmetic, memory and links
description:
  - Runs sustained arithmetic, on the tensor cores where there are any. Then come a memory pattern test, and copies
    within each GPU, to the host and to its peers. Every result is checked.
  - It needs no CUDA toolkit.
  - Then reports new Xids, new ECC errors, slowdowns, and GPUs that are well below the others of their model.
  - A GPU that someone else is using is reported as V(busy) and left alone. A job that starts during the burn-in
    finds little free memory, so drain the node first.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.ignore_gpus]
attributes:
  check_mode:
    description: The task is skipped, since it takes the GPUs for a long time.
    support: none
options:
  seconds:
    description: How long the arithmetic runs, from 1 to 86400. The other tests add to that.
    type: int
    default: 60
  memory_percent:
    description: How much of each GPU's free memory is tested, from 1 to 95.
    type: int
    default: 90
  peer_percent:
    description: A GPU that reaches less than this share of its peers' rate is a finding. V(0) turns that off.
    type: int
    default: 70
  timeout:
    description: Seconds that each step may take beyond O(seconds) before the driver counts as hung, from 1 to 3600.
    type: int
    default: 120
seealso:
  - module: gpufleet.stack.gpu_check
"""

EXAMPLES = r"""
- name: Accept a new node
  gpufleet.stack.gpu_burn_in:
    seconds: 1800
"""

RETURN = r"""
proofs:
  description: One for each GPU or MIG instance. The status is V(passed), V(failed) or V(busy).
  type: list
  elements: dict
  returned: unless an option is unusable
  contains:
    subject:
      description: The UUID of the GPU or MIG instance.
      type: str
    tensor_tflops:
      description: The tensor cores' checked rate when warm, with operands that stay on the chip.
      type: float
    tensor_kernel:
      description: The instruction and the type, such as V(wgmma bf16).
      type: str
    power_w:
      description: The power drawn in the load's second half.
      type: float
    samples:
      description: Up to 80 lists of seconds, watts, MHz and degrees Celsius.
      type: list
      elements: list
    arithmetic_gflops:
      description: The single-precision rate when warm.
      type: float
    memory_mib:
      description: How much memory was tested.
      type: float
    memory_gb_s:
      description: The rate of a copy within the GPU, counting bytes read and bytes written.
      type: float
    host_to_device_gb_s:
      description: The rate of a copy from pinned host memory.
      type: float
    device_to_host_gb_s:
      description: The rate of a copy to pinned host memory.
      type: float
    peers_gb_s:
      description: The rate of a copy to each other idle GPU, by PCI address.
      type: dict
findings:
  description: What is wrong, each with C(id), C(severity), C(message) and C(evidence).
  type: list
  elements: dict
  returned: always
unchecked:
  description: What could not be watched, such as the kernel log without root, and why.
  type: dict
  returned: unless an option is unusable
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.gpu.burn_in import burn_in
from ..module_utils.system.host import Host


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "seconds": {"type": "int", "default": 60},
            "memory_percent": {"type": "int", "default": 90},
            "peer_percent": {"type": "int", "default": 70},
            "ignore_gpus": {"type": "list", "elements": "str", "default": []},
            "timeout": {"type": "int", "default": 120},
        }
    )
    finish(module, lambda: dict(burn_in(Host, **module.params), changed=False))


if __name__ == "__main__":
    main()
