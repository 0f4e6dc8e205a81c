#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: container_check
short_description: (Internal) Run a kernel on every GPU, in a container of each engine
description:
  - Runs the probe of M(gpufleet.stack.gpu_check) in a container without a network, and removes the container.
  - A GPU that someone else is using is left alone and reported as busy. No image is pulled.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.ignore_gpus, gpufleet.stack.common.internal]
attributes:
  check_mode:
    description: Is skipped in check mode.
    support: none
options:
  image:
    description: An image with glibc and C(python3).
    type: str
    required: true
  engines:
    description: The engines. Docker is tried with C(--gpus), and also with C(--device) if it has CDI.
    type: list
    elements: str
    choices: [docker, podman, containerd]
    required: true
  timeout:
    description: Seconds that one GPU may take.
    type: int
    default: 60
  pull_findings:
    description:
      - What went wrong while pulling the image. With it, even if empty, an engine without the image fails its proof.
      - Without it, nothing is proved as long as an engine lacks the image.
    type: list
    elements: dict
"""

EXAMPLES = r"""
- name: Prove the GPUs in containers
  gpufleet.stack.container_check:
    image: docker.io/library/python:3.12-slim
    engines: [docker]
    pull_findings: []
"""

RETURN = r"""
lacking:
  description: The C(engine) and C(address) of each engine that lacks the image.
  type: list
  elements: dict
  returned: success
proofs:
  description: One proof for each run and GPU.
  type: list
  elements: dict
  returned: always
findings:
  description: Why proofs failed.
  type: list
  elements: dict
  returned: always
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.containers import facts as containers
from ..module_utils.components.containers import proof
from ..module_utils.core.outcome import finish
from ..module_utils.gpu import results
from ..module_utils.gpu.survey import survey
from ..module_utils.sources.engines import ENGINES, Store
from ..module_utils.sources.registry import parse_image
from ..module_utils.system.host import Host


def check(params: Dict[str, Any]) -> Dict[str, Any]:
    image = parse_image(params["image"])
    host = Host()
    facts = containers.collect(host)["containers"]
    runs = [run for name in params["engines"] for run in proof.runs_for(name, facts)]
    addresses = {name: facts["engines"][name].get("socket") for name in params["engines"]}
    names = {engine: Store(engine, address).find(image) for engine, address in addresses.items()}
    lacking = [{"engine": engine, "address": addresses[engine]} for engine, name in names.items() if not name]
    if lacking and params["pull_findings"] is None:
        return {"changed": False, "lacking": lacking, "proofs": [], "findings": []}
    said = [line for item in params["pull_findings"] or () for line in [item["message"]] + item["evidence"]]
    found = survey(host, params["ignore_gpus"])
    outcomes = []
    for run in runs:
        name = names[run["engine"]]
        if name:
            outcomes.append(proof.prove(run, name, found, params["timeout"]))
        else:
            outcomes.append(proof.without_image(run, params["image"], list(dict.fromkeys(said))))
    return dict(results.merged(*outcomes), changed=False, lacking=lacking)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "image": {"type": "str", "required": True},
            "engines": {"type": "list", "elements": "str", "choices": ENGINES, "required": True},
            "ignore_gpus": {"type": "list", "elements": "str", "default": []},
            "timeout": {"type": "int", "default": 60},
            "pull_findings": {"type": "list", "elements": "dict"},
        }
    )
    finish(module, lambda: check(module.params))


if __name__ == "__main__":
    main()
