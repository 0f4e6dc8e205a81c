#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: engine_config
short_description: (Internal) Merge settings into a container engine's configuration, and bring them into effect
description:
  - Keeps the site's keys and comments, and refuses a file that does not parse.
  - Restarts the engine only if something changed, and only if its containers survive that or O(allow_restart) is set.
  - Asks the running engine whether it has the settings. If not, or if it does not start, the old files come back.
  - Has an action plugin, which merges containerd's TOML on the controller.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  engine:
    description: The engine.
    type: str
    required: true
    choices: [docker, containerd, crio, k3s, rke2]
  want:
    description:
      - The settings. C(nvidia) is the binary of the runtime of that name, and C(default_runtime) a runtime's name.
      - For Docker also C(cdi).
      - For containerd also C(cri), C(sandbox_image), C(cni_bin_dir), C(cni_conf_dir) and C(systemd_cgroup), which
        maps runtimes to booleans.
    type: dict
    default: {}
  start:
    description: Start the engine if it is stopped, and at each boot.
    type: bool
    default: false
  restart:
    description: Restart a running engine although its settings are right.
    type: bool
    default: false
  allow_restart:
    description: Consent for a restart that disturbs running work.
    type: bool
    default: false
  edits:
    description:
      - Set by the action plugin, as JSON. For each of containerd's files, its C(path), new C(text) and old C(sha256).
    type: str
"""

EXAMPLES = r"""
- name: Register NVIDIA's runtime with containerd
  gpufleet.stack.engine_config:
    engine: containerd
    want: {cri: true, nvidia: /usr/bin/nvidia-container-runtime}
"""

RETURN = r"""
paths:
  description: The files that changed.
  type: list
  elements: str
  returned: success
restarted:
  description: Whether the engine was started or restarted.
  type: bool
  returned: success
"""

import base64
import hashlib
import json
from typing import Any, Dict, List

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.containers import config_text, configure, containerd_files, crio
from ..module_utils.core.changes import Changes
from ..module_utils.core.files import locked
from ..module_utils.core.findings import Problem
from ..module_utils.core.ledger import STATE_DIR
from ..module_utils.core.outcome import finish
from ..module_utils.system.host import Host


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def sources_of(engine: Dict[str, Any]) -> Dict[str, Any]:
    sources = [
        {"path": item.path, "base64": base64.b64encode(item.text.encode()).decode(), "sha256": digest(item.text)}
        for item in containerd_files.load(Host(), engine["config"])
    ]
    return {"changed": False, "sources": sources, "release": engine["version"]}


def files_of(edits: List[Dict[str, str]]) -> configure.Files:
    for edit in edits:
        if digest(config_text.read(Host(), edit["path"])) != edit["sha256"]:
            raise Problem("node-locked", "Something else changed {0} during this run.".format(edit["path"]))
    return {edit["path"]: edit["text"] for edit in edits}


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    name, want, engines = params["engine"], params["want"], configure.look()
    if name not in engines and check_mode:
        return {"changed": True, "paths": [], "restarted": True}
    if name not in engines:
        raise Problem("engine-unusable", "systemd has no usable service for {0}.".format(name))
    engine = engines[name]
    if engine["error"]:
        raise config_text.refusal(engine["error"])
    if name == "containerd" and params["edits"] is None:
        return sources_of(engine)
    changes = Changes("containers", check_mode)
    if name == "crio" and crio.default_entry(engine["configured"]).get("binary"):
        configure.point_runtime_at(crio.default_entry(engine["configured"])["binary"], changes)
    files = (
        files_of(json.loads(params["edits"])["files"])
        if name == "containerd"
        else configure.files_for(name, engine, want)
    )
    work = configure.Configuration(name, engines, want, changes)
    restarted = work.apply(files, params["start"], params["restart"], params["allow_restart"])
    return {
        "changed": restarted or bool(changes.paths),
        "paths": changes.paths,
        "restarted": restarted,
        "diff": work.diff,
    }


def apply_alone(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    if check_mode:
        return apply(params, check_mode)
    with locked(STATE_DIR + "/engines.lock", 600):
        return apply(params, check_mode)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "engine": {"type": "str", "required": True, "choices": ["docker", "containerd", "crio", "k3s", "rke2"]},
            "want": {"type": "dict", "default": {}},
            "start": {"type": "bool", "default": False},
            "restart": {"type": "bool", "default": False},
            "allow_restart": {"type": "bool", "default": False},
            "edits": {"type": "str", "no_log": True},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply_alone(module.params, module.check_mode))


if __name__ == "__main__":
    main()
