# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The last look before a node builds or joins a cluster, at what only other hosts and the API server know."""

from typing import Any

from ..module_utils.core.findings import Problem
from ..module_utils.core.versions import belongs_to, leading
from ..plugin_utils.components.kubernetes import cluster
from ..plugin_utils.components.kubernetes.plan import plan_member
from ..plugin_utils.components.kubernetes.sections import MemberPlan
from ..plugin_utils.core.action import Result
from ..plugin_utils.core.catalog import Catalog
from ..plugin_utils.core.collection import plain
from ..plugin_utils.core.node import FACTS
from ..plugin_utils.core.secrets import hidden
from ..plugin_utils.kubernetes.action import ClusterAction
from ..plugin_utils.kubernetes.topology import control_plane
from ..plugin_utils.planner.draft import Draft


class ActionModule(ClusterAction):
    def perform(self, options: dict[str, Any]) -> Result:
        hosts = control_plane(self.variables["groups"])
        self._refuse_twins()
        if self.plan["kubernetes"]["step"] == "init":
            self._refuse_second_cluster(hosts[1:])
            return {"changed": False}
        being_built = self._section_of(hosts[0]).get("step")
        if being_built and self._task.check_mode:
            return {"changed": False, "cluster_info": "", "member": self.plan["kubernetes"]}
        try:
            info = cluster.cluster_info(self.kubectl)
        except Problem as problem:
            if not being_built:
                raise
            message = f"The control plane {hosts[0]} failed in this run, so there is no cluster to join."
            raise Problem("kubernetes-api-unreachable", message, problem.finding["evidence"]) from None
        cluster.refuse_taken_name(self.kubectl, self.node_name)
        return {"changed": False, "cluster_info": info, "member": self._following(cluster.server_version(self.kubectl))}

    def _section_of(self, host: str) -> Any:
        return (self.facts_of(host).get("gpufleet_run", {}).get("plan") or {}).get("kubernetes") or {}

    def _refuse_twins(self) -> None:
        """Cloned machines often share a host name, and would take turns at being one Node."""
        hosts = self.variables["ansible_play_hosts_all"]
        twins = [str(host) for host in hosts if self._section_of(host).get("node_name") == self.node_name]
        if len(twins) > 1:
            raise Problem("kubernetes-node-name", f"Several hosts would be the node {self.node_name}.", twins)

    def _refuse_second_cluster(self, others: list[str]) -> None:
        """The first host may be a replacement, and the cluster alive on the others."""
        for host in others:
            system = self.facts_of(host).get(FACTS, {}).get("gpu_node")
            if not system or system["kubernetes"]["control_plane"]:
                raise Problem(
                    "kubernetes-other-cluster",
                    f"No new cluster is built, as {host} " + ("holds one." if system else "was not seen in this run."),
                    fix="List a working control-plane host first in its group. To build a cluster, run on all of them.",
                )

    def _following(self, version: str) -> MemberPlan:
        """The section `kubernetes` for the cluster's version, which no node could know when it was planned."""
        version = leading(version, 3)
        if version == self.plan["kubernetes"]["version"]:
            return self.plan["kubernetes"]
        settings = self.settings()
        asked = str(settings["kubernetes_version"]).strip().removeprefix("v")
        if asked != "auto" and not belongs_to(
            version, leading(self.plan["kubernetes"]["version"], asked.count(".") + 1)
        ):
            raise Problem("kubernetes-version", f"The cluster runs {version}, and {asked} is asked for.")
        draft = Draft(
            node=self.node,
            settings=dict(settings, kubernetes_version=version),
            catalog=Catalog(settings["gpufleet_catalog"]),
            plan=plain(self.plan),
            inventory=plain(self.variables["groups"]),
        )
        return hidden(plan_member(draft), settings, self.vault.stand_in)
