#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: kubeadm
short_description: (Internal) Ready a node for pods, and build or join a cluster with kubeadm
description:
  - Sets the kernel up for pods, now and at each boot, and enables the kubelet.
  - With O(step), then runs C(kubeadm init) or C(kubeadm join). It never runs C(kubeadm reset).
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  step:
    description: The kubeadm command to run.
    type: str
    choices: [init, join]
  documents:
    description: kubeadm's configuration, with the InitConfiguration or JoinConfiguration first.
    type: list
    elements: dict
    default: []
  patches:
    description: Strategic merge patches, by kubeadm's name for their target.
    type: dict
    default: {}
  resume:
    description: Continue with what an interrupted run left on the node.
    type: bool
    default: false
  cluster_info:
    description: A kubeconfig with the address and certificate authority of the cluster to join.
    type: str
  token:
    description: The bootstrap token with which to join.
    type: str
  authority:
    description: For a further control-plane node, the cluster's keys in base64, by their names under C(pki).
    type: dict
    default: {}
  timeout:
    description: Seconds that kubeadm may take.
    type: int
    default: 1800
"""

EXAMPLES = r"""
- name: Build the cluster
  gpufleet.stack.kubeadm:
    step: init
    documents: "{{ gpufleet_plan.kubernetes.documents }}"
    patches: "{{ gpufleet_plan.kubernetes.patches }}"
"""

RETURN = r"""
paths:
  description: The files of ours that changed.
  type: list
  elements: str
  returned: success
"""

import base64
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.kubernetes import kubeadm
from ..module_utils.core.changes import Changes
from ..module_utils.core.files import locked
from ..module_utils.core.ledger import STATE_DIR
from ..module_utils.core.outcome import finish


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    changes = Changes("kubernetes", check_mode)
    kernel_changed = kubeadm.prepare(changes)
    if params["step"]:
        kubeadm.write_patches(changes, params["patches"])
    if params["step"] and not check_mode:
        with locked(STATE_DIR + "/kubeadm.lock", params["timeout"]):
            run_step(params)
    return dict(changes.result(), changed=bool(changes.paths or kernel_changed or params["step"]))


def run_step(params: Dict[str, Any]) -> None:
    documents, resume, timeout = params["documents"], params["resume"], params["timeout"]
    if params["step"] == "init":
        kubeadm.init(documents, resume, timeout)
    else:
        authority = {name: base64.b64decode(content) for name, content in params["authority"].items()}
        kubeadm.join(documents[0], params["cluster_info"], params["token"], authority, resume, timeout)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "step": {"type": "str", "choices": ["init", "join"]},
            "documents": {"type": "list", "elements": "dict", "default": []},
            "patches": {"type": "dict", "default": {}},
            "resume": {"type": "bool", "default": False},
            "cluster_info": {"type": "str"},
            "token": {"type": "str", "no_log": True},
            "authority": {"type": "dict", "default": {}, "no_log": True},
            "timeout": {"type": "int", "default": 1800},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
