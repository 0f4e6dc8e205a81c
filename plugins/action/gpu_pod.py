# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Proves in pods that the node's GPUs compute."""

from dataclasses import replace
from typing import Any

from ..module_utils.core.findings import Problem, finding, proof
from ..module_utils.gpu.results import ALL_GPUS, HOST, Results, failed, merged
from ..plugin_utils.components.containers import handover
from ..plugin_utils.components.device_plugin import proof as pod_proof
from ..plugin_utils.components.device_plugin.bystander import Bystander
from ..plugin_utils.components.device_plugin.offer import offer
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction
from ..plugin_utils.kubernetes.topology import state

NO_GPU = ("libcuda-missing", "gpu-not-in-cuda")


class ActionModule(ClusterAction):
    _supports_check_mode = False
    OPTIONS = {"image": {"type": "str", "required": True}, "tensorflow_image": {"type": "str"}}

    def perform(self, options: dict[str, Any]) -> Result:
        busy = self._busy_on_host()
        gpus = self.plan["settings"]["k8s_device_plugin_proof_gpus"]
        results, names_runtime = self._compute(pod_proof.vector_addition(options["image"], gpus, busy))
        if any(item["status"] == "failed" for item in results["proofs"]):
            return dict(results, changed=False)
        if options["tensorflow_image"]:
            job = replace(pod_proof.tensorflow(options["tensorflow_image"]), names_runtime=names_runtime)
            # The cluster does not know of jobs outside it, and TensorFlow cannot be told to leave a GPU alone.
            left_alone: Results = {
                "proofs": [proof(job.name, ALL_GPUS, "busy", "; ".join(busy.values()))],
                "findings": [],
            }
            results = merged(results, left_alone if busy else self._prove(job))
        return dict(merged(results, self._bystander(options["image"])), changed=False)

    def _compute(self, job: pod_proof.Job) -> tuple[Results, bool]:
        """As an ordinary pod. Where nothing hands that its GPU, again with the RuntimeClass."""
        results = self._prove(job)
        if handover.of(self.node) != handover.VARIABLE or not any(f["id"] in NO_GPU for f in results["findings"]):
            return results, False
        results = self._prove(replace(job, names_runtime=True))
        if not results["findings"]:
            message = "A pod that asks for a GPU gets it only with runtimeClassName: nvidia."
            results["findings"].append(finding("pod-needs-runtime-class", message))
        return results, True

    def _bystander(self, image: str) -> Results:
        settings, member = self.plan["settings"], self.plan["kubernetes"] or {}
        namespace, timeout = settings["k8s_device_plugin_proof_namespace"], settings["k8s_device_plugin_timeout"]
        # Other nodes are being rebooted then, and their network says nothing about this node's driver.
        with_network = self.fact("gpufleet_run")["purpose"] != "upgrade"
        is_ours = bool(member.get("managed")) and any("flannel" in path for path in state(self.node)["networks"])
        try:
            return Bystander(self.kubectl, image, self.node_name, namespace, timeout).prove(with_network, is_ours)
        except Problem as problem:
            return failed("pod-without-gpu", ALL_GPUS, problem.finding)

    def _busy_on_host(self) -> dict[str, str]:
        proofs = (self.fact("gpufleet_run") or {}).get("proofs", ())
        return {item["subject"]: item["detail"] for item in proofs if (item["name"], item["status"]) == (HOST, "busy")}

    def _prove(self, job: pod_proof.Job) -> Results:
        settings = self.plan["settings"]
        namespace, timeout = settings["k8s_device_plugin_proof_namespace"], settings["k8s_device_plugin_timeout"]
        try:
            resources = sorted(offer(self.node, settings).resources)
            return pod_proof.prove(self.kubectl, job, self.node_name, resources, namespace, timeout)
        except Problem as problem:
            return failed(job.name, ALL_GPUS, problem.finding)
