#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: mpi_peers
short_description: (Internal) Write the MPI host file, and on request the SSH trust between nodes
description:
  - The host file is C(/etc/gpufleet/mpi/hostfile). Nodes that are in the inventory but not in this run stay in it.
  - With C(horovod_ssh_trust), each node makes a key for C(horovod_user) that works only from that node's address.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  step:
    description:
      - With V(introduce) a node gives its address and public keys, and with V(write) it gets those of all.
      - V(withdraw) takes the trust away.
    type: str
    required: true
    choices: [introduce, write, withdraw]
  user:
    description: Filled in by the action plugin, with the user to trust.
    type: str
  peers:
    description: Filled in by the action plugin, with the nodes of this run.
    type: list
    elements: dict
    default: []
  absent:
    description: Filled in by the action plugin, with the inventory's other Horovod nodes.
    type: list
    elements: str
    default: []
  fleet:
    description: Filled in by the action plugin, with the names in the inventory.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Introduce the node to the others
  gpufleet.stack.mpi_peers:
    step: introduce

- name: Write the host file
  gpufleet.stack.mpi_peers:
    step: write
"""

RETURN = r"""
paths:
  description: The paths that changed.
  type: list
  elements: str
  returned: success
"""

import json
import os
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.builds.layout import MPI_SETTINGS, read_json
from ..module_utils.components.horovod import ssh_trust
from ..module_utils.components.horovod.allreduce import host_of
from ..module_utils.components.horovod.ssh_trust import RECORD
from ..module_utils.core.changes import Changes
from ..module_utils.core.findings import finding
from ..module_utils.core.outcome import finish


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    changes, user, before = Changes("horovod", check_mode), params["user"], read_json(RECORD)
    os.umask(0o022)
    if params["step"] == "introduce":
        return dict(ssh_trust.own_keys(user, changes), **changes.result())
    if before.get("user") not in (None, user):
        ssh_trust.withdraw(before["user"], changes)
    if params["step"] == "withdraw":
        return changes.result()
    by_name = {peer["name"]: peer for peer in before.get("peers", ()) if peer["name"] in params["fleet"]}
    by_name.update({peer["name"]: peer for peer in params["peers"]})
    peers = [by_name[name] for name in sorted(by_name)]
    changes.edit(RECORD, json.dumps({"user": user, "peers": peers}, indent=1, sort_keys=True) + "\n")
    # No comments: horovodrun takes every line for a host.
    changes.write(MPI_SETTINGS + "/hostfile", "".join("{0} slots={1}\n".format(host_of(p), p["slots"]) for p in peers))
    if user:
        keys = [{peer["public_key"] for peer in listed} for listed in (before.get("peers", ()), peers)]
        ssh_trust.trust(user, peers, sorted(filter(None, keys[0] - keys[1])), changes)
    strangers = sorted(set(params["absent"]) - set(by_name))
    message = "The node was not introduced to {0} nodes that are outside this run.".format(len(strangers))
    return dict(changes.result(), findings=[finding("mpi-peers-partial", message, strangers)] if strangers else [])


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "step": {"type": "str", "required": True, "choices": ["introduce", "write", "withdraw"]},
            "user": {"type": "str"},
            "peers": {"type": "list", "elements": "dict", "default": []},
            "absent": {"type": "list", "elements": "str", "default": []},
            "fleet": {"type": "list", "elements": "str", "default": []},
        },
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
