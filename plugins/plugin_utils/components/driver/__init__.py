# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The driver, with its kernel, its way through a reboot and its Fabric Manager."""

from collections.abc import Iterator

from ...planner.component import Component
from ...planner.draft import Draft
from ...planner.parts import Repository
from . import boot, drift, fabric_manager, mending, parameters, plan
from .kernel import plan_kernel
from .rules import walk
from .sections import DriverPlan, FabricPlan, KernelPlan
from .settled import is_settled


def plan_around_the_driver(draft: Draft) -> None:
    plan_kernel(draft)
    fabric_manager.plan_fabric_manager(draft)
    boot.plan_boot(draft)
    parameters.plan_parameters(draft)


def roles_at_work(draft: Draft) -> Iterator[str]:
    kernel, driver = draft.plan["kernel"], draft.plan["driver"]
    if draft.plan["epel"]:
        yield "epel"
    if kernel and kernel["build"]:
        if any(kernel[key] for key in ("switch", "make_default", "header_packages", "future_header_packages")):
            yield "kernel_headers"
        if any(kernel[key] for key in ("switch", "tool_packages", "compiler_packages", "dkms_overrides")):
            yield "dkms"
    if draft.plan["module_params"] is not None or (driver and driver["managed"] and not is_settled(draft)):
        yield "nvidia_driver"


COMPONENT = Component(
    name="driver",
    roles=("epel", "kernel_headers", "dkms", "nvidia_driver"),
    sections={
        "driver": DriverPlan | None,
        "kernel": KernelPlan | None,
        "fabric_manager": FabricPlan | None,
        "epel": list[Repository] | None,
        # Only if they have to be written or loaded.
        "module_params": dict[str, str] | None,
    },
    # Every other component has to fit the driver's version.
    gate=plan.plan_driver,
    plan=plan_around_the_driver,
    at_work=roles_at_work,
    rules=walk.findings,
    mends=mending.mends,
    drift=drift.differences,
)
