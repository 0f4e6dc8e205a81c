# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Power limits, clocks, ECC, the compute mode and MIG."""

from ...planner.component import Component, always
from . import plan

COMPONENT = Component(
    name="gpu_settings",
    roles=("gpu_settings",),
    sections={"gpu_settings": plan.GpuSettingsPlan | None},
    needs=always("driver"),
    after=("driver",),
    plan=plan.plan_settings,
    rules=plan.waiting,
    drift=plan.differences,
)
