# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A cluster that kubeadm builds, and each node's way into it."""

from collections.abc import Iterator

from ...planner.component import Component, always
from ...planner.draft import Draft
from ..containers.engines import FOR_KUBEADM
from . import plan
from .sections import MemberPlan


def containerd_unless_the_cluster_is_given(draft: Draft) -> list[str]:
    return [] if draft.settings["gpufleet_kubeconfig"] else [FOR_KUBEADM]


def differences(draft: Draft) -> Iterator[str]:
    if "kubernetes" not in draft.node.schedulers:
        yield "it is no member of a Kubernetes cluster"


COMPONENT = Component(
    name="kubernetes",
    roles=("kubernetes",),
    sections={"kubernetes": MemberPlan | None},
    implies=("containers",),
    needs=always("containers"),
    after=("containers",),
    asks=containerd_unless_the_cluster_is_given,
    facts=("kubernetes",),
    without_gpus=True,
    plan=plan.plan_kubernetes,
    drift=differences,
)
