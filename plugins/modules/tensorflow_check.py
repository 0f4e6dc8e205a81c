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
  - A GPU that someone else is using is left alone and reported as C(busy).
  - An environment that another user can change is run as C(nobody), never as root.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.ignore_gpus, gpufleet.stack.common]
options:
  prefix:
    description: A conda or virtual environment. One of gpufleet's is activated first.
    type: path
  image:
    description: A container image that the engine already has.
    type: str
  container:
    description: A running container of O(image) to compute in, in place of a new one.
    type: str
  engine:
    description: The engine for O(image).
    type: str
    choices: [podman, docker]
    default: podman
  gpus:
    description: Indexes or UUIDs of the GPUs to try; by default all.
    type: list
    elements: str
    default: []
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

import inspect
import json
import os
from typing import Any, Dict, List, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.containers.wants import gpu_arguments
from ..module_utils.components.environments import tensorflow_probe
from ..module_utils.components.environments.tensorflow_verdict import judge
from ..module_utils.core import commands, trust
from ..module_utils.core.findings import Problem, proof
from ..module_utils.core.outcome import finish
from ..module_utils.gpu.survey import Survey, survey
from ..module_utils.sources.engines import Store
from ..module_utils.sources.registry import parse_image
from ..module_utils.system.host import Host


def chosen(found: Survey, wanted: List[str]) -> List[str]:
    devices = found.devices or []
    if not wanted:
        return devices
    addresses = [gpu["pci_address"] for index, gpu in enumerate(found.gpus) if {str(index), gpu["uuid"]} & set(wanted)]
    picked = [device for device in devices if device in wanted or found.addresses[device] in addresses]
    if not picked:
        raise Problem("setting-invalid", "The node has none of the GPUs {0}.".format(", ".join(wanted)), devices)
    return picked


def run_probe(params: Dict[str, Any], devices: Optional[List[str]]) -> commands.Result:
    options = {"devices": devices, "load_seconds": params["load_seconds"], "mixed_precision": params["mixed_precision"]}
    probe = ["-c", inspect.getsource(tensorflow_probe), json.dumps(options)]
    env = {"TF_CPP_MIN_LOG_LEVEL": "0", "PYTHONNOUSERSITE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    if devices:
        env["CUDA_VISIBLE_DEVICES"] = ",".join(devices)
    timeout = params["timeout"] + params["load_seconds"] * len(devices or [None])
    if params["prefix"]:
        run = os.path.join(params["prefix"], "run")
        python = [run, "python"] if os.path.isfile(run) else [os.path.join(params["prefix"], "bin", "python")]
        return commands.run(python + probe, timeout, env, cwd="/", as_nobody=bool(trust.doubt_about_program(python[0])))
    engine, name = params["engine"], "gpufleet-tensorflow-check-{0}".format(os.getpid())
    variables = ["--env={0}={1}".format(*item) for item in sorted(env.items())]
    if params["container"]:
        # Killing the engine's client would leave the program running inside.
        inside = [params["container"], "timeout", "--signal=KILL", str(timeout + 5), "python3"]
        return commands.run([engine, "exec"] + variables + inside + probe, timeout)
    argv = [engine, "run", "--rm", "--pull=never", "--network=none", "--name", name, "--entrypoint", "python3"]
    argv += gpu_arguments(engine, devices or ()) + variables
    said = commands.run(argv + [Store(engine).find(parse_image(params["image"])) or params["image"]] + probe, timeout)
    if said.timed_out:
        commands.run([engine, "rm", "--force", name], 60)
    return said


def check(params: Dict[str, Any]) -> Dict[str, Any]:
    where, found = (
        params["image"] or os.path.basename(params["prefix"].rstrip("/")),
        survey(Host(), params["ignore_gpus"]),
    )
    devices = chosen(found, params["gpus"])
    busy = [item for item in devices or found.busy if item in found.busy]
    results: Dict[str, Any] = {
        "findings": [],
        "proofs": [proof("tensorflow " + where, item, "busy", found.busy[item]) for item in busy],
    }
    free = [item for item in devices if item not in busy]
    # CUDA shows a process only one MIG instance.
    whole = [item for item in free if not item.startswith("MIG-")]
    groups: List[Optional[List[str]]] = [[item] for item in free if item not in whole]
    if whole or not (devices or busy):
        groups.append(whole or None)
    for group in groups:
        for key, items in judge(where, run_probe(params, group), group).items():
            results[key] += items
    return results


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "prefix": {"type": "path"},
            "image": {"type": "str"},
            "container": {"type": "str"},
            "engine": {"type": "str", "default": "podman", "choices": ["podman", "docker"]},
            "gpus": {"type": "list", "elements": "str", "default": []},
            "load_seconds": {"type": "int", "default": 0},
            "mixed_precision": {"type": "bool", "default": False},
            "ignore_gpus": {"type": "list", "elements": "str", "default": []},
            "timeout": {"type": "int", "default": 900},
        },
        required_one_of=[("prefix", "image")],
        mutually_exclusive=[("prefix", "image")],
        supports_check_mode=True,
    )
    finish(module, lambda: {"skipped": True} if module.check_mode else check(module.params))


if __name__ == "__main__":
    main()
