# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's way into the cluster, as seen from the API server."""

import base64
import datetime
import json
import secrets
import string
from typing import Any

import yaml

from ....module_utils.components.kubernetes.facts import certificate_digest
from ....module_utils.core.findings import Problem
from ...kubernetes import pods
from ...kubernetes.client import Kubectl, Object, attempts

TOKEN_LIFE = datetime.timedelta(minutes=30)
CLUSTER_INFO = ("configmap/cluster-info", "--namespace=kube-public")


def known_node(node: Object | None, name: str) -> Object:
    if node is None:
        raise Problem(
            "kubernetes-node-name",
            f"The cluster has no node named {name}.",
            fix="Check that this is the node's cluster. If the Node was deleted, restart the node's kubelet.",
        )
    return node


def server_version(kubectl: Kubectl) -> str:
    return str(json.loads(kubectl.run("version", "--output=json"))["serverVersion"]["gitVersion"]).removeprefix("v")


def cluster_info(kubectl: Kubectl) -> str:
    """A kubeconfig with the cluster's address and CA, and no user."""
    found = kubectl.get(*CLUSTER_INFO)
    if not found:
        raise Problem("kubernetes-api-unreachable", f"The control plane {kubectl.where} was not finished.")
    return str(found[0]["data"]["kubeconfig"])


def refuse_taken_name(kubectl: Kubectl, name: str) -> None:
    node = kubectl.node(name)
    if node and pods.has_condition(node, "Ready"):
        addresses = [address["address"] for address in node["status"].get("addresses", ())]
        raise Problem("kubernetes-node-name", f"The cluster has a Ready node named {name} already.", addresses)


def create_token(kubectl: Kubectl) -> dict[str, str]:
    """What `kubeadm token create` does, with the secret on standard input and not in a process list."""
    letters = "".join(secrets.choice(string.ascii_lowercase + string.digits) for _letter in range(22))
    public, secret = letters[:6], letters[6:]
    expiry = datetime.datetime.now(datetime.timezone.utc) + TOKEN_LIFE
    token = _token_secret(public) | {
        "type": "bootstrap.kubernetes.io/token",
        "stringData": {
            "token-id": public,
            "token-secret": secret,
            "expiration": expiry.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "usage-bootstrap-authentication": "true",
            "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
        },
    }
    kubectl.change("Create a join token", "apply", "--server-side", "--filename=-", stdin=json.dumps(token))
    return {"id": public, "token": f"{public}.{secret}"}


def revoke_token(kubectl: Kubectl, public: str) -> None:
    kubectl.delete(_token_secret(public))


def await_node(kubectl: Kubectl, name: str, ca_sha256: str | None, ready: bool, timeout: float) -> Object:
    """Wait until the node is Ready, or else only until it has its range of pod addresses."""
    for _attempt in attempts(timeout):
        found = {item["kind"]: item for item in kubectl.get(f"node/{name}", *CLUSTER_INFO)}
        if ca_sha256 and "ConfigMap" in found and ca_sha256 != _authority(found["ConfigMap"]):
            message = f"The node trusts another certificate authority than the cluster {kubectl.where}."
            raise Problem("kubernetes-other-cluster", message)
        node = found.get("Node")
        if node and (_is_ready(kubectl, node) if ready else node["spec"].get("podCIDR")):
            return node
    node = known_node(node, name)
    if not ready:
        fix = "Check that the controller manager runs, and that kubernetes_pod_subnet has a /24 for every node."
        raise Problem("kubernetes-node-not-ready", "The node was given no range of pod addresses.", fix=fix)
    evidence = [item.get("message", "") for item in node["status"].get("conditions", ()) if item["type"] == "Ready"]
    for pod in [pod for pod in kubectl.pods_on(name) if pod["spec"].get("hostNetwork")][:8]:
        evidence += [] if pods.has_condition(pod, "Ready") else pods.explanation(kubectl, pod)
    raise Problem(
        "kubernetes-node-not-ready", f"The node or its pod network is not Ready after {timeout:g} s.", evidence
    )


def _is_ready(kubectl: Kubectl, node: Object) -> bool:
    """flannel's init container makes the node Ready, whether or not flanneld lives."""
    if not pods.has_condition(node, "Ready"):
        return False
    here = f"--field-selector=spec.nodeName={node['metadata']['name']}"
    flannel = kubectl.get("pods", "--namespace=kube-flannel", "--selector=app=flannel", here)
    return all(pods.has_condition(pod, "Ready") for pod in flannel)


def _authority(info: Object) -> str | None:
    cluster = yaml.safe_load(info["data"]["kubeconfig"])["clusters"][0]["cluster"]
    return certificate_digest(base64.b64decode(cluster["certificate-authority-data"]).decode())


def _token_secret(public: str) -> dict[str, Any]:
    metadata = {"name": f"bootstrap-token-{public}", "namespace": "kube-system"}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}
