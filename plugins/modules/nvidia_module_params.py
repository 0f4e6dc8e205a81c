#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: nvidia_module_params
short_description: (Internal) Give the module nvidia its parameters, and read them back
description:
  - If the loaded driver has other values it is loaded again, unless a process uses a GPU.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  params:
    description: Values by name. Leave it out to put back the parameters and GPU settings from before a rollout.
    type: dict
"""

EXAMPLES = r"""
- name: Let users profile
  gpufleet.stack.nvidia_module_params:
    params: {NVreg_RestrictProfilingToAdminUsers: "0"}
"""

RETURN = r"""#"""

import contextlib
from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.driver import loading, parameters
from ..module_utils.core.changes import Changes
from ..module_utils.core.findings import Problem
from ..module_utils.core.outcome import finish
from ..module_utils.system.host import Host
from ..module_utils.upgrade import reverting


def observe() -> parameters.Parameters:
    return parameters.collect(Host())["module_parameters"]


def apply(wanted: Dict[str, str], check_mode: bool) -> Dict[str, Any]:
    found, changes, text = observe(), Changes("driver", check_mode), parameters.as_text(wanted)
    parameters.check(found, wanted)
    reloads = bool(parameters.not_loaded(found, wanted))
    if reloads and not check_mode:
        loading.unload_or_refuse(loading.observe())
    try:
        changes.write(parameters.FILE, text) if text else changes.remove(parameters.FILE)
    finally:
        if reloads and not check_mode:
            loading.load()
            loading.resume()
    left = [] if check_mode else parameters.not_loaded(observe(), wanted)
    if left:
        raise Problem("gpu-setting-failed", "The driver was loaded again, and has not taken a parameter.", left)
    return dict(changes.result(), changed=bool(changes.paths) or reloads)


def revert() -> Dict[str, Any]:
    paths = reverting.put_back()
    facts = loading.observe()
    if parameters.FILE in paths and facts["on_disk_version"]:
        loading.unload_or_refuse(facts)
        # A driver that has failed its upgrade may not load at all. The old one comes next.
        with contextlib.suppress(Problem):
            loading.load()
            loading.resume()
    return {"changed": bool(paths)}


def work(wanted: Optional[Dict[str, str]], check_mode: bool) -> Dict[str, Any]:
    if wanted is not None:
        return apply(wanted, check_mode)
    return {"changed": False} if check_mode else revert()


def main() -> None:
    module = AnsibleModule(argument_spec={"params": {"type": "dict"}}, supports_check_mode=True)
    finish(module, lambda: work(module.params["params"], module.check_mode))


if __name__ == "__main__":
    main()
