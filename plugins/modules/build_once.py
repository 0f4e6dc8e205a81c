#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: build_once
short_description: (Internal) Build on one node what many need
description:
  - An action with five steps, which the role C(gpufleet.stack.build_once) runs as five tasks.
  - Products are kept on the controller in C(gpufleet_build_cache), each under a hash of its inputs.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  step:
    description:
      - With V(ask) a node says what it lacks, and V(choose) returns what it has to build for all.
      - V(check) refuses a build host that is too small, and V(make) builds and collects the products.
      - V(take) puts the products in place.
    type: str
    required: true
    choices: [ask, choose, check, make, take]
  orders:
    description: Builds from C(gpufleet_plan), or for V(check) and V(make) those that V(choose) returned.
    type: list
    elements: dict
    required: true
  rehearsal:
    description: Only find out whether the builds can be done.
    type: bool
    default: false
  downloads:
    description: The results of M(gpufleet.stack.download) for the files that V(choose) returned.
    type: list
    elements: dict
    default: []
  images:
    description: The results of M(gpufleet.stack.image) for the images that V(check) returned.
    type: list
    elements: dict
    default: []
"""

EXAMPLES = r"""
- name: Say that this node lacks Open MPI
  gpufleet.stack.build_once:
    step: ask
    orders: ["{{ gpufleet_plan.openmpi.build }}"]
"""

RETURN = r"""
orders:
  description: The builds that this node does.
  type: list
  elements: dict
  returned: when O(step=choose)
packages:
  description: The packages that those builds need and the node lacks.
  type: list
  elements: str
  returned: when O(step=choose)
files:
  description: The files that those builds need.
  type: list
  elements: dict
  returned: when O(step=choose)
images:
  description: The images that those builds need, each with its engine.
  type: list
  elements: dict
  returned: when O(step=check)
built:
  description: The names of the new products.
  type: list
  elements: str
  returned: when O(step=make)
"""
