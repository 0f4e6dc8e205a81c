# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Container engines and NVIDIA's toolkit. Later components ask for engines.CLI or engines.FOR_KUBEADM."""

from ...planner.component import Component, always
from . import drift, plan, rules
from .sections import ContainersPlan

COMPONENT = Component(
    name="containers",
    roles=("container_engine", "nvidia_container_toolkit"),
    sections={"containers": ContainersPlan | None},
    needs=always("driver"),
    facts=("containers",),
    plan=plan.plan_containers,
    rules=rules.findings,
    drift=drift.differences,
)
