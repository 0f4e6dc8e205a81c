# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The watch's cordon in Kubernetes, with the kubelet's own credential, which can change no other node.

Nodes cannot list one another, so those that are out sign one ConfigMap. Every write names the version that was read.
"""

import json
import os
from typing import Any, Dict, Optional

from ...core.commands import Result, require, run
from ...core.findings import Problem
from ...system.host import Host
from ..kubernetes import facts

NAMESPACE, TALLY = "kube-system", "gpufleet-health"
ANNOTATION = "gpufleet.stack/health"
MANAGER = "gpufleet-health"
KUBECONFIGS = (
    "/etc/kubernetes/kubelet.conf",
    "/var/lib/rancher/k3s/agent/kubelet.kubeconfig",
    "/var/lib/rancher/rke2/agent/kubelet.kubeconfig",
    "/var/lib/k0s/kubelet.conf",
    "/var/lib/kubelet/kubeconfig",
)
KUBECTLS = ("kubectl", "/var/lib/rancher/rke2/bin/kubectl")
TIMEOUT = 10
ATTEMPTS = 8


def kubectl_of(host: Host) -> Optional[str]:
    return next(filter(None, map(host.which, KUBECTLS)), None)


class Kubernetes:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.name = facts.member_name(host) or os.uname().nodename.lower()

    def our_reason(self) -> Optional[str]:
        return _our_reason(self._get("node", self.name))

    def take_out(self, reason: str, limit: int) -> str:
        node = self._get("node", self.name)
        if node["spec"].get("unschedulable"):
            ours = _our_reason(node)
            if not ours:
                self._sign(None)
            return "drained" if ours else "theirs"
        if not self._sign(reason, limit):
            return "limit"
        # The kubelet writes to its node all the time, which changes the version.
        for _attempt in range(ATTEMPTS):
            if node["spec"].get("unschedulable") or self._mark(node, reason, True):
                return "drained" if self.our_reason() else "theirs"
            node = self._get("node", self.name)
        raise _contended("node " + self.name)

    def put_back(self) -> None:
        node = self._get("node", self.name)
        if ANNOTATION in node["metadata"].get("annotations", {}):
            stays = bool(node["spec"].get("unschedulable")) and not _our_reason(node)
            if not self._mark(node, None, stays):
                raise _contended("node " + self.name)
        self._sign(None)

    def rehearse(self) -> None:
        for kind, name in (("node", self.name), ("configmap", TALLY)):
            _required(self._kubectl("patch", kind, name, "--type=merge", "--patch={}", "--dry-run=server"))

    def _sign(self, reason: Optional[str], limit: int = 0) -> bool:
        """Enter this node in the tally if there is room, or with no reason take it out."""
        for _attempt in range(ATTEMPTS):
            tally = self._get("configmap", TALLY)
            signed = tally.get("data") or {}
            if (self.name in signed) == bool(reason):
                return True
            if reason and len(signed) >= limit:
                return False
            if self._patch(tally, {"data": {self.name: reason}}):
                return True
        raise _contended("ConfigMap " + TALLY)

    def _mark(self, node: Dict[str, Any], reason: Optional[str], cordoned: bool) -> bool:
        return self._patch(
            node, {"metadata": {"annotations": {ANNOTATION: reason}}, "spec": {"unschedulable": cordoned or None}}
        )

    def _patch(self, item: Dict[str, Any], patch: Dict[str, Any]) -> bool:
        """False if someone else has changed it since it was read."""
        patch.setdefault("metadata", {})["resourceVersion"] = item["metadata"]["resourceVersion"]
        options = ["--type=merge", "--field-manager=" + MANAGER, "--patch=" + json.dumps(patch)]
        result = self._kubectl("patch", item["kind"].lower(), item["metadata"]["name"], *options)
        return "(Conflict)" not in result.stderr and _required(result).ok

    def _get(self, kind: str, name: str) -> Dict[str, Any]:
        return dict(
            json.loads(_required(self._kubectl("get", kind, name, "--output=json", "--show-managed-fields")).stdout)
        )

    def _kubectl(self, *arguments: str) -> Result:
        program, kubeconfig = kubectl_of(self.host), next(filter(self.host.exists, KUBECONFIGS), None)
        if not program or not kubeconfig:
            raise Problem(
                "kubernetes-access",
                "The node has no kubectl." if kubeconfig else "The kubelet's kubeconfig was not found.",
            )
        options = ["--kubeconfig=" + kubeconfig, "--cache-dir=/run/gpufleet-kubectl", "--namespace=" + NAMESPACE]
        return run([program, *options, *arguments], TIMEOUT)


def _our_reason(node: Dict[str, Any]) -> Optional[str]:
    """Our annotation outlives an admin's uncordon, so the cordon is ours only if we were the last to set it."""
    managers = node["metadata"].get("managedFields") or ()
    ours = any(
        item["manager"] == MANAGER and "f:unschedulable" in item["fieldsV1"].get("f:spec", ()) for item in managers
    )
    return (
        node["metadata"].get("annotations", {}).get(ANNOTATION) if ours and node["spec"].get("unschedulable") else None
    )


def _required(result: Result) -> Result:
    return require(result, "kubernetes-access", "kubectl failed with the kubelet's credential.")


def _contended(what: str) -> Problem:
    return Problem("kubernetes-access", f"Others keep changing {what}. The next check tries again.")
