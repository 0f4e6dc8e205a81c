# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Gathers the nodes that can run an all-reduce together, and has one of them start it for all."""

from typing import Any

from ..module_utils.core.findings import finding, noting_company, proof
from ..module_utils.gpu.ours import usable
from ..module_utils.gpu.survey import jobs_on
from ..plugin_utils.components.horovod.mpi_hosts import peer_of
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.barrier import Barrier


class ActionModule(Action):
    OPTIONS = {"step": {"type": "str", "default": "prove", "choices": ["join", "prove"]}}

    def perform(self, options: dict[str, Any]) -> Result:
        self.node, self.run_state = self.variables["inventory_hostname"], self.fact("gpufleet_run")
        results: Result = {"changed": False, "proofs": [], "findings": []}
        for environment in self.plan["environments"]:
            if not environment["horovod"] or self._task.check_mode:
                continue
            if options["step"] == "join":
                self._join(environment)
            else:
                for key, items in self._prove(environment).items():
                    results[key] += items
        return results

    def _barrier(self, environment: dict[str, Any], *more: str) -> Barrier:
        """Without a user who may reach the others, each node is a group of its own."""
        company = self.plan["settings"]["horovod_user"] or [self.node]
        if self.run_state["purpose"] == "upgrade":
            # The others are at work or being swapped, and the node is proved before and after its own swap.
            company = [self.node, self.run_state["turn"]]
        return Barrier("all-reduce", environment["name"], environment["horovod"]["on_gpus"], company, *more)

    def _has_failed(self, environment: dict[str, Any]) -> bool:
        """Where TensorFlow cannot use the GPUs, an all-reduce on them would only fail every other node too."""
        name = f"tensorflow {environment['name']}"
        failed = any(item["name"] == name and item["status"] == "failed" for item in self.run_state["proofs"])
        return failed and environment["horovod"]["on_gpus"]

    def _join(self, environment: dict[str, Any]) -> None:
        gpus = usable(self.observed("nvidia_gpus"), self.plan["settings"]["gpufleet_ignore_gpus"])
        if environment["horovod"]["on_gpus"]:
            gpus = [gpu for gpu in gpus if gpu["uuid"] and not gpu["mig_enabled"] and not jobs_on(gpu, gpu)]
        if gpus and not self._has_failed(environment):
            peer = peer_of(self.node, self.plan, self.observed("gpu_node"))
            entry = dict(peer, gpus=[gpu["uuid"] for gpu in gpus], mpi=environment["horovod"]["mpi"])
            self._barrier(environment).sign(self.node, entry)

    def _prove(self, environment: dict[str, Any]) -> Result:
        joined, mpi = self._barrier(environment).entries(), environment["horovod"]["mpi"]
        if self.node not in joined:
            busy = proof("horovod", environment["name"], "busy", "Every GPU is in use or split with MIG.")
            return {"proofs": [] if self._has_failed(environment) else [busy]}
        peers = sorted((peer for peer in joined.values() if peer["mpi"] == mpi), key=lambda p: p["name"] != self.node)
        timeout = self.plan["settings"]["horovod_timeout"] * environment["patience"]
        verdict = self._barrier(environment, "verdict", *sorted(peer["name"] for peer in peers))
        with verdict.alone(wait=timeout + 3600):
            if not verdict.entries():
                verdict.sign(self.node, self._launch(environment, peers, timeout))
        (result,) = verdict.entries().values()
        others = sorted({peer["mpi"] for peer in joined.values()} - {mpi})
        if others:
            message = "Other nodes have another Open MPI, so no job can span them and this node."
            result["findings"].append(finding("mpi-remote-launch", message, [mpi, *others], severity="warning"))
        return result

    def _launch(self, environment: dict[str, Any], peers: list[dict[str, Any]], timeout: int) -> Result:
        horovod, user = environment["horovod"], self.plan["settings"]["horovod_user"]
        job = {"peers": peers, "user": user, "timeout": timeout, "prefix": environment["path"]}
        result = self.module(
            "gpufleet.stack.horovod_check", job=dict(job, mpi=horovod["mpi"], on_gpus=horovod["on_gpus"])
        )
        if "findings" not in result:
            said = [str(result.get(key) or "") for key in ("msg", "module_stderr")]
            return {"findings": [finding("horovod-check-failed", f"{self.node} could not start the all-reduce.", said)]}
        return {"proofs": noting_company(result.get("proofs", []), bool(user)), "findings": result["findings"]}
