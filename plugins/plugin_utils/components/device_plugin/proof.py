# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Proving in a pod that a node's GPUs compute."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ....module_utils.core.findings import Problem, finding, proof
from ....module_utils.gpu.results import ALL_GPUS, Results, failed, probe_command, read_probe
from ...kubernetes import pods
from ...kubernetes.client import PREFIX, Kubectl, Object, attempts, digest
from ..kubernetes.cluster import known_node
from .plugin import allocatable
from .plugin_objects import RUNTIME

NOBODY = 65534
# How many looks at a pod with no place or no image it takes to believe that. The scheduler's view lags a little.
PATIENCE = 5
ENDED = ("Succeeded", "Failed")

TENSORFLOW_PASSED = "gpufleet: TensorFlow multiplied on "
# Without soft placement TensorFlow 1 and 2 both refuse to fall back to the CPU.
TENSORFLOW_TEST = f"""
import tensorflow.compat.v1 as tf
config = tf.ConfigProto(allow_soft_placement=False)
config.gpu_options.allow_growth = True
with tf.Graph().as_default(), tf.Session(config=config) as session:
    left = tf.placeholder(tf.float32, (2, 2))
    with tf.device("/GPU:0"):
        product = tf.matmul(left, left)
        square = tf.nn.conv2d(tf.reshape(left, (1, 2, 2, 1)), tf.reshape(left, (2, 2, 1, 1)), [1, 1, 1, 1], "VALID")
        outputs = [product, square] + tf.gradients(square, left)
    result = [round(x, 2) for part in session.run(outputs, {{left: [[1, 2], [3, 4]]}}) for x in part.ravel().tolist()]
if result != [7, 10, 15, 22, 30, 2, 4, 6, 8]:
    raise SystemExit("TensorFlow computed wrongly: %s" % result)
print("{TENSORFLOW_PASSED}" + product.device)
"""


@dataclass(frozen=True)
class Job:
    name: str
    image: str
    command: Sequence[str]
    judge: Callable[[str], Results]
    gpus: int = 1
    names_runtime: bool = False


def vector_addition(image: str, gpus: int, busy: dict[str, str]) -> Job:
    return Job("pod", image, probe_command(busy=busy), lambda log: read_probe(log, "pod"), gpus)


def tensorflow(image: str) -> Job:
    return Job("tensorflow-pod", image, ["python3", "-c", TENSORFLOW_TEST], _read_tensorflow)


def prove(kubectl: Kubectl, job: Job, node: str, resources: Sequence[str], namespace: str, timeout: int) -> Results:
    """Run the job on whichever of the resources has room. The pod is deleted however that ends."""
    offered = allocatable(known_node(kubectl.node(node), node))
    kubectl.delete(*kubectl.get(f"pod/{_pod_name(job, node)}", f"--namespace={namespace}"), wait=True)
    running = kubectl.pods_on(node)
    resource = max(resources, key=lambda name: offered.get(name, 0) - sum(pods.held(pod, name) for pod in running))
    if busy := _busy(job, resource, offered, running):
        return busy
    manifest = pod_manifest(job, node, resource, namespace, timeout)
    try:
        kubectl.ensure([manifest])
        pod = outcome(kubectl, manifest, timeout)
        if pods.has_condition(pod, "PodScheduled", "False") or pod["status"].get("reason", "").startswith("OutOf"):
            # Someone's job may have taken the last GPU meanwhile.
            return _busy(job, resource, offered, kubectl.pods_on(node)) or _not_run(kubectl, job, pod)
        states = [container["state"] for container in pod["status"].get("containerStatuses", ())]
        ran = any(state.get("terminated", {}).get("reason") in ("Completed", "Error") for state in states)
        return job.judge(pods.log(kubectl, pod)) if ran else _not_run(kubectl, job, pod)
    finally:
        # If the API server has gone, the first error says so, and the pod's deadline ends it.
        with contextlib.suppress(Problem):
            kubectl.delete(manifest, wait=True)


def pod_manifest(job: Job, node: str, resource: str, namespace: str, timeout: int) -> Object:
    """It meets the restricted Pod Security Standard, and runs on a tainted or cordoned node too.

    The scheduler places it: with nodeName it could take a GPU that the scheduler has just promised to a real job.
    """
    here = {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}]}
    container = {
        "name": "proof",
        "image": job.image,
        "imagePullPolicy": "IfNotPresent",
        # The kubelet would expand $(NAME).
        "command": [word.replace("$", "$$") for word in job.command],
        "env": [{"name": "HOME", "value": "/tmp"}, {"name": "NVIDIA_DRIVER_CAPABILITIES", "value": "compute,utility"}],
        "resources": {"limits": {resource: str(job.gpus)}},
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": _pod_name(job, node), "namespace": namespace, "labels": {PREFIX + "proof": job.name}},
        "spec": {
            **({"runtimeClassName": RUNTIME} if job.names_runtime else {}),
            "restartPolicy": "Never",
            "activeDeadlineSeconds": timeout + 60,
            "terminationGracePeriodSeconds": 1,
            "automountServiceAccountToken": False,
            "tolerations": [{"operator": "Exists"}],
            "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": here}},
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": NOBODY,
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "containers": [container],
        },
    }


def _pod_name(job: Job, node: str) -> str:
    """Always the same for a node, so that the next run finds what a killed one left."""
    return f"gpufleet-{job.name}-{digest(node)}"


def _busy(job: Job, resource: str, offered: dict[str, int], running: list[Object]) -> Results | None:
    holders = [pod for pod in running if pods.held(pod, resource)]
    total, taken = offered.get(resource, 0), sum(pods.held(pod, resource) for pod in holders)
    if total - taken >= job.gpus or job.gpus > total:
        return None
    detail = f"{taken} of {total} {resource} are allocated, to {', '.join(pods.title(pod) for pod in holders[:8])}"
    return {"proofs": [proof(job.name, ALL_GPUS, "busy", detail)], "findings": []}


def outcome(kubectl: Kubectl, manifest: Object, timeout: float, phases: Sequence[str] = ENDED) -> Object:
    metadata, stuck = manifest["metadata"], 0
    for _attempt in attempts(timeout):
        found = kubectl.get(f"pod/{metadata['name']}", f"--namespace={metadata['namespace']}")
        if not found:
            raise Problem("pod-failed", "The proof pod was deleted before it ended.", [pods.title(manifest)])
        pod = found[0]
        stuck += pods.has_condition(pod, "PodScheduled", "False") or pods.waiting_reason(pod) in pods.PULL_ERRORS
        if pods.phase(pod) in phases or stuck >= PATIENCE:
            break
    return pod


def _not_run(kubectl: Kubectl, job: Job, pod: Object) -> Results:
    if pods.waiting_reason(pod) in pods.PULL_ERRORS:
        kind, message = "pod-image-unavailable", f"The image {job.image} cannot be pulled."
    elif pods.phase(pod) == "Pending":
        resource, count = next(iter(pod["spec"]["containers"][0]["resources"]["limits"].items()))
        kind, message = "pod-pending", f"A pod that asks for {count} {resource} stays Pending."
    else:
        kind, message = "pod-failed", f"The {job.name} proof did not run to its end."
    return failed(job.name, ALL_GPUS, finding(kind, message, pods.explanation(kubectl, pod), severity="error"))


def _read_tensorflow(log: str) -> Results:
    lines = log.splitlines()
    passed = [line for line in lines if line.startswith(TENSORFLOW_PASSED)]
    if passed:
        return {"proofs": [proof("tensorflow-pod", ALL_GPUS, "passed", passed[0])], "findings": []}
    if "Cannot assign a device" in log:
        kind, message = "framework-on-cpu", "TensorFlow finds no GPU in its pod."
    else:
        kind, message = "pod-failed", "The TensorFlow pod ended with an error."
    evidence = [line for line in lines if "Could not load dynamic library" in line][:10] + lines[-8:]
    return failed("tensorflow-pod", ALL_GPUS, finding(kind, message, evidence, severity="error"))
