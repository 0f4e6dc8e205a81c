# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The ways that ranks talk: network interfaces between nodes, and PCIe bridges between the GPUs of one."""

import re
import struct
from typing import Any, Dict, Iterable, List, Optional

from . import pci
from .host import Host

# Made by container engines, hypervisors and pod networks; their addresses mean nothing on another node.
LOCAL_ONLY = re.compile(r"docker|br-|podman|cni|virbr|lxcbr|lxdbr|flannel|cali|cilium|kube-|veth|tunl|vxlan|nodelocal")
EXTENDED_START, ACS_CAPABILITY, ACS_CONTROL = 0x100, 0x000D, 6
# Source validation, and the redirection of peer-to-peer requests and completions.
ACS_REDIRECTS = 0b1101


def interfaces(host: Host) -> Optional[List[Dict[str, Any]]]:
    """Those with an IPv4 address, the default route's first."""
    said = host.run(["ip", "-o", "-4", "address", "show", "up"])
    if not said.ok:
        return None
    routes = [line.split() for line in (host.read("/proc/net/route") or "").splitlines()]
    default = next((route[0] for route in routes if route[1:2] == ["00000000"]), None)
    found = [
        {"name": name, "address": address, "local_only": bool(LOCAL_ONLY.match(name))}
        for name, address in re.findall(r"^\d+: (\S+)\s+inet ([\d.]+(?:/\d+)?)", said.stdout, re.MULTILINE)
        if name != "lo"
    ]
    return sorted(found, key=lambda item: item["name"] != default)


def acs_bridges(host: Host) -> Optional[List[str]]:
    """The PCIe switch ports above a GPU that send peer-to-peer traffic through the processor. Needs root."""
    bridges = set()
    for device in host.glob("/sys/bus/pci/devices/*"):
        is_gpu = (host.read(device + "/class") or "").startswith("0x03")
        if is_gpu and (host.read(device + "/vendor") or "").strip() == "0x10de":
            # The first is the processor's own root port, through which such traffic goes anyway.
            bridges.update(pci.bridges_above(host, device)[1:])
    return redirecting(host, bridges)


def redirecting(host: Host, bridges: Iterable[str]) -> Optional[List[str]]:
    found = []
    for bridge in sorted(bridges):
        config = host.read_bytes("/sys/bus/pci/devices/{0}/config".format(bridge), 4096) or b""
        if len(config) < EXTENDED_START:
            host.could_not_check("PCIe access control", "a bridge's configuration can be read only by root")
            return None
        if acs_control(config) & ACS_REDIRECTS:
            found.append(bridge)
    return found


def acs_control(config: bytes) -> int:
    offset, seen = EXTENDED_START, set()
    while EXTENDED_START <= offset <= len(config) - 8 and offset not in seen:
        seen.add(offset)
        (header,) = struct.unpack_from("<I", config, offset)
        if header & 0xFFFF == ACS_CAPABILITY:
            return int(struct.unpack_from("<H", config, offset + ACS_CONTROL)[0])
        offset = header >> 20
    return 0
