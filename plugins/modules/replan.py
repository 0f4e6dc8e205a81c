#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: replan
short_description: (Internal) Plan saved nodes again with other settings, without contacting them
description:
  - Reads the node files in C(gpufleet_report_dir), plans each, and writes a report into its subfolder C(plan).
  - A node that is in the inventory takes its variables from there. Another keeps its saved settings, under the
    variables of the host that runs the task.
  - Fails if a node would be refused, or if a file has a newer format. The playbook C(plan) is the usual way in.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  purpose:
    description: The playbook to plan for. V(upgrade) may swap the driver of a busy node, which V(site) refuses.
    type: str
    choices: [site, upgrade]
    default: site
"""

EXAMPLES = r"""
# With -e cuda_version=12.4, say. A task's own variables do not reach the nodes of the inventory.
- name: Ask what other settings would take
  gpufleet.stack.replan:
"""

RETURN = r"""
dir:
  description: The folder of the new report.
  type: str
  returned: when there were node files
"""
