#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: observe
short_description: (Internal) Read a node's facts again during a run
description:
  - Like M(gpufleet.stack.node_facts), but it renews the facts that the roles read, and hides no variable of yours.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
"""

EXAMPLES = r"""
- name: See what the last step has changed
  gpufleet.stack.observe:
"""

RETURN = r"""#"""
