# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Taking a node out of a cluster's service, and putting it back."""

import json
from collections.abc import Sequence

from ....module_utils.core.findings import Problem
from ...kubernetes.client import PREFIX, Kubectl, Object, identity

# Set in the same request as the cordon, so that a later run knows whose cordon it is.
OUR_CORDON = PREFIX + "cordoned-by"
EVICTION_SECONDS = 45


def drain(kubectl: Kubectl, name: str, kill_jobs: bool, may_lose_data: bool, options: Sequence[str]) -> list[str]:
    """One attempt, and what is still in the way. Pods that run to an end are left to; the others are evicted."""
    node = kubectl.node(name)
    if node is None:
        raise Problem("drain-failed", f"The cluster {kubectl.where} has no node {name}.")
    if not node["spec"].get("unschedulable"):
        _cordon(kubectl, name, True)
    if not kill_jobs and (running := jobs(kubectl, name)):
        return running
    # Bare pods that have ended, or that we may kill, need --force; no other bare pod is left by now.
    arguments = ["drain", name, "--ignore-daemonsets", "--force", f"--timeout={EVICTION_SECONDS}s", *options]
    # Without this kubectl refuses a pod that has an emptyDir, which may hold a notebook's only copy of its work.
    arguments += ["--delete-emptydir-data"] * may_lose_data
    result = kubectl.attempt(*arguments, timeout=EVICTION_SECONDS + 60)
    if result.ok:
        return []
    if "timeout" in result.output or "deadline" in result.output:
        return ["pods that are slow to end, or under a disruption budget", *result.tail(1)]
    raise Problem("drain-failed", "The node's pods could not be evicted.", result.tail(8))


def jobs(kubectl: Kubectl, name: str) -> list[str]:
    return [identity(pod) for pod in kubectl.pods_on(name) if is_job(pod)]


def is_cordoned(kubectl: Kubectl, name: str) -> bool:
    return bool((kubectl.node(name) or {}).get("spec", {}).get("unschedulable"))


def agent_pods(kubectl: Kubectl, name: str) -> list[str]:
    return [
        pod["metadata"]["uid"]
        for pod in kubectl.pods_on(name)
        if any(owner["kind"] == "DaemonSet" for owner in pod["metadata"].get("ownerReferences", ()))
    ]


def require_cordon(kubectl: Kubectl, name: str) -> None:
    if not is_cordoned(kubectl, name):
        raise Problem("node-not-drained", "Kubernetes may place a job on the node.", fix=f"Run: kubectl cordon {name}")


def release(kubectl: Kubectl, name: str) -> None:
    node = kubectl.node(name)
    if node and OUR_CORDON in node["metadata"].get("annotations", {}):
        _cordon(kubectl, name, False)


def is_job(pod: Object) -> bool:
    """Whether evicting a pod would lose work: nothing would start it again, or it would start from the beginning."""
    owners = {owner["kind"] for owner in pod["metadata"].get("ownerReferences", ())}
    return not owners & {"DaemonSet", "Node"} and (not owners or pod["spec"].get("restartPolicy", "Always") != "Always")


def _cordon(kubectl: Kubectl, name: str, on: bool) -> None:
    patch = {
        "metadata": {"annotations": {OUR_CORDON: "upgrade" if on else None}},
        "spec": {"unschedulable": on or None},
    }
    kubectl.change(
        f"{'Cordon' if on else 'Uncordon'} {name}",
        "patch",
        "node",
        name,
        "--type=merge",
        f"--patch={json.dumps(patch)}",
    )
