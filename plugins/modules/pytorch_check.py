#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: pytorch_check
short_description: Prove that PyTorch computes on every GPU
description:
  - Runs a matrix product, a convolution with both of its gradients and a float16 training step on each GPU. Every
    value is compared with one that was worked out without PyTorch.
  - A CPU build, a GPU that the build has no code for, an old driver and a shadowed library each have a finding of their
    own, with the command that installs a build which fits the node.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common.framework_check
  - gpufleet.stack.common.ignore_gpus
  - gpufleet.stack.common
options:
  timeout:
    description: Seconds that PyTorch may take.
    type: int
    default: 900
"""

EXAMPLES = r"""
- name: Prove an environment
  gpufleet.stack.pytorch_check:
    prefix: /opt/gpufleet/envs/pytorch

- name: Prove an image
  gpufleet.stack.pytorch_check:
    image: localhost/our-pytorch:latest
"""

RETURN = r"""
proofs:
  description: One for each GPU.
  type: list
  elements: dict
  returned: unless in check mode
findings:
  description: What is wrong, with its evidence and its fix.
  type: list
  elements: dict
  returned: unless in check mode
build:
  description: What importing it showed, with C(version), C(python), C(cuda), and the GPUs that it covers as C(targets).
  type: dict
  returned: if a GPU was idle
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.environments import probing
from ..module_utils.core.outcome import finish


def main() -> None:
    module = AnsibleModule(
        argument_spec=probing.OPTIONS,
        required_one_of=probing.PLACES,
        mutually_exclusive=probing.PLACES,
        supports_check_mode=True,
    )
    finish(module, lambda: {"skipped": True} if module.check_mode else probing.check("pytorch", module.params))


if __name__ == "__main__":
    main()
