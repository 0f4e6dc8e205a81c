# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Brings nodes together for PyTorch's all-reduce, starts each one's ranks, and collects what they found."""

from typing import Any

from ..module_utils.core.findings import finding, noting_company, proof
from ..module_utils.gpu.ours import usable
from ..module_utils.gpu.survey import jobs_on
from ..plugin_utils.components.environments import teams
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.barrier import Barrier
from ..plugin_utils.core.purpose import Purpose

# With few forks, a rank waits for many nodes' turns.
SECONDS_TO_START = 6
PROOF = "pytorch all-reduce"


class ActionModule(Action):
    OPTIONS = {
        "step": {"type": "str", "required": True, "choices": ["join", "lead", "follow", "collect"]},
        "environment": {"type": "str", "required": True},
    }
    # The report fails the node by what is recorded.
    FAILS_ON_ERROR_FINDINGS = False

    def perform(self, options: dict[str, Any]) -> Result:
        self.node, self.state = self.variables["inventory_hostname"], self.fact("gpufleet_run")
        (self.environment,) = [item for item in self.plan["environments"] if item["name"] == options["environment"]]
        done = None
        # Where PyTorch cannot use the GPUs, an all-reduce would only fail another node too.
        if not self._task.check_mode and not self._has_failed():
            done = getattr(self, f"_{options['step']}")()
        return {"changed": False, "proofs": [], "findings": [], **(done or {})}

    def _has_failed(self) -> bool:
        name = f"pytorch {self.environment['name']}"
        return any(item["name"] == name and item["status"] == "failed" for item in self.state["proofs"])

    def _place(self, topic: str) -> Barrier:
        """In an upgrade the others are at work or being swapped, and the node is proved before and after its swap."""
        upgrading = self.state["purpose"] == Purpose.UPGRADE
        together = self.plan["settings"]["pytorch_across_nodes"] and not upgrading and self._address()
        company = None if together else self.node
        turn = self.state["turn"] if upgrading else self._task.get_play()._uuid
        return Barrier("pytorch", topic, self.environment["build"]["name"], company, turn)

    def _address(self) -> str | None:
        wanted = self.plan["settings"]["pytorch_interface"]
        return teams.address_of(self.observed("gpu_node")["training"]["interfaces"] or (), wanted)

    def _join(self) -> None:
        gpus = usable(self.observed("nvidia_gpus"), self.plan["settings"]["gpufleet_ignore_gpus"])
        idle = [gpu["uuid"] for gpu in gpus if gpu["uuid"] and not gpu["mig_enabled"] and not jobs_on(gpu, gpu)]
        if idle:
            self._place("members").sign(self.node, {"gpus": idle, "address": self._address()})

    def _lead(self) -> None:
        """Under `serial`, the nodes of earlier batches have signed too, and are gone."""
        members = self._place("members").entries()
        team = teams.team_of(self.node, [str(name) for name in self.variables["ansible_play_batch"] if name in members])
        if team[:1] != [self.node]:
            return
        turns = len(self.variables["ansible_play_batch"]) // self.variables["ansible_forks"]
        timeout = self.plan["settings"]["pytorch_all_reduce_timeout"] + SECONDS_TO_START * turns
        jobs = teams.jobs(self.environment, {name: members[name] for name in team}, timeout)
        started = self._start(jobs[self.node])
        for name in team[1:] if "port" in started else ():
            self._place("jobs").sign(name, {**jobs[name], "port": started["port"]})

    def _follow(self) -> None:
        if job := self._place("jobs").entry(self.node):
            self._start(job)

    def _start(self, job: Any) -> Result:
        result = self.module("gpufleet.stack.pytorch_all_reduce", step="lead", job=job)
        self._place("started").sign(self.node, {"failure": str(result.get("msg")) if result.get("failed") else None})
        return result

    def _collect(self) -> Result:
        if not self._place("members").entry(self.node):
            return {
                "proofs": [proof(PROOF, self.environment["name"], "busy", "Every GPU is in use or split with MIG.")]
            }
        started = self._place("started").entry(self.node) or {"failure": "The first node of its team did not start."}
        result: Result = {"msg": started["failure"], "running": not started["failure"]}
        while result.get("running"):
            answer = self.module("gpufleet.stack.pytorch_all_reduce", step="collect")
            result = answer.get("result", answer)
        if "proofs" in result:
            proofs = noting_company(result["proofs"], self.plan["settings"]["pytorch_across_nodes"])
            return {"proofs": proofs, "findings": result["findings"]}
        message = f"PyTorch's all-reduce in {self.environment['name']} did not run."
        return {
            "proofs": [proof(PROOF, self.environment["name"], "failed", message)],
            "findings": [finding("pytorch-all-reduce-failed", message, [str(result.get("msg"))], severity="error")],
        }
