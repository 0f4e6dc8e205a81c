# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""CUDA toolkits, with cuDNN and NCCL. Later components call `plan.require_toolkit` for one of their own."""

from ....module_utils.gpu import compiled
from ...planner.component import Component, always
from . import drift, plan, rules
from .sections import CudaPlan, HostCompiler, PlannedLibrary, Toolkit

COMPONENT = Component(
    name="cuda",
    roles=("cuda",),
    sections={
        "cuda": CudaPlan | None,
        "toolkits": list[Toolkit],
        "libraries": list[PlannedLibrary],
        "missing_toolkits": list[Toolkit],
        "missing_libraries": list[PlannedLibrary],
        "host_compilers": list[HostCompiler],
        "proved_toolkits": list[compiled.Toolkit],
    },
    needs=always("driver"),
    plan=plan.plan_cuda,
    at_work=plan.roles_at_work,
    rules=rules.findings,
    mends=plan.mends,
    drift=drift.differences,
)
