# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which of a node's faults the driver's plan really mends."""

from ....module_utils.core.findings import Finding
from ...planner.draft import Draft
from .sections import DriverPlan


def mends(draft: Draft, fault: Finding) -> bool:
    driver: DriverPlan | None = draft.plan["driver"]
    if not driver or not driver["managed"]:
        return False
    kind, node, action = fault["id"], draft.node, driver["action"]
    if kind in ("nouveau-bound", "other-driver-bound"):
        return bool(driver["evict"])
    if action == "install":
        return True
    fabric, service = draft.plan["fabric_manager"], node.system.get("fabric_manager")
    return {
        "driver-not-loaded": action != "keep",
        "driver-library-mismatch": action != "keep",
        "module-missing-for-kernel": action == "rebuild",
        "driver-installs-mixed": action == "rebuild",
        "compiler-mismatch": action == "rebuild",
        "kernel-headers-missing": action == "rebuild",
        "kernel-headers-third-party": action == "rebuild",
        "build-tools-missing": action == "rebuild",
        "driver-too-old-for-kernel": draft.target_kernel != node.kernel["release"],
        "dkms-stale": driver["stale_dkms"],
        "uvm-missing": bool(node.system["tools"]["nvidia-modprobe"]),
        "fabric-manager": bool(fabric and (fabric["artifact"] or not (service and service["active"]))),
    }.get(kind, False)
