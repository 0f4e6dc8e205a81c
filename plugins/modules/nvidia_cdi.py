#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: nvidia_cdi
short_description: (Internal) Keep one CDI spec for NVIDIA GPUs that matches the driver and that every engine can read
description:
  - Generates the spec with C(nvidia-ctk), checks it against the engines on the node, and only then writes it.
  - Gives the toolkit's refresh service the same settings, and has it run before the engines at boot.
  - Removes other specs of the kind C(nvidia.com/gpu). The ledger keeps a copy.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common.internal]
attributes:
  check_mode:
    description: Can predict its changes without making them.
    details: Generating a spec opens the GPUs, so check mode only assumes a change.
    support: partial
options:
  readers:
    description: For each engine to serve, the first release that reads each version of the spec.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Renew the CDI spec
  gpufleet.stack.nvidia_cdi:
    readers: "{{ gpufleet_plan.containers.cdi.readers }}"
"""

RETURN = r"""
paths:
  description: The files that changed.
  type: list
  elements: str
  returned: success
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.containers import cdi
from ..module_utils.components.containers import facts as containers
from ..module_utils.core import commands
from ..module_utils.core.changes import Changes
from ..module_utils.core.findings import Problem
from ..module_utils.core.outcome import finish
from ..module_utils.system.host import Host

GENERATE_TIMEOUT = 120


def generate(settings: Dict[str, str], path: str) -> str:
    environment = dict(settings, **{cdi.OUTPUT: ""})
    argv = ["nvidia-ctk", "cdi", "generate", "--format=" + ("json" if path.endswith(".json") else "yaml")]
    result = commands.run(argv, GENERATE_TIMEOUT, environment)
    return commands.require(result, "cdi-missing", "nvidia-ctk could not describe the GPUs.").stdout


def apply(readers: cdi.Readers, check_mode: bool) -> Dict[str, Any]:
    host, changes = Host(), Changes("containers", check_mode)
    facts = containers.collect(host)["containers"]
    engines, toolkit = facts["engines"], facts["toolkit"]
    if not cdi.readers_on(engines, readers) and not check_mode:
        return changes.result()
    if cdi.wants_order(toolkit):
        changes.write(cdi.ORDER_FILE, cdi.ORDER)
    else:
        changes.remove(cdi.ORDER_FILE)
    text = host.read(cdi.REFRESH_SETTINGS) or ""
    settings = cdi.refresh_settings(text)
    needed = cdi.settings_for(toolkit["version"] or "0", engines, readers, settings)
    path = settings.get(cdi.OUTPUT, cdi.REFRESHED_SPEC) if toolkit["refreshes_cdi"] else cdi.PERSISTENT_SPEC
    others = [other["path"] for other in facts["cdi"] if host.resolve(other["path"]) != host.resolve(path)]
    if check_mode:
        for other in others:
            changes.remove(other)
        return dict(changes.result(), changed=True)
    spec_text = generate(dict(settings, **needed), path)
    spec = cdi.describe(host, path, spec_text)
    if not spec or not spec["devices"]:
        raise Problem("cdi-missing", "nvidia-ctk wrote a spec with no device of the kind {0}.".format(cdi.KIND))
    too_old = cdi.too_old_for(spec["version"], engines, readers)
    if too_old:
        raise Problem("cdi-too-new", "nvidia-ctk cannot write a spec that every engine reads.", too_old)
    if needed:
        changes.edit(cdi.REFRESH_SETTINGS, cdi.with_settings(text, needed))
    changes.edit(path, spec_text)
    for other in others:
        changes.remove(other)
    return changes.result()


def main() -> None:
    module = AnsibleModule(argument_spec={"readers": {"type": "dict", "required": True}}, supports_check_mode=True)
    finish(module, lambda: apply(module.params["readers"], module.check_mode))


if __name__ == "__main__":
    main()
