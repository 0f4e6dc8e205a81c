#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: build_job
short_description: (Internal) Start a long build on this host, or attach to it
description:
  - The build runs in a daemon, so it outlives a dropped connection. M(gpufleet.stack.build_once) drives this module.
  - Its log and its cache stay in C(/var/cache/gpufleet/builds) until the product has been collected.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.sources, gpufleet.stack.common.internal]
options:
  order:
    description: A build from C(gpufleet_plan), with the C(paths) of its input files.
    type: dict
    required: true
  state:
    description:
      - V(possible) only checks that this host can do the build.
      - V(started) starts it, unless it is running or has succeeded, and then waits as V(watched) does.
      - V(absent) deletes the folder of a build that is not running.
    type: str
    choices: [possible, started, watched, absent]
    default: started
  wait:
    description: Seconds to wait for the build's end.
    type: int
    default: 30
  conda_mirror:
    description: The address under which the channel C(conda-forge) is found.
    type: str
  pip_mirror:
    description: The index for pip.
    type: str
"""

EXAMPLES = r"""
- name: Remove what a build of Open MPI has left on the node
  gpufleet.stack.build_job:
    order: "{{ gpufleet_plan.openmpi.build }}"
    state: absent
"""

RETURN = r"""
progress:
  description: The step, and the last line of the log.
  type: str
  returned: while the build runs
path:
  description: The product.
  type: str
  returned: when the build has succeeded
manifest:
  description: The product's inputs and checksum.
  type: dict
  returned: when the build has succeeded
engine:
  description: The container engine that the build will use.
  type: str
  returned: when O(state=possible)
"""

import os
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.builds.job import Job
from ..module_utils.components.environments import build_environment, build_wheel
from ..module_utils.components.horovod import build as build_horovod
from ..module_utils.components.openmpi import build as build_openmpi
from ..module_utils.core import trust
from ..module_utils.core.changes import Changes
from ..module_utils.core.findings import Problem
from ..module_utils.core.outcome import finish
from ..module_utils.sources.fetch import proxy_variables
from ..module_utils.sources.inbox import SOURCE_OPTIONS
from ..module_utils.sources.mirror import mirror_of

BUILDERS = {
    "openmpi": build_openmpi.build,
    "wheel": build_wheel.build,
    "environment": build_environment.build,
    "horovod": build_horovod.build,
}


def network_of(params: Dict[str, Any]) -> Dict[str, Any]:
    return {
        "environment": proxy_variables(params["proxy"], params["no_proxy"]),
        "mirror": mirror_of(params),
        "conda_mirror": params["conda_mirror"],
        "pip_mirror": params["pip_mirror"],
    }


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    order, state = params["order"], params["state"]
    job = Job(order["name"])
    if state == "possible":
        if order["kind"] != "wheel":
            return {}
        build_wheel.check_host(job, order)
        return {"engine": build_wheel.find_engine(order["options"]["engine"])}
    if check_mode:
        return {"changed": state != "watched"}
    if state == "absent":
        job.discard()
        return {"changed": True}
    starts = state == "started" and not job.is_running() and "path" not in job.result()
    if starts:
        # The login user collects the product, and every user runs what is built.
        os.umask(0o022)
        trust.own_folder(job.folder)
        Changes(order["component"], False).claim("trees", job.folder)
        job.start(lambda started: BUILDERS[order["kind"]](started, order, network_of(params)))
    job.wait(params["wait"])
    if job.is_running():
        return {"changed": starts, "progress": job.progress()}
    result = job.result()
    if not result:
        raise Problem("build-interrupted", "The build of {0} was killed.".format(job.name), [job.progress(), job.log])
    return {"findings": [result["finding"]]} if "finding" in result else dict(result, changed=starts)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "order": {"type": "dict", "required": True},
            "state": {"type": "str", "default": "started", "choices": ["possible", "started", "watched", "absent"]},
            "wait": {"type": "int", "default": 30},
            **SOURCE_OPTIONS,
            "conda_mirror": {"type": "str", "no_log": True},
            "pip_mirror": {"type": "str", "no_log": True},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
