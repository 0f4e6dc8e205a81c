#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: tensorflow_check
short_description: Prove that TensorFlow computes on every GPU
description:
  - Places a matrix product, a relu, a linear solve, a convolution with its gradient and a function that XLA compiles
    on each GPU with soft placement off, and checks their values.
  - Works with TensorFlow 1.15 and 2.x. It fails where TensorFlow would silently use the CPU.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common.framework_check
  - gpufleet.stack.common.ignore_gpus
  - gpufleet.stack.common
options:
  load_seconds:
    description: Multiply matrices for this long on each GPU, report TFLOP/s and require a utilisation above 70%.
    type: int
    default: 0
  mixed_precision:
    description: Also take one training step under Keras's policy C(mixed_float16).
    type: bool
    default: false
  timeout:
    description: Seconds that TensorFlow may take, apart from the load test.
    type: int
    default: 900
"""

EXAMPLES = r"""
- name: Prove an environment
  gpufleet.stack.tensorflow_check:
    prefix: /opt/gpufleet/envs/tf1
    load_seconds: 10

- name: Prove an image
  gpufleet.stack.tensorflow_check:
    image: docker.io/tensorflow/tensorflow:2.17.0-gpu-jupyter
    engine: docker
"""

RETURN = r"""
proofs:
  description: One for each GPU, with C(tflops) and C(utilisation) after a load test.
  type: list
  elements: dict
  returned: unless in check mode
findings:
  description: What is wrong, with its evidence.
  type: list
  elements: dict
  returned: unless in check mode
"""

import functools
import inspect
import json
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.environments import probing, tensorflow_probe
from ..module_utils.components.environments.tensorflow_verdict import judge
from ..module_utils.core.outcome import finish


def prove(params: Dict[str, Any], where: str, group: probing.Group) -> Dict[str, Any]:
    devices = list(group)
    options = {"devices": devices, "load_seconds": params["load_seconds"], "mixed_precision": params["mixed_precision"]}
    arguments = ["-c", inspect.getsource(tensorflow_probe), json.dumps(options)]
    timeout = params["timeout"] + params["load_seconds"] * max(len(devices), 1)
    return judge(where, probing.run_python(params, devices, arguments, {"TF_CPP_MIN_LOG_LEVEL": "0"}, timeout), devices)


def check(params: Dict[str, Any]) -> Dict[str, Any]:
    return probing.on_idle_gpus("tensorflow", params, functools.partial(prove, params))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            **probing.OPTIONS,
            "load_seconds": {"type": "int", "default": 0},
            "mixed_precision": {"type": "bool", "default": False},
        },
        required_one_of=probing.PLACES,
        mutually_exclusive=probing.PLACES,
        supports_check_mode=True,
    )
    finish(module, lambda: {"skipped": True} if module.check_mode else check(module.params))


if __name__ == "__main__":
    main()
