# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVIDIA's device plugin, in our cluster or in the site's own."""

from ...planner.component import Component, always
from . import plan, rules

COMPONENT = Component(
    name="device_plugin",
    roles=("k8s_device_plugin",),
    borrows=("kubernetes",),
    sections={"device_plugin": plan.PluginPlan | None},
    implies=("containers",),
    needs=always("containers", "driver"),
    after=("containers", "kubernetes"),
    facts=("kubernetes",),
    plan=plan.plan_device_plugin,
    rules=rules.findings,
)
