#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: add_release
short_description: (Internal) Add a driver, CUDA or cuDNN release to the site's own catalog
description:
  - Reads NVIDIA's checksums and manifests on the controller, and writes C(gpufleet_catalog_file).
  - The playbook C(add_release) is the way in.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
"""

EXAMPLES = r"""
- name: Add a driver
  gpufleet.stack.add_release:
  vars:
    gpufleet_add_driver: 580.178.04
    gpufleet_catalog_file: "{{ playbook_dir }}/catalog.yml"
"""

RETURN = r"""#"""
