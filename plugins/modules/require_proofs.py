#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: require_proofs
short_description: (Internal) Stop a node whose recorded proofs are not good enough
description:
  - Runs on the controller, on what M(gpufleet.stack.record) has noted in this run.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  none:
    description: The status that no proof may have. V(busy) is held only against the proof on the host.
    type: str
    choices: [failed, busy]
    default: failed
"""

EXAMPLES = r"""
- name: Stop if a proof has failed
  gpufleet.stack.require_proofs:
"""

RETURN = r"""#"""
