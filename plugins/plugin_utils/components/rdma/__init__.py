# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""InfiniBand, RoCE and EFA."""

from ...planner.component import Component
from . import plan, rules

COMPONENT = Component(
    name="rdma",
    roles=("rdma",),
    sections={"rdma": plan.RdmaPlan | None},
    facts=("rdma",),
    plan=plan.plan_rdma,
    at_work=plan.roles_at_work,
    rules=rules.findings,
    drift=plan.differences,
)
