# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Putting the device plugin on one node, proving that it offers the GPUs, and taking it off again."""

import re
from collections.abc import Mapping

from ....module_utils.components.kubernetes.facts import runtime_errors
from ....module_utils.core.findings import Problem
from ...kubernetes import pods
from ...kubernetes.client import PREFIX, Kubectl, Object, attempts
from ..kubernetes.cluster import known_node
from .offer import GPU, OUR_LABELS, Offer, is_gpu_resource
from .plugin_objects import PROFILE, RUNTIME, runtime_class

# Set beside our taint, so that a taint of the site's own is never removed.
TAINTED = PREFIX + "tainted"
OPERATOR_LABEL = "nvidia.com/gpu.deploy.device-plugin"
# The plugin's image also holds feature discovery, which offers nothing and may stay.
RIVAL_IMAGES = re.compile(r"(?<!rocm)/k8s-device-plugin|nvidia-(gpu-)?device-plugin|dra-driver.*(gpu|nvidia)")
HARMLESS_PROGRAMS = re.compile(r"gpu-feature-discovery|config-manager")
PLUGIN_CRASHES = 2


def deploy(kubectl: Kubectl, name: str, offer: Offer, daemon_set: Object, tainted: bool) -> None:
    found = _by_kind(kubectl.get(f"node/{name}", f"runtimeclass/{RUNTIME}"))
    node, running = known_node(found.get("Node"), name), kubectl.pods_on(name)
    _refuse_rivals(kubectl, node, running)
    _refuse_recount_under_jobs(node, running, offer, daemon_set)
    if "RuntimeClass" not in found:
        kubectl.ensure([runtime_class()])
    kubectl.ensure([daemon_set])
    _mark(kubectl, node, {**offer.labels, **daemon_set["metadata"]["labels"]}, tainted)
    # What made it crash may be mended by now, and the kubelet would wait up to five minutes to try again.
    kubectl.delete(*[pod for pod in _ours(running, daemon_set) if pods.waiting_reason(pod) == "CrashLoopBackOff"])


def await_gpus(kubectl: Kubectl, name: str, offer: Offer, daemon_set: Object, timeout: float) -> None:
    """The old plugin's figures can linger, so they count only once the new pod runs."""
    metadata = daemon_set["metadata"]
    mine = (f"--selector={PROFILE}={metadata['labels'][PROFILE]}", f"--namespace={metadata['namespace']}")
    earlier: dict[str, int] = {}
    for _attempt in attempts(timeout):
        pod = _pod_for(name, kubectl.get("pods", *mine, f"--field-selector=spec.nodeName={name}"))
        offered = allocatable(known_node(kubectl.node(name), name))
        if pod and pods.has_condition(pod, "Ready") and offered == offer.resources:
            return
        if pod and (_crashing(pod, earlier) or pods.waiting_reason(pod) in pods.PULL_ERRORS[1:]):
            break
    counts = f"The node should offer {_counts(offer.resources)}, and offers {_counts(offered)}."
    pod = pod or _pod_for(name, kubectl.get("pods", *mine, "--field-selector=spec.nodeName="))
    if pod is None:
        evidence = [line for live in kubectl.get("daemonsets", *mine) for line in pods.explanation(kubectl, live)]
        raise Problem("gpus-not-allocatable", "The device plugin's pod was not created.", [counts, *evidence])
    raise _why_not(kubectl, pod, counts)


def prune(kubectl: Kubectl) -> None:
    """Delete our DaemonSets that select no node any more."""
    for daemon_set in kubectl.get("daemonsets", "--all-namespaces", f"--selector={PROFILE}"):
        selector = f"--selector={PROFILE}={daemon_set['metadata']['labels'][PROFILE]}"
        # The status spares a converged fleet the second question. It lags, so the nodes have the last word.
        if not daemon_set["status"].get("desiredNumberScheduled") and not kubectl.run(
            "get", "nodes", selector, "-oname"
        ):
            kubectl.delete(daemon_set)


def remove(kubectl: Kubectl, name: str, timeout: float) -> None:
    """The RuntimeClass stays, since users' manifests name it."""
    node = kubectl.node(name)
    if node and PROFILE in node["metadata"].get("labels", {}):
        _mark(kubectl, node, {}, tainted=False)
        for _attempt in attempts(0 if kubectl.check_mode else timeout):
            if not any(PROFILE in pod["metadata"].get("labels", {}) for pod in kubectl.pods_on(name)):
                break
    prune(kubectl)


def allocatable(node: Object) -> dict[str, int]:
    """A resource that is no longer offered stays listed, at zero. The server writes 1000 as 1k."""
    listed = node["status"].get("allocatable", {})
    return {name: int(n.replace("k", "000")) for name, n in listed.items() if is_gpu_resource(name) and n != "0"}


def _by_kind(objects: list[Object]) -> dict[str, Object]:
    return {item["kind"]: item for item in objects}


def _ours(running: list[Object], daemon_set: Object) -> list[Object]:
    profile = daemon_set["metadata"]["labels"][PROFILE]
    return [pod for pod in running if pod["metadata"].get("labels", {}).get(PROFILE) == profile]


def _pod_for(name: str, candidates: list[Object]) -> Object | None:
    """A DaemonSet's pod names its node in its affinity, before it is scheduled too."""
    for pod in candidates:
        required = pod["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
        names = required["nodeSelectorTerms"][0]["matchFields"][0]["values"]
        if names == [name] and "deletionTimestamp" not in pod["metadata"]:
            return pod
    return None


def _crashing(pod: Object, earlier: dict[str, int]) -> bool:
    """Every reboot counts as a restart too, so only those since the first look are crashes."""
    before = earlier.setdefault(pod["metadata"]["name"], pods.restarts(pod))
    return pods.restarts(pod) - before >= PLUGIN_CRASHES and not pods.has_condition(pod, "Ready")


def _refuse_recount_under_jobs(node: Object, running: list[Object], offer: Offer, daemon_set: Object) -> None:
    """With other replicas or MIG names the GPUs of running jobs would be offered a second time."""
    offered = allocatable(node)
    if offered == offer.resources or _ours(running, daemon_set):
        return
    jobs = [pods.title(pod) for pod in running if any(pods.held(pod, resource) for resource in offered)]
    if jobs:
        message = f"The node would go from {_counts(offered)} to {_counts(offer.resources)} while pods hold GPUs."
        raise Problem("node-not-drained", message, jobs, "Drain the node, and run again.")


def _refuse_rivals(kubectl: Kubectl, node: Object, running: list[Object]) -> None:
    rivals = [
        f"Pod {pods.title(pod)} runs {container['image']}"
        for pod in running
        for container in pod["spec"]["containers"]
        if PROFILE not in pod["metadata"].get("labels", {})
        and RIVAL_IMAGES.search(container["image"])
        and not HARMLESS_PROGRAMS.search(" ".join(container.get("command", ())))
    ]
    if allocatable(node) and PROFILE not in node["metadata"].get("labels", {}):
        rivals.append(f"The node offers {_counts(allocatable(node))} already.")
    if rivals:
        raise Problem("device-plugin-conflict", "Another device plugin runs on the node.", rivals)
    # The operator would take the node as soon as it saw our labels. Its own label is how a site exempts a node.
    exempt = "false" in (
        node["metadata"].get("labels", {}).get(key) for key in (OPERATOR_LABEL, f"{GPU}.deploy.operands")
    )
    policies = kubectl.attempt("get", "clusterpolicies.nvidia.com", "--output=name")
    if policies.ok and policies.stdout.strip() and not exempt:
        raise Problem("device-plugin-conflict", "The GPU Operator manages this cluster.", policies.stdout.split())


def _mark(kubectl: Kubectl, node: Object, wanted: Mapping[str, str], tainted: bool) -> None:
    name, labels = node["metadata"]["name"], node["metadata"].get("labels", {})
    has_taint = any(taint["key"] == GPU for taint in node["spec"].get("taints", ()))
    if has_taint and TAINTED in labels and not tainted:
        kubectl.change(f"Untaint {name}", "taint", "node", name, f"{GPU}:NoSchedule-")
    if tainted and (TAINTED in labels or not has_taint):
        wanted = {**wanted, TAINTED: "true"}
    edits = [f"{key}={value}" for key, value in sorted(wanted.items()) if labels.get(key) != value]
    edits += [
        f"{key}-" for key in labels if key not in wanted and (OUR_LABELS.fullmatch(key) or key.startswith(PREFIX))
    ]
    if edits:
        kubectl.change(f"Label {name}: {' '.join(edits)}", "label", "--overwrite", f"node/{name}", *edits)
    if tainted and not has_taint:
        kubectl.change(f"Taint {name}", "taint", "node", name, f"{GPU}=present:NoSchedule")


def _why_not(kubectl: Kubectl, pod: Object, counts: str) -> Problem:
    evidence = pods.explanation(kubectl, pod)
    if pods.waiting_reason(pod) in pods.PULL_ERRORS:
        return Problem("pod-image-unavailable", "The device plugin's image cannot be pulled.", evidence)
    if any(f'no runtime for "{RUNTIME}"' in line for line in evidence):
        return Problem("containerd-config-ignored", "The kubelet's engine has no nvidia runtime.", evidence)
    log = pods.log(kubectl, pod) if pods.phase(pod) != "Pending" else ""
    if errors := runtime_errors(log):
        message = "The device plugin's pod cannot load the driver's library."
        return Problem("device-plugin-wrong-runtime", message, [evidence[0], *errors])
    return Problem("gpus-not-allocatable", counts, evidence + log.splitlines()[-10:])


def _counts(resources: Mapping[str, int]) -> str:
    return " and ".join(f"{count} {name}" for name, count in sorted(resources.items())) or "no GPU"
