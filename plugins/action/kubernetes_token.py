# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A short-lived token with which one node joins, and for a control-plane node the cluster's keys."""

from typing import Any

from ..module_utils.components.kubernetes.kubeadm import PKI
from ..module_utils.core.findings import Problem
from ..plugin_utils.components.kubernetes import cluster
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction

AUTHORITY = (
    "sa.key",
    "sa.pub",
    *(f"{ca}.{end}" for ca in ("ca", "front-proxy-ca", "etcd/ca") for end in ("crt", "key")),
)


class ActionModule(ClusterAction):
    OPTIONS = {"revoke": {"type": "str"}, "authority": {"type": "bool", "default": False}}

    def perform(self, options: dict[str, Any]) -> Result:
        if options["revoke"]:
            cluster.revoke_token(self.kubectl, options["revoke"])
            return {"changed": True}
        if not self._task.no_log:
            raise Problem("setting-invalid", "A task that makes a join token must set no_log.", fix="Add no_log: true.")
        wanted = AUTHORITY if options["authority"] and not self._task.check_mode else ()
        authority = {name: self._read(f"{PKI}/{name}") for name in wanted}
        return dict(cluster.create_token(self.kubectl), changed=True, authority=authority)

    def _read(self, path: str) -> str:
        result = self.module("ansible.builtin.slurp", src=path)
        if result.get("failed"):
            raise Problem("file-unusable", f"{path} cannot be read {self.kubectl.where}.", [result["msg"]])
        return str(result["content"])
