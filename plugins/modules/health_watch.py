#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: health_watch
short_description: (Internal) Install gpufleet-health and its timer
description:
  - Builds the program on the controller, installs it with the plan's settings, and runs one check.
  - Gives the node what the report folder knows of its cards from other nodes.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  archive:
    description: The program, in base64. The action sets it.
    type: str
  settings:
    description: Its settings. The action sets them.
    type: dict
  cards:
    description: Records of the node's cards. The action sets them.
    type: list
    elements: dict
    default: []
"""

EXAMPLES = r"""
- name: Install the watch
  gpufleet.stack.health_watch:
"""

RETURN = r"""#"""

import base64

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.health.install import install
from ..module_utils.core.outcome import finish


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            # Kept out of the node's journal for its size.
            "archive": {"type": "str", "no_log": True},
            "settings": {"type": "dict"},
            "cards": {"type": "list", "elements": "dict", "default": []},
        },
        supports_check_mode=True,
    )
    given = module.params
    finish(
        module,
        lambda: install(base64.b64decode(given["archive"]), given["settings"], given["cards"], module.check_mode),
    )


if __name__ == "__main__":
    main()
