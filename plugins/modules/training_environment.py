#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: training_environment
short_description: (Internal) Finish unpacked environments and put them to use
description:
  - Installs an environment's Horovod wheel, writes its activation and imports what it holds.
  - A PyTorch or JAX that is to replace another must also pass its proof on the GPUs that are idle.
  - Only then does its link in C(/opt/gpufleet/envs) move, so a failure leaves the earlier environment in use.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  environments:
    description: Entries of C(gpufleet_plan.environments), all with the same framework.
    type: list
    elements: dict
    required: true
  ignore_gpus:
    description: Cards to leave out of that proof.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Put the environments to use
  gpufleet.stack.training_environment:
    environments: "{{ gpufleet_plan.environments }}"
"""

RETURN = r"""
paths:
  description: The paths that changed.
  type: list
  elements: str
  returned: success
"""

import glob
import os
from typing import Any, Dict, List

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.builds.layout import WHEELS
from ..module_utils.components.environments import probing
from ..module_utils.components.environments.activation import scripts
from ..module_utils.components.environments.frameworks import FRAMEWORKS
from ..module_utils.core import commands, trees
from ..module_utils.core.changes import Changes
from ..module_utils.core.deleting import delete
from ..module_utils.core.findings import Problem
from ..module_utils.core.outcome import finish

ISOLATED = {"PYTHONNOUSERSITE": "1"}
TIME_LIMIT = 900


def install_horovod(environment: Dict[str, Any], changes: Changes) -> None:
    """pip unlinks the old files and writes new ones, so a job that has loaded Horovod keeps running."""
    folder = os.path.join(WHEELS, environment["horovod"]["build"]["name"])
    changes.paths.append(environment["prefix"])
    if not changes.check_mode:
        pip = [environment["prefix"] + "/bin/python", "-m", "pip", "install", "--no-index", "--no-deps"]
        with trees.adding_to(environment["prefix"]):
            done = commands.run(pip + ["--force-reinstall"] + glob.glob(folder + "/*.whl"), TIME_LIMIT, ISOLATED)
        commands.require(done, "horovod-not-loadable", "Horovod's wheel could not be installed.")
        delete(folder)


def require_imports(environment: Dict[str, Any]) -> None:
    name, kind = (
        ("horovod.tensorflow", "horovod-not-loadable")
        if environment["horovod"]
        else (FRAMEWORKS[environment["framework"]].module, "python-dependency-drift")
    )
    done = commands.run(
        [environment["prefix"] + "/run", "python", "-c", "import " + name], TIME_LIMIT, ISOLATED, cwd="/"
    )
    commands.require(done, kind, "The environment {0} cannot import {1} here.".format(environment["name"], name))


def require_proof(environment: Dict[str, Any], ignore_gpus: List[str]) -> None:
    params = {name: option.get("default") for name, option in probing.OPTIONS.items()}
    params.update(prefix=environment["prefix"], ignore_gpus=ignore_gpus)
    for fault in probing.check(environment["framework"], params)["findings"]:
        if fault["severity"] == "error":
            message = "{0} The environment {1} stays as it was.".format(fault["message"], environment["name"])
            raise Problem(fault["id"], message, fault["evidence"])


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    changes = Changes(params["environments"][0]["framework"] if params["environments"] else "tensorflow", check_mode)
    os.umask(0o022)
    for environment in params["environments"]:
        prefix = environment["prefix"]
        new_horovod = environment["horovod"] and environment["horovod"]["build"]["missing"]
        if new_horovod:
            install_horovod(environment, changes)
        for path, content in sorted(scripts(environment).items()):
            changes.write(os.path.join(prefix, path), content, 0o755 if path == "run" else 0o644)
        if not check_mode and (new_horovod or os.path.realpath(environment["path"]) != prefix):
            require_imports(environment)
            if environment["framework"] in probing.PROBES and os.path.exists(environment["path"]):
                require_proof(environment, params["ignore_gpus"])
        changes.link(environment["path"], prefix)
    return changes.result()


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "environments": {"type": "list", "elements": "dict", "required": True},
            "ignore_gpus": {"type": "list", "elements": "str", "default": []},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
