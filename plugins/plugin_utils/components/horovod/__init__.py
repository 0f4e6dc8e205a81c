# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Horovod in the environments, and what its ranks need to reach each other."""

from collections.abc import Iterator

from ....module_utils.core.findings import Finding, finding
from ...planner.component import Component, always
from ...planner.draft import Draft
from . import plan


def diagnose_peer_traffic(draft: Draft) -> Iterator[Finding]:
    node, settings, training = draft.node, draft.settings, draft.node.system.get("training")
    if not training:
        return
    has_horovod = any("horovod" in environment["packages"] for environment in training["environments"])
    uses_nccl = has_horovod or node.cuda["nccl"] or "horovod" in settings["gpufleet_components"]
    if uses_nccl and len(node.usable_gpus) > 1 and training["acs_bridges"]:
        message = "PCIe access control redirects the traffic between GPUs, which can slow NCCL or make it hang."
        yield finding("nccl-acs", message, [f"ACS is on at the bridge {bridge}" for bridge in training["acs_bridges"]])


def differences(draft: Draft) -> Iterator[str]:
    for environment in draft.plan["environments"]:
        if (
            environment["horovod"]
            and environment["horovod"]["build"]["missing"]
            and not environment["build"]["missing"]
        ):
            yield f"the environment {environment['name']} lacks the Horovod that is asked for"


COMPONENT = Component(
    name="horovod",
    roles=("horovod",),
    sections={"horovod": plan.HorovodPlan | None},
    implies=("tensorflow", "openmpi"),
    needs=always("tensorflow", "openmpi", "cuda", "driver"),
    after=("tensorflow", "openmpi"),
    facts=("training",),
    plan=plan.plan_horovod,
    rules=diagnose_peer_traffic,
    drift=differences,
    builds=lambda planned: [item["horovod"]["build"] for item in planned["environments"] if item["horovod"]],
)
