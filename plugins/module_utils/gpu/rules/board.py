# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What all of a node's GPUs share: Fabric Manager, the CUDA library, and the blame when every one of them fails."""

from typing import Any, Iterator, List, Mapping, Optional, Sequence

from ...core.findings import Finding, finding
from ...core.versions import version_key
from ...system.libraries import version_of
from ..signals import Gpu
from .scene import label

WAITING = ("In Progress", "Not Started")
# Their usual advice ends with the card or its vendor.
BLAME_THE_CARD = ("gpu-hardware-fault", "gpu-init-failed", "gpu-off-bus", "gpu-wrong-result", "burn-in-ecc")

Service = Optional[Mapping[str, Any]]


def switches_set_up(gpus: Sequence[Gpu], service: Service) -> bool:
    waiting = any(gpu["fabric_state"] in WAITING for gpu in gpus)
    return bool(service and service["active"] and not service.get("shared") and not waiting)


def fabric_manager(
    gpus: Sequence[Gpu], switches: bool, service: Service, driver: Optional[str], systemd: bool
) -> Iterator[Finding]:
    """Without it the GPUs of an NVSwitch board look healthy and run nothing."""
    states = {gpu["fabric_state"] for gpu in gpus}
    waiting = [] if service and service.get("shared") else [gpu for gpu in gpus if gpu["fabric_state"] in WAITING]
    evidence = [f"{label(gpu)}: fabric state {gpu['fabric_state']}" for gpu in waiting]
    if not switches:
        if any(gpu["fabric_state"] == "In Progress" for gpu in waiting):
            fix = "Start Fabric Manager where the switches are: on the hypervisor, or on the rack's switch trays."
            yield finding("fabric-manager", "The GPUs wait for switches that this node does not see.", evidence, fix)
    elif service and service["version"] not in (None, driver):
        message = f"Fabric Manager is {service['version']} but the driver is {driver}."
        # One that was started before its files were replaced goes on working until it is restarted.
        yield finding("fabric-manager", message, evidence, severity="warning" if states == {"Completed"} else None)
    elif not (service and service["active"]):
        message = f"The node has NVSwitches, but Fabric Manager is not {'running' if service else 'installed'}."
        # Without systemd this is a container, which cannot see the services of its host.
        in_doubt = states == {"Completed"} or not (systemd or waiting)
        yield finding("fabric-manager", message, evidence, severity="warning" if in_doubt else None)
    elif waiting:
        fix = "Give it a few minutes after a boot. Otherwise read journalctl -u nvidia-fabricmanager."
        yield finding("fabric-manager", "Fabric Manager runs, but has not set the switches up.", evidence, fix)


def uses_compat(library: Optional[str], driver: Optional[str]) -> bool:
    return "/compat/" in (library or "") and version_of(library) != driver


def compat_library(gpus: Sequence[Gpu], library: Optional[str], driver: Optional[str]) -> Iterator[Finding]:
    """CUDA's own copy of libcuda works only on an older driver, and only on data centre cards."""
    if not library or not driver or not uses_compat(library, driver):
        return
    version = version_of(library)
    if version and version_key(version) < version_key(driver):
        message = f"Programs load libcuda {version} from a compat folder, and it fails on the newer driver {driver}."
        yield finding("compat-library-shadows", message, [library])
    elif any(gpu["brand"] in ("GeForce", "Titan") for gpu in gpus):
        message = "CUDA's forward compatibility library is in use, and fails on GeForce cards with error 804."
        fix = "Take the compat folder off the loader's path, and use a driver that is new enough."
        yield finding("driver-too-old-for-cuda", message, [library], fix)


def is_on_all(item: Finding, findings: Sequence[Finding], gpus: Sequence[Gpu]) -> bool:
    alike = " ".join(
        other["message"] for other in findings if (other["id"], other["severity"]) == (item["id"], "error")
    )
    return bool(gpus) and all(gpu["pci_address"] in alike for gpu in gpus)


def sparing_the_cards(
    findings: Sequence[Finding], gpus: Sequence[Gpu], driver: Optional[str], last_good_driver: Optional[str]
) -> List[Finding]:
    """Cards do not all break at once, least of all just when their driver has changed."""
    changed = driver and last_good_driver not in (None, driver)
    went_back = any(item["id"] == "upgrade-rolled-back" for item in findings)
    if went_back:
        fix = f"The GPUs pass their proofs with driver {driver} again, so suspect the new release and not the cards."
    elif changed:
        fix = (
            f"Admin: the GPUs worked with driver {last_good_driver} and none works with {driver}, so suspect the "
            f"driver. Reboot; if that does not help, go back with the upgrade playbook."
        )
    else:
        fix = (
            "Admin: every GPU has this, so suspect what they share. Drain the node and power cycle it. If it stays, "
            "undo the last change of driver or firmware, then have the board's power and cooling checked."
        )
    spared = []
    for item in findings:
        spared.append(item.copy())
        blames = item["id"] in BLAME_THE_CARD and item["severity"] == "error"
        if blames and (went_back or ((changed or len(gpus) > 1) and is_on_all(item, findings, gpus))):
            spared[-1]["fix"] = fix
    return spared
