# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fabric Manager, without which the GPUs of an NVSwitch board look healthy and run nothing."""

from collections.abc import Iterator

from .....module_utils.components.driver.fabric import WAITING
from .....module_utils.core.findings import Finding, finding
from ....core.evidence import driver_answers, label
from ....core.node import Node


def findings(node: Node) -> Iterator[Finding]:
    if not driver_answers(node):
        return
    service, driver = node.system["fabric_manager"], node.driver["loaded_version"]
    states = {gpu["fabric_state"] for gpu in node.usable_gpus}
    waiting = [gpu for gpu in node.usable_gpus if gpu["fabric_state"] in WAITING]
    waiting = [] if service and service.get("shared") else waiting
    evidence = [f"{label(gpu)}: fabric state {gpu['fabric_state']}" for gpu in waiting]
    if not node.system["nvswitch"]["present"]:
        if any(gpu["fabric_state"] == "In Progress" for gpu in waiting):
            fix = "Start Fabric Manager where the switches are: on the hypervisor, or on the rack's switch trays."
            yield finding("fabric-manager", "The GPUs wait for switches that this node does not see.", evidence, fix)
        return
    if service and service["version"] not in (None, driver):
        message = f"Fabric Manager is {service['version']} but the driver is {driver}."
        # One that was started before its files were replaced goes on working until it is restarted.
        yield finding("fabric-manager", message, evidence, severity="warning" if states == {"Completed"} else None)
    elif not (service and service["active"]):
        message = f"The node has NVSwitches, but Fabric Manager is not {'running' if service else 'installed'}."
        # Without systemd this is a container, which cannot see the services of its host.
        in_doubt = states == {"Completed"} or not (node.system["systemd"] or waiting)
        yield finding("fabric-manager", message, evidence, severity="warning" if in_doubt else None)
    elif waiting:
        fix = "Give it a few minutes after a boot. Otherwise read journalctl -u nvidia-fabricmanager."
        yield finding("fabric-manager", "Fabric Manager runs, but has not set the switches up.", evidence, fix)
