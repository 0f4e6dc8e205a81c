# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Collects each node's address and public keys, then gives every node the whole list."""

from typing import Any

from ..module_utils.gpu.ours import usable
from ..plugin_utils.components.horovod.mpi_hosts import peer_of
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.barrier import Barrier
from ..plugin_utils.core.inventory import FLEET


class ActionModule(Action):
    OPTIONS = {"step": {"type": "str", "required": True, "choices": ["introduce", "write", "withdraw"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        step, node = options["step"], self.variables["inventory_hostname"]
        if step == "withdraw":
            return self.module("gpufleet.stack.mpi_peers", step=step)
        plan = self.plan
        user = plan["settings"]["horovod_user"] if plan["settings"]["horovod_ssh_trust"] else None
        if step == "write":
            peers = list(Barrier("peers").entries().values())
            others = {"fleet": [str(name) for name in self.variables["groups"]["all"]], "absent": self._absent()}
            return self.module("gpufleet.stack.mpi_peers", step=step, user=user, peers=peers, **others)
        result = self.module("gpufleet.stack.mpi_peers", step=step, user=user) if user else {"changed": False}
        if not result.get("failed"):
            slots = len(usable(self.observed("nvidia_gpus"), plan["settings"].get("gpufleet_ignore_gpus") or ()))
            keys: dict[str, Any] = {
                "user": user,
                "public_key": result.get("public_key"),
                "host_keys": result.get("host_keys", []),
            }
            Barrier("peers").sign(node, dict(peer_of(node, plan, self.observed("gpu_node")), slots=slots, **keys))
        return result

    def _absent(self) -> list[str]:
        """The nodes with Horovod that --limit keeps out of this run."""
        groups, hosts = self.variables["groups"], self.variables["hostvars"]
        outside = set(groups.get(FLEET) or groups["all"]) - set(self.variables["ansible_play_hosts_all"])
        return [str(name) for name in outside if "horovod" in str(hosts[name].get("gpufleet_components"))]
