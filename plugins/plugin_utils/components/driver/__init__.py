# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The driver, with its kernel, its way through a reboot and its Fabric Manager."""

from ...planner.component import Component
from ...planner.draft import Draft
from ...planner.parts import Repository
from . import boot, drift, fabric_manager, kernel, plan
from .rules import walk
from .sections import DriverPlan, FabricPlan, KernelPlan


def plan_around_the_driver(draft: Draft) -> None:
    kernel.plan_kernel(draft)
    fabric_manager.plan_fabric_manager(draft)
    boot.plan_boot(draft)


COMPONENT = Component(
    name="driver",
    roles=("epel", "kernel_headers", "dkms", "nvidia_driver"),
    sections={
        "driver": DriverPlan | None,
        "kernel": KernelPlan | None,
        "fabric_manager": FabricPlan | None,
        "epel": list[Repository] | None,
    },
    # Every other component has to fit the driver's version.
    gate=plan.plan_driver,
    plan=plan_around_the_driver,
    rules=walk.findings,
    drift=drift.differences,
)
