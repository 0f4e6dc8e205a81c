#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: write_report
short_description: (Internal) Write the fleet report on the controller
description:
  - Saves a file for each host of the current batch and for each host that has dropped out of the play, then
    rebuilds the fleet's files from all node files in the folder, and prints a summary.
  - Also keeps the lock file after C(site) and C(upgrade), and writes host variables if C(doctor) is asked to adopt.
  - Run it once a batch. It needs no connection, and writes in check mode too. The role C(report) is the usual way in.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  dir:
    description: The report folder, relative to where the command was run. By default V(reports).
    type: str
  findings_url:
    description: Where the page's links find C(docs/findings.md). By default in this copy of the collection.
    type: str
  purpose:
    description: Which of our playbooks is running, if one is.
    type: str
  unfinished:
    description: Mark the nodes as unfinished, until a later report replaces their files, and print nothing.
    type: bool
    default: false
  alone:
    description: Report only the task's own host, which is about to leave the play.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Write the report
  gpufleet.stack.write_report:
    dir: reports
  run_once: true
"""

RETURN = r"""
dir:
  description: The folder's absolute path.
  type: str
  returned: success
errors:
  description: The ids of each failed host's errors.
  type: dict
  returned: unless O(unfinished) is set
"""
