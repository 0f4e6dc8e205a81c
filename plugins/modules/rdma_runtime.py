#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: rdma_runtime
short_description: (Internal) Load RDMA's modules, and let running daemons' jobs lock memory
description:
  - Restarts nothing. A daemon's new limit holds for the jobs that it starts from now on.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  modules:
    description: Kernel modules to load.
    type: list
    elements: str
    default: []
  lift:
    description: The daemons whose limit is lifted, if they run.
    type: list
    elements: str
    choices: [slurmd, containerd]
    default: []
"""

EXAMPLES = r"""
- name: Let Slurm's jobs lock memory
  gpufleet.stack.rdma_runtime:
    lift: [slurmd]
"""

RETURN = r"""#"""

from typing import Any, Dict, List

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.rdma import memlock
from ..module_utils.core.commands import require, run
from ..module_utils.core.findings import finding
from ..module_utils.core.outcome import finish
from ..module_utils.system.host import Host

LOAD_SECONDS = 300
REBUILD = (
    "The module was built before the site's OFED was installed, or against another. Build the driver's modules again "
    "with dkms build --force and dkms install --force, and run again."
)


def apply(modules: List[str], daemons: List[str], check_mode: bool) -> Dict[str, Any]:
    limits = memlock.collect(Host())
    limited = [name for name in daemons if limits.get(name) is not None]
    if check_mode:
        return {"changed": bool(modules or limited)}
    for name in modules:
        kind, fix = (
            ("gpudirect-missing", REBUILD)
            if name == "nvidia-peermem"
            else ("rdma-verbs-missing", "Install the package that has this kernel's InfiniBand modules.")
        )
        require(run(["modprobe", name], LOAD_SECONDS), kind, f"The kernel did not load {name}.", fix)
    refused = memlock.lift(Host(), limited)
    fix = "When the node is drained, run systemctl daemon-reload and restart them."
    kept = finding("rdma-memlock", "Running daemons keep their limit on locked memory.", refused, fix, "warning")
    return {"changed": bool(modules) or len(limited) > len(refused), "findings": [kept] * bool(refused)}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "modules": {"type": "list", "elements": "str", "default": []},
            "lift": {"type": "list", "elements": "str", "choices": list(memlock.DAEMONS), "default": []},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params["modules"], module.params["lift"], module.check_mode))


if __name__ == "__main__":
    main()
