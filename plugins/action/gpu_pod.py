# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Proves in pods that the node's GPUs compute."""

from typing import Any

from ..module_utils.core.findings import Problem, proof
from ..module_utils.gpu.results import ALL_GPUS, HOST, Results, failed, merged
from ..plugin_utils.components.device_plugin import proof as pod_proof
from ..plugin_utils.components.device_plugin.offer import offer
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction


class ActionModule(ClusterAction):
    _supports_check_mode = False
    OPTIONS = {"image": {"type": "str", "required": True}, "tensorflow_image": {"type": "str"}}

    def perform(self, options: dict[str, Any]) -> Result:
        busy = self._busy_on_host()
        gpus = self.plan["settings"]["k8s_device_plugin_proof_gpus"]
        results = self._prove(pod_proof.vector_addition(options["image"], gpus, busy))
        if options["tensorflow_image"] and not results["findings"]:
            job = pod_proof.tensorflow(options["tensorflow_image"])
            # The cluster does not know of jobs outside it, and TensorFlow cannot be told to leave a GPU alone.
            left_alone: Results = {
                "proofs": [proof(job.name, ALL_GPUS, "busy", "; ".join(busy.values()))],
                "findings": [],
            }
            results = merged(results, left_alone if busy else self._prove(job))
        return dict(results, changed=False)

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
