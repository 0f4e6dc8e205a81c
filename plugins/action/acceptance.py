# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An acceptance's steps, but for NCCL's: a node's entry, its burn-in, and the fleet's judgement."""

from typing import Any

from ..module_utils.components.rdma.facts import is_working
from ..module_utils.core.findings import Problem
from ..module_utils.gpu import burn_in
from ..module_utils.gpu.check import MAX_TIMEOUT, require_range
from ..module_utils.gpu.ours import usable
from ..plugin_utils.core.action import Result
from ..plugin_utils.core.catalog import Catalog
from ..plugin_utils.core.run_state import with_result
from ..plugin_utils.report import cards, folder
from ..plugin_utils.workflows.acceptance import expectations, judgement
from ..plugin_utils.workflows.acceptance.action import AcceptanceAction
from ..plugin_utils.workflows.acceptance.entry import Entry

STEPS = ["enter", "start", "wait", "sift", "judge", "record"]


class ActionModule(AcceptanceAction):
    OPTIONS = {"step": {"type": "str", "required": True, "choices": STEPS}}

    def perform(self, options: dict[str, Any]) -> Result:
        return {"changed": False, **(getattr(self, "_" + options["step"])() or {})}

    def _enter(self) -> None:
        wanted, system = self.wanted, self.observed("gpu_node")
        require_range("acceptance_seconds", wanted["acceptance_seconds"], 1, burn_in.MAX_SECONDS)
        require_range("acceptance_nccl_timeout", wanted["acceptance_nccl_timeout"], 1, MAX_TIMEOUT)
        gpus = usable(self.observed("nvidia_gpus"), wanted["gpufleet_ignore_gpus"])
        if not gpus or not self.plan["host_computes"]:
            raise Problem("no-gpu", "The node has no GPU that its own programs can use, so there is nothing to accept.")
        rdma, catalog = system["rdma"] or {"ports": [], "nccl": None}, Catalog(wanted["gpufleet_catalog"])
        entry = Entry(
            gpus=gpus,
            ports=list(filter(is_working, rdma["ports"])),
            driver=self.observed("nvidia_driver")["loaded_version"],
            cpus=system["cpus"],
            expected=expectations.read(wanted["acceptance_expect"]),
            peaks={gpu["pci_id"]: catalog.entry("gpu_rates", gpu["pci_id"]) for gpu in gpus},
            burn_ins=[],
            wants_nccl=wanted["acceptance_nccl"],
            library=(wanted["acceptance_nccl_library"] or "").strip() or rdma["nccl"],
        )
        self.place("entries").sign(self.name, dict(entry))

    def _start(self) -> None:
        wanted = self.wanted
        options = {"seconds": wanted["acceptance_seconds"], "ignore_gpus": wanted["gpufleet_ignore_gpus"]}
        options |= {"memory_percent": wanted["verify_burn_in_memory_percent"], "timeout": wanted["verify_timeout"]}
        self.on_the_node(burn_in=options)

    def _wait(self) -> None:
        result, entry = self.wait_for(burn_in.NAME, f"burn-in of {self.wanted['acceptance_seconds']} s"), self.entry()
        entry["burn_ins"].append({key: result[key] for key in ("proofs", "findings", "unchecked") if key in result})
        self.place("entries").sign(self.name, dict(entry))

    def _sift(self) -> Result:
        again = judgement.outliers(self.entries(), self._cards())
        if again:
            self.say(f"Measuring again: {', '.join(again)}")
        return {"again": again}

    def _judge(self) -> None:
        for name, result in judgement.judge(self.entries(), self.trials(), self._cards()).items():
            self.place("results").sign(name, result)

    def _record(self) -> Result:
        result = self.place("results").entry(self.name) or judgement.untested()
        run = with_result(self.fact("gpufleet_run"), result)
        return {"ansible_facts": {"gpufleet_run": {**run, "acceptance": result["acceptance"]}}}

    def _cards(self) -> cards.Cards:
        return cards.read(folder.resolve(self.resolve(self.variables.get("gpufleet_report_dir"))))
