#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: built_product
short_description: (Internal) Put a copy of a build's product in its place
description:
  - Checks the copy, then unpacks or moves it so that it appears whole or not at all.
  - M(gpufleet.stack.build_once) drives this module.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment:
  - gpufleet.stack.common
  - gpufleet.stack.common.component
  - gpufleet.stack.sources
  - gpufleet.stack.common.internal
options:
  manifest:
    description: The product's manifest.
    type: dict
    required: true
  prefix:
    description: Where a tree belongs. A product without one is a wheel, and goes to C(/var/cache/gpufleet/wheels).
    type: path
"""

EXAMPLES = r"""
- name: Ask whether the planned build of Open MPI is in its place
  gpufleet.stack.built_product:
    component: openmpi
    manifest: {name: "{{ gpufleet_plan.openmpi.build.name }}"}
    prefix: "{{ gpufleet_plan.openmpi.prefix }}"
  check_mode: true
"""

RETURN = r"""
path:
  description: The tree or the wheel.
  type: str
  returned: success
"""

import os
import shutil
from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.builds.layout import WHEELS, tree_build
from ..module_utils.core import commands, trees
from ..module_utils.core.changes import Changes
from ..module_utils.core.deleting import delete
from ..module_utils.core.files import sha256_of
from ..module_utils.core.findings import Problem
from ..module_utils.core.outcome import finish
from ..module_utils.sources.inbox import SOURCE_OPTIONS, Inbox, with_sources


def apply(params: Dict[str, Any], check_mode: bool, inbox: Optional[Inbox]) -> Dict[str, Any]:
    manifest, prefix = params["manifest"], params["prefix"]
    folder = prefix or os.path.join(WHEELS, manifest["name"])
    path = prefix or os.path.join(folder, manifest["file"])
    if tree_build(prefix) == manifest["name"] if prefix else is_intact(path, manifest):
        return {"changed": False, "path": path}
    if check_mode or not inbox:
        return {"changed": check_mode, "path": None}
    inbox.require([manifest["file"]])
    source = inbox.path(manifest["file"])
    if not is_intact(source, manifest):
        message = "The copy of {0} is not what was built.".format(manifest["name"])
        raise Problem("checksum-mismatch", message, fix="Delete its folder from gpufleet_build_cache and run again.")
    partial = folder + ".partial"
    changes = Changes(params["component"], False)
    changes.claim("trees", partial)
    os.umask(0o022)
    delete(partial)
    os.makedirs(partial)
    if prefix:
        commands.require(commands.run(["tar", "-xf", source, "--no-same-owner", "-C", partial], 3600))
    else:
        shutil.copyfile(source, os.path.join(partial, manifest["file"]))
    delete(os.path.join(partial, trees.LISTING))
    with trees.replacing(folder, changes.component, changes.ledger) as findings:
        os.rename(partial, folder)
    return {"changed": True, "path": path, "findings": findings}


def is_intact(path: str, manifest: Dict[str, Any]) -> bool:
    return os.path.isfile(path) and sha256_of(path) == manifest["sha256"]


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "component": {"type": "str", "required": True},
            "manifest": {"type": "dict", "required": True},
            **SOURCE_OPTIONS,
            "prefix": {"type": "path"},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: with_sources(module.params, lambda inbox: apply(module.params, module.check_mode, inbox)))


if __name__ == "__main__":
    main()
