#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_docker2_absent
short_description: (Internal) Remove the package nvidia-docker2 and keep Docker's configuration
description:
  - Up to 2.13.0 the package owns C(/etc/docker/daemon.json), so removing it deletes the site's settings.
  - The file is set aside on disk first, and a run that was cut short is finished by the next.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  package_manager:
    description: The node's package manager.
    type: str
    required: true
    choices: [apt, dnf, yum]
"""

EXAMPLES = r"""
- name: Leave nvidia-docker2
  gpufleet.stack.nvidia_docker2_absent:
    package_manager: apt
"""

RETURN = r"""
removed:
  description: Whether the package was there.
  type: bool
  returned: success
"""

import os
import shutil
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.containers.docker import CONFIG
from ..module_utils.components.containers.facts import SET_ASIDE
from ..module_utils.core import commands
from ..module_utils.core.outcome import finish

PACKAGE = "nvidia-docker2"


def copy(source: str, target: str) -> None:
    """A symlink stays one, and the target appears whole or not at all."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    partial = target + ".gpufleet-new"
    if os.path.lexists(partial):
        os.unlink(partial)
    shutil.copy2(source, partial, follow_symlinks=False)
    os.lchown(partial, os.lstat(source).st_uid, os.lstat(source).st_gid)
    os.replace(partial, target)


def put_back() -> None:
    if os.path.lexists(SET_ASIDE):
        if not os.path.lexists(CONFIG):
            copy(SET_ASIDE, CONFIG)
        os.unlink(SET_ASIDE)


def apply(manager: str, check_mode: bool) -> Dict[str, Any]:
    query, remove = (["dpkg", "--status"], ["dpkg", "--purge"]) if manager == "apt" else (["rpm", "-q"], ["rpm", "-e"])
    installed, unfinished = commands.run(query + [PACKAGE]).ok, os.path.lexists(SET_ASIDE)
    if not check_mode:
        put_back()
    if installed and not check_mode:
        if os.path.lexists(CONFIG):
            copy(CONFIG, SET_ASIDE)
        try:
            commands.require(commands.run(remove + [PACKAGE], 300), message=PACKAGE + " could not be removed.")
        finally:
            put_back()
    return {"changed": installed or unfinished, "removed": installed}


def main() -> None:
    module = AnsibleModule(
        argument_spec={"package_manager": {"type": "str", "required": True, "choices": ["apt", "dnf", "yum"]}},
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params["package_manager"], module.check_mode))


if __name__ == "__main__":
    main()
