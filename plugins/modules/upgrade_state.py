#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: upgrade_state
short_description: (Internal) Note an upgrade's step on the node
description:
  - Holds the node's lease, so that two runs cannot work on it at once, and lets the next run finish what a killed
    one began.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.no_check_mode, gpufleet.stack.common.internal]
options:
  step:
    description: The step that is about to begin.
    type: str
    required: true
    choices:
      - claimed
      - renewed
      - draining
      - swapping
      - rolling-back
      - finished
      - released
  work:
    description: Filled in by the action plugins, with what the upgrade is to do.
    type: dict
  owner:
    description: Filled in by the action plugin.
    type: dict
    required: true
  take_from:
    description: Filled in by the action plugin, with a run that has ended.
    type: str
"""

EXAMPLES = r"""
- name: Keep other runs off the node
  gpufleet.stack.upgrade_state:
    step: claimed
"""

RETURN = r"""
phase:
  description: How far an unfinished upgrade has got.
  type: str
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.outcome import finish
from ..module_utils.upgrade.state import advance


def apply(params: Dict[str, Any]) -> Dict[str, Any]:
    return advance(params["owner"], params["step"], params["work"], params["take_from"])


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "step": {
                "type": "str",
                "required": True,
                "choices": ["claimed", "renewed", "draining", "swapping", "rolling-back", "finished", "released"],
            },
            "work": {"type": "dict"},
            "owner": {"type": "dict", "required": True},
            "take_from": {"type": "str"},
        },
    )
    finish(module, lambda: apply(module.params))


if __name__ == "__main__":
    main()
