# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Container engines and NVIDIA's toolkit. Later components ask for engines.CLI or engines.FOR_KUBEADM."""

from collections.abc import Iterator

from ...planner.component import Component, always
from ...planner.draft import Draft
from . import drift, plan, rules
from .sections import ContainersPlan


def roles_at_work(draft: Draft) -> Iterator[str]:
    section: ContainersPlan | None = draft.plan["containers"]
    if not section:
        return
    toolkit, cdi = section["toolkit"], section["cdi"]
    if section["install"]["engines"] or section["start"] or (section["configure"] and not toolkit):
        yield "container_engine"
    installs = toolkit and (toolkit.get("packages") or toolkit.get("leaves_nvidia_docker2"))
    if installs or (toolkit and section["configure"]) or (cdi and cdi["renew"]):
        yield "nvidia_container_toolkit"


COMPONENT = Component(
    name="containers",
    roles=("container_engine", "nvidia_container_toolkit"),
    sections={"containers": ContainersPlan | None},
    needs=always("driver"),
    facts=("containers",),
    plan=plan.plan_containers,
    at_work=roles_at_work,
    rules=rules.findings,
    mends=plan.mends,
    drift=drift.differences,
)
