# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Taking a node out of a cluster's service, and putting it back."""

import json
import time
from collections.abc import Sequence

from ....module_utils.core.findings import Problem
from ...kubernetes.client import PREFIX, Kubectl, Object, attempts, identity

# Set in the same request as the cordon, so that a later run knows whose cordon it is.
OUR_CORDON = PREFIX + "cordoned-by"


def drain(kubectl: Kubectl, name: str, timeout: int, kill_jobs: bool, options: Sequence[str]) -> None:
    """Pods that run to an end are waited for. The others are evicted, which respects their disruption budgets."""
    node = kubectl.node(name)
    if node is None:
        raise Problem("drain-failed", f"The cluster {kubectl.where} has no node {name}.")
    if not node["spec"].get("unschedulable"):
        _cordon(kubectl, name, True)
    deadline = time.monotonic() + timeout
    jobs: list[str] = []
    for _attempt in attempts(timeout):
        jobs = [identity(pod) for pod in kubectl.pods_on(name) if is_job(pod)]
        if not jobs:
            break
    if jobs and not kill_jobs:
        raise Problem("drain-timeout", f"Jobs were still running on the node after {timeout} s.", jobs)
    left = timeout if jobs else max(int(deadline - time.monotonic()), min(timeout, 30), 1)
    # Bare pods that have ended, or that we may kill, need --force; no other bare pod is left by now.
    arguments = ["drain", name, "--ignore-daemonsets", "--force", f"--timeout={left}s", *options]
    # Without this kubectl refuses a pod that has an emptyDir, which may hold a notebook's only copy of its work.
    arguments += ["--delete-emptydir-data"] * kill_jobs
    result = kubectl.attempt(*arguments, timeout=left + 60)
    if not result.ok:
        late = "timeout" in result.output or "deadline" in result.output
        raise Problem(
            "drain-timeout" if late else "drain-failed", "The node's pods could not be evicted.", result.tail(8)
        )


def agent_pods(kubectl: Kubectl, name: str) -> list[str]:
    return [
        pod["metadata"]["uid"]
        for pod in kubectl.pods_on(name)
        if any(owner["kind"] == "DaemonSet" for owner in pod["metadata"].get("ownerReferences", ()))
    ]


def require_cordon(kubectl: Kubectl, name: str) -> None:
    if not (kubectl.node(name) or {}).get("spec", {}).get("unschedulable"):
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
