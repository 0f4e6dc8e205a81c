# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVSwitches, as far as sysfs and Fabric Manager's settings show them."""

import re

from . import pci
from .host import Host

MANAGER = "nv-fabricmanager"
SETTINGS = "/usr/share/nvidia/nvswitch/fabricmanager.cfg"


def on_the_bus(host: Host) -> bool:
    ours = not all(map(pci.is_for_a_guest, pci.switches(host)))
    return ours or bool(host.names_in("/proc/driver/nvidia-nvswitch/devices"))


def are_shared(host: Host) -> bool:
    """In these modes the fabric waits until a hypervisor activates a partition."""
    return bool(re.search(r"^\s*FABRIC_MODE\s*=\s*[12]", host.read(SETTINGS) or "", re.M))
