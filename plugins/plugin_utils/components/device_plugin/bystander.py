# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a pod that asks for no GPU meets on a node: no GPU, the cluster's DNS, and a pod on another node."""

import contextlib
import inspect
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ....module_utils.core.findings import Problem, finding, proof
from ....module_utils.gpu.results import ALL_GPUS, Results, failed, merged
from ...kubernetes import pods
from ...kubernetes.client import Kubectl, Object, digest
from . import bystander_pod
from .plugin_objects import PROFILE
from .proof import ENDED, Job, outcome, pod_manifest

NOTHING: Results = {"proofs": [], "findings": []}
CLUSTER_NAME = "kubernetes.default"


@dataclass(frozen=True)
class Bystander:
    kubectl: Kubectl
    image: str
    node: str
    namespace: str
    timeout: int

    def prove(self, with_network: bool, network_is_ours: bool) -> Results:
        """Another's network may be closed on purpose, so there a failure is a warning."""
        has_dns = with_network and self.kubectl.attempt("get", "service/kube-dns", "--namespace=kube-system").ok
        with contextlib.ExitStack() as stack:
            peer = self._next_node() if with_network else None
            listener = peer and stack.enter_context(self._pod(peer, {"listen": True}, ("Running", *ENDED)))
            address = listener["status"].get("podIP") if listener and pods.phase(listener) == "Running" else None
            asked = {"name": has_dns and CLUSTER_NAME, "peer": address, "seconds": min(self.timeout / 3, 60)}
            said = self._answer(stack.enter_context(self._pod(self.node, asked, ENDED)))
        tried = {"dns": ("pod-dns", f"look up {CLUSTER_NAME}"), "peer": ("pod-network", f"reach a pod on {peer}")}
        network = [_network(*words, said[key], network_is_ours) for key, words in tried.items() if key in said]
        if peer and not address:
            message = f"Traffic between nodes was not tried, since no pod started on {peer}."
            network.append({"proofs": [], "findings": [finding("kubernetes-pod-network", message, severity="info")]})
        return merged(_isolation(said["gpus"]), *network)

    def _next_node(self) -> str | None:
        """Of those that have our plugin, and so the image. Together the nodes try a ring."""
        nodes = self.kubectl.get("nodes", f"--selector={PROFILE}")
        names = {node["metadata"]["name"] for node in nodes if pods.has_condition(node, "Ready")} - {self.node}
        return min(names, key=lambda name: (name < self.node, name), default=None)

    @contextlib.contextmanager
    def _pod(self, node: str, options: dict[str, Any], phases: tuple[str, ...]) -> Iterator[Object]:
        command = ["python3", "-c", inspect.getsource(bystander_pod), json.dumps(options)]
        job = Job(f"bystander-{digest(self.node)}", self.image, command, lambda _log: NOTHING)
        manifest = pod_manifest(job, node, "", self.namespace, self.timeout)
        manifest["spec"]["nodeName"] = node
        container = manifest["spec"]["containers"][0]
        del container["resources"]
        # As every CUDA image does.
        container["env"].append({"name": "NVIDIA_VISIBLE_DEVICES", "value": "all"})
        self.kubectl.delete(manifest, wait=True)
        try:
            self.kubectl.ensure([manifest])
            yield outcome(self.kubectl, manifest, self.timeout, phases)
        finally:
            with contextlib.suppress(Problem):
                self.kubectl.delete(manifest, wait=True)

    def _answer(self, pod: Object) -> dict[str, Any]:
        _before, mark, after = pods.log(self.kubectl, pod).partition(bystander_pod.MARK + "{")
        if not mark:
            raise Problem("pod-failed", "A pod that asks for no GPU did not run.", pods.explanation(self.kubectl, pod))
        return dict(json.loads("{" + after.splitlines()[0]))


def _isolation(seen: int) -> Results:
    if seen:
        message = f"A pod that asks for no GPU sees {seen}, if its image sets NVIDIA_VISIBLE_DEVICES."
        return {"proofs": [], "findings": [finding("pod-sees-unallotted-gpus", message)]}
    return {"proofs": [proof("pod-without-gpu", ALL_GPUS, "passed", "It sees none.")], "findings": []}


def _network(name: str, what: str, error: str, is_ours: bool) -> Results:
    if not error:
        return {"proofs": [proof(name, "network", "passed", f"A pod can {what}.")], "findings": []}
    fault = finding("kubernetes-pod-network", f"A pod cannot {what}.", [error], None, "error" if is_ours else "warning")
    return failed(name, "network", fault) if is_ours else {"proofs": [], "findings": [fault]}
