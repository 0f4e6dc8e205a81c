# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
name: fits
short_description: Which driver, CUDA, PyTorch, JAX and TensorFlow fit a GPU, with no node at all
description:
  - Asks the planner what a bare node with these GPUs would get, and why, or what would stop it.
  - It uses C(gpufleet_catalog) if that is set, and no other variable.
author: gpufleet maintainers (@gpufleet)
options:
  _terms:
    description: A GPU, by words of its name or by PCI id. Separate several GPUs in one node with commas.
    type: list
    elements: str
    required: true
  tensorflow:
    description: A TensorFlow release that has to run.
    type: raw
  pytorch:
    description: A PyTorch release that has to run, or V(auto) for the newest that does.
    type: raw
  jax:
    description: The same for JAX. Ask about one framework at a time.
    type: raw
  python:
    description: The Python that the framework has to run in.
    type: raw
  cuda:
    description: As C(cuda_version).
    type: raw
  driver:
    description: As C(nvidia_driver_version).
    type: raw
  flavor:
    description: As C(nvidia_driver_flavor).
    type: str
  os:
    description: A platform of the catalog, such as V(rhel9) or V(debian12).
    type: str
    default: ubuntu2204
  kernel:
    description: The kernel's release, in quotes. By default the one that the platform starts with.
    type: raw
  architecture:
    description: The processor.
    type: str
    choices: [x86_64, aarch64]
    default: x86_64
  nvswitch:
    description: Whether the GPUs sit on an NVSwitch board, which needs Fabric Manager.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Ask what fits a V100 with TensorFlow 2.9
  ansible.builtin.debug:
    msg: "{{ lookup('gpufleet.stack.fits', 'V100', tensorflow='2.9') }}"

- name: Ask which PyTorch is the last for a V100
  ansible.builtin.debug:
    msg: "{{ lookup('gpufleet.stack.fits', 'V100', pytorch='auto').environment }}"

- name: Ask whether two GPUs can share a node
  ansible.builtin.debug:
    msg: "{{ lookup('gpufleet.stack.fits', 'V100, B200').fits }}"
"""

RETURN = r"""
_raw:
  description:
    - One answer for each term. C(fits) says whether it can work, and C(findings) why not, or what to beware of.
    - C(driver), C(cuda), C(fabric_manager) and C(environment) give versions. C(toolkits) lists every CUDA needed.
    - C(gpus) and C(system) say what the question was taken to mean.
  type: list
  elements: dict
"""

from typing import Any

from ansible.errors import AnsibleLookupError
from ansible.plugins.lookup import LookupBase

from ..module_utils.core.findings import Problem
from ..plugin_utils.core.collection import plain
from ..plugin_utils.core.spelling import nearest
from ..plugin_utils.workflows.fits import answer

OPTIONS = (
    "tensorflow",
    "pytorch",
    "jax",
    "python",
    "cuda",
    "driver",
    "flavor",
    "os",
    "kernel",
    "architecture",
    "nvswitch",
)


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: dict[str, Any] | None = None, **options: Any) -> list[dict[str, Any]]:
        for name in set(options) - set(OPTIONS):
            raise AnsibleLookupError(f"fits has no option {name}; the nearest is {nearest(name, OPTIONS)}.")
        self.set_options(direct=options)
        question = {name: plain(self.get_option(name)) for name in OPTIONS}
        overlay = plain(self._templar.template((variables or {}).get("gpufleet_catalog")))
        try:
            return [answer(_names(term), question, overlay) for term in plain(terms) or [""]]
        except Problem as problem:
            message = " ".join([str(problem), *problem.finding["evidence"], problem.finding["fix"] or ""])
        raise AnsibleLookupError(message.strip())


def _names(term: Any) -> str:
    return ",".join(map(str, term)) if isinstance(term, list) else str(term)
