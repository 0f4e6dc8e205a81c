# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether the role nvidia_driver would find nothing to do. In any doubt it runs, and its modules look."""

import hashlib

from ....module_utils.components.driver.upkeep import BLACKLIST
from ...core.collection import ROOT
from ...planner.draft import Draft
from ...planner.parts import ManagedFile
from .boot import PERSISTENCE
from .sections import DriverPlan

WORK = ("evict", "stale_dkms", "builds_modules", "holds_packages")


def is_settled(draft: Draft) -> bool:
    driver: DriverPlan = draft.plan["driver"]
    upkeep, facts, fabric = draft.node.system.get("driver_upkeep"), draft.node.driver, draft.plan["fabric_manager"]
    if not upkeep or "driver" in draft.refused or draft.plan["replaces_driver"] or draft.plan["kernel"]["signing"]:
        return False
    if (
        driver["action"] != "keep"
        or any(map(driver.get, WORK))
        or (fabric and (fabric["artifact"] or fabric["packages"]))
    ):
        return False
    blacklist = ManagedFile(path=BLACKLIST, content=(ROOT / "roles/nvidia_driver/files/nouveau.conf").read_text())
    files = driver["boot_files"] + [blacklist] * driver["owned"]
    return (
        all(upkeep["files"].get(file["path"], "") == _state(file) for file in files)
        and (upkeep["initramfs_current"] or not driver["owned"])
        and set(driver["own_units"]) <= set(draft.node.ours("driver", "units"))
        and set(driver["services"]) <= set(upkeep["running_units"])
        and not upkeep["suspended"]
        and not (PERSISTENCE in driver["services"] and upkeep.get("persistence_overruled"))
        and facts["loaded_version"] == driver["version"]
        and "nvidia_uvm" in facts["modules"]
        and "/dev/nvidia-uvm" in facts["devices"]
    )


def _state(file: ManagedFile) -> str:
    """A removal equals no state, and so is always left to the role."""
    return hashlib.sha256(file["content"].encode()).hexdigest() if "content" in file else file.get("link", "removed")
