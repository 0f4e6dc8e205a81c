#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: bundle
short_description: (Internal) Plan and fill a bundle for nodes without a network
description:
  - Runs on the controller. It plans the nodes that are saved in C(gpufleet_report_dir) again, and reaches none.
  - Fills C(gpufleet_bundle) with their files, images and builds, and with what the controller needs.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  state:
    description: V(planned) only says what is needed; V(complete) downloads it and writes the manifest.
    type: str
    choices: [planned, complete]
    default: complete
  collected:
    description: The results of M(gpufleet.stack.bundle_packages), one for each order.
    type: list
    elements: dict
    default: []
"""

EXAMPLES = r"""
- name: Plan the saved nodes
  gpufleet.stack.bundle:
    state: planned
  register: planned
"""

RETURN = r"""
orders:
  description: The packages to collect, for each platform.
  type: list
  elements: dict
  returned: when planned
mib:
  description: The size of the bundle.
  type: int
  returned: when complete
"""
