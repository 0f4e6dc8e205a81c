# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What brings the driver back after a reboot: units, the links that enable them, and the services to run."""

from ....module_utils.components.driver.fabric import PACKAGE
from ....module_utils.components.driver.facts import DRIVER_PACKAGE
from ....module_utils.core.findings import Problem, finding
from ....module_utils.system.machine import Unit
from ...core.collection import ROOT
from ...planner.draft import Draft
from ...planner.parts import ManagedFile
from .fabric_manager import PREFIX
from .sections import Leftovers

DEVICES = "gpufleet-nvidia-devices.service"
PERSISTENCE = "nvidia-persistenced.service"
FABRIC_MANAGER = "nvidia-fabricmanager.service"
OUR_UNITS, PACKAGED_UNITS = "/etc/systemd/system", "/lib/systemd/system"
# Where the role links the files of Fabric Manager's archive.
FABRIC_LINKS = ("/usr/bin/", "/usr/share/nvidia/nvswitch/", "/opt/nvidia/nvlsm/", "/usr/share/nvidia/nvlsm/")
# The subnet manager reaches the switches through these, loaded in this order.
NVLINK5_MODULES = ["mlx5_ib", "ib_umad"]


def plan_boot(draft: Draft) -> None:
    driver, fabric = draft.plan["driver"], draft.plan["fabric_manager"]
    if not driver["managed"]:
        return
    own: list[str] = []
    files: list[ManagedFile] = []
    services = []
    packaged = driver["method"] == "package"
    if not _sites_unit(draft, DEVICES):
        own.append(DEVICES)
        files += [_unit(DEVICES), _enabled(DEVICES, OUR_UNITS)]
    if driver["owned"] and not _sites_unit(draft, PERSISTENCE):
        if not draft.settings["nvidia_driver_persistence"]:
            files.append({"path": _enabled(PERSISTENCE, OUR_UNITS)["path"]})
        elif packaged:
            services.append(PERSISTENCE)
            files.append(_enabled(PERSISTENCE, PACKAGED_UNITS))
        else:
            services.append(PERSISTENCE)
            own.append(PERSISTENCE)
            files += [_unit(PERSISTENCE), _enabled(PERSISTENCE, OUR_UNITS)]
    if fabric:
        services.append(FABRIC_MANAGER)
        sites = _sites_unit(draft, FABRIC_MANAGER)
        if sites and sites["state"] == "masked":
            message = f"The site has masked {FABRIC_MANAGER}, and without it CUDA cannot start on this node."
            raise Problem("fabric-manager", message, [sites["path"]], f"Run: systemctl unmask {FABRIC_MANAGER}")
        if not sites and (fabric["artifact"] or (packaged and driver["owned"])):
            own.append(FABRIC_MANAGER)
            files.append(_enabled(FABRIC_MANAGER, PACKAGED_UNITS if packaged else OUR_UNITS))
        if fabric["nvlink5"]:
            content = "".join(f"{name}\n" for name in NVLINK5_MODULES)
            files.append({"path": "/etc/modules-load.d/gpufleet-nvlink.conf", "content": content})
    driver.update(
        boot_files=files,
        own_units=own,
        runfile_leftovers=_runfile_leftovers(draft),
        services=services,
        companions=NVLINK5_MODULES if fabric and fabric["nvlink5"] else [],
    )


def _sites_unit(draft: Draft, name: str) -> Unit | None:
    """A unit that the site has masked, written or edited. One that came with the driver's packages goes with them."""
    unit = (draft.node.system.get("units") or {}).get(name)
    if not unit or unit["state"] == "ours":
        return None
    with_packages = any(map(DRIVER_PACKAGE.match, draft.node.packages))
    if with_packages and unit["state"] == "other" and unit["path"].startswith(("/usr/lib/", "/lib/")):
        return None
    if unit["state"] == "masked":
        draft.findings.append(finding("site-default-kept", f"{name} is masked, and stays so.", [unit["path"]]))
    return unit


def _runfile_leftovers(draft: Draft) -> Leftovers:
    """What we put beside a .run file's driver. Our units would hide those that the packages bring."""
    paths = [f"{OUR_UNITS}/{name}" for name in (PERSISTENCE, FABRIC_MANAGER) if not _sites_unit(draft, name)]
    if not any(map(PACKAGE.match, draft.node.packages)):
        paths += [path for path in draft.node.ours("driver", "files") if path.startswith(FABRIC_LINKS)]
    trees = [tree for tree in draft.node.ours("driver", "trees") if tree.startswith(PREFIX)]
    return {"files": [{"path": path} for path in paths], "trees": trees}


def _unit(name: str) -> ManagedFile:
    return {"path": f"{OUR_UNITS}/{name}", "content": (ROOT / "roles/nvidia_driver/files" / name).read_text()}


def _enabled(name: str, folder: str) -> ManagedFile:
    return {"path": f"{OUR_UNITS}/multi-user.target.wants/{name}", "link": f"{folder}/{name}"}
