# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""InfiniBand, RoCE and EFA: the ports, how they lie to the GPUs, and what a job needs in order to use them."""

import os
import re
from typing import Dict, List, Optional, Set

from ...core.typed import TypedDict
from ...gpu.models import NEEDS_NVLSM
from ...system import interconnect, libraries, pci
from ...system.host import Host
from . import memlock

CLASS = "/sys/class/infiniband"
MELLANOX = "0x15b3"
# Ethernet under this is a server's ordinary network, although its adapter could do RoCE.
SLOWEST_FABRIC = 100
# ConnectX-8's DMA function needs ACS to be partly on.
NEEDS_ACS = (MELLANOX, "0x2100")
COUNTERS = {
    "counters": (
        "link_downed link_error_recovery symbol_error excessive_buffer_overrun_errors local_link_integrity_errors "
        "port_rcv_errors port_xmit_discards"
    ),
    "hw_counters": (
        "rnr_nak_retry_err roce_slow_restart local_ack_timeout_err rx_drops rdma_write_wr_err rdma_read_wr_err "
        "unresponsive_remote_events impaired_remote_conn_events retrans_timeout_events"
    ),
}
PEER_MEMORY = ("nvidia_peermem", "nv_peer_mem", "efa_nv_peermem")
NCCL = "libnccl.so.2"


class Port(TypedDict):
    # Such as mlx5_0:1, as NCCL_IB_HCA takes it.
    name: str
    pci_address: Optional[str]
    board: Optional[str]
    # InfiniBand, RoCE or EFA
    kind: str
    # Why it carries no job's traffic, if it does not.
    ignored: Optional[str]
    state: Optional[str]
    physical_state: Optional[str]
    # Only while the link is up.
    rate_gbps: Optional[float]
    lanes: Optional[int]
    # Whether anything has come in since the boot.
    was_used: bool
    has_verbs: bool
    counters: Dict[str, int]
    # The GPUs behind the same PCIe switches, between which NCCL uses GPUDirect.
    near_gpus: List[str]


class Rdma(TypedDict):
    # Whether the PCI bus has an adapter, which shows no port until its driver is loaded.
    adapters: bool
    ports: List[Port]
    uptime: Optional[int]
    # The site's own stack, such as MLNX_OFED or Amazon's.
    ofed: Optional[str]
    peer_memory: Optional[str]
    # Bytes that a job may lock, by what starts it. None is no limit.
    memlock: Dict[str, Optional[int]]
    acs_bridges: List[str]
    nccl: Optional[str]


def collect(host: Host) -> Dict[str, Rdma]:
    found = ports(host)
    working = [port for port in found if is_working(port)]
    own_nccl = host.glob("/opt/gpufleet/nccl-*/lib/" + NCCL)
    uptime = (host.value("/proc/uptime") or "").partition(".")[0]
    return {
        "rdma": {
            "adapters": any(
                host.value(path) == MELLANOX and _is_network(host, path)
                for path in host.glob(pci.DEVICES + "/*/vendor")
            ),
            "ports": found,
            "uptime": int(uptime) if uptime.isdigit() else None,
            "ofed": _ofed(host),
            "peer_memory": next((name for name in PEER_MEMORY if host.exists("/sys/module/" + name)), None),
            "memlock": memlock.collect(host) if found else {},
            "acs_bridges": _acs_bridges(host, working),
            "nccl": libraries.find(host, NCCL) or (own_nccl[-1] if own_nccl else None),
        }
    }


def is_working(port: Port) -> bool:
    return not port["ignored"] and port["state"] == "ACTIVE"


def ports(host: Host) -> List[Port]:
    devices = {name: host.resolve(f"{CLASS}/{name}/device") for name in host.names_in(CLASS)}
    if not devices:
        return []
    # Reading an adapter's product data is slow, and only Blackwell's baseboards have such a bridge.
    may_have_bridge = any(gpu["pci_id"][5:] in NEEDS_NVLSM for gpu in pci.gpus(host))
    bridges = {
        path[:-1]
        for path in devices.values()
        if may_have_bridge and b"SW_MNG" in (host.read_bytes(path + "/vpd", 4096) or b"")
    }
    return [
        _port(host, name, number, path, "it manages the NVSwitches" if path[:-1] in bridges else None)
        for name, path in devices.items()
        for number in host.names_in(f"{CLASS}/{name}/ports")
    ]


def risen(before: List[Port], after: List[Port]) -> Dict[str, List[str]]:
    earlier, found = {port["name"]: port["counters"] for port in before}, {}
    for port in after:
        rises = {
            name: count - earlier.get(port["name"], {}).get(name, count) for name, count in port["counters"].items()
        }
        found[port["name"]] = [f"{name} +{rise}" for name, rise in sorted(rises.items()) if rise > 0]
    return {name: rises for name, rises in found.items() if rises}


def _port(host: Host, device: str, number: str, path: str, ignored: Optional[str]) -> Port:
    folder = f"{CLASS}/{device}/ports/{number}/"
    layer = host.value(folder + "link_layer") or ""
    state, physical = ((host.value(folder + name) or "").partition(": ")[2] or None for name in ("state", "phys_state"))
    speed = (
        re.match(r"([\d.]{1,8}) Gb/sec(?: \((\d+)X)?", host.value(folder + "rate") or "")
        if physical == "LinkUp"
        else None
    )
    rate = float(speed.group(1)) if speed else None
    kind = {"InfiniBand": "InfiniBand", "Ethernet": "RoCE"}.get(layer, "EFA")
    ignored = ignored or _why_ignored(host, path, kind, rate)
    counters = {} if ignored else _counters(host, folder)
    return {
        "name": f"{device}:{number}",
        "pci_address": pci.normal_address(os.path.basename(path)),
        "board": host.value(f"{CLASS}/{device}/board_id") or host.value(path + "/device"),
        "kind": kind,
        "ignored": ignored,
        "state": state,
        "physical_state": physical,
        "rate_gbps": rate,
        "lanes": int(speed.group(2)) if speed and speed.group(2) else None,
        "was_used": bool(counters.pop("port_rcv_data", 0)),
        "has_verbs": any(host.value(name) == device for name in host.glob("/sys/class/infiniband_verbs/*/ibdev")),
        "counters": counters,
        "near_gpus": [gpu["pci_address"] for gpu in pci.gpus(host) if _shared_bridges(host, path, gpu["pci_address"])],
    }


def _is_network(host: Host, vendor_file: str) -> bool:
    return (host.value(os.path.dirname(vendor_file) + "/class") or "").startswith("0x02")


def _why_ignored(host: Host, path: str, kind: str, rate: Optional[float]) -> Optional[str]:
    if host.link_target(path + "/physfn"):
        return "it is a virtual function of another port"
    if not host.exists(path + "/vendor"):
        return "it is made in software"
    if kind != "RoCE":
        return None
    if _default_interfaces(host) & set(host.names_in(path + "/net")):
        return "it carries the default route"
    numa = host.value(path + "/numa_node")
    of_gpus = {host.value(f"{pci.DEVICES}/{gpu['pci_address']}/numa_node") for gpu in pci.gpus(host)}
    if numa not in (None, "-1") and numa not in of_gpus and of_gpus - {None, "-1"}:
        return "no GPU is on its NUMA node"
    return "it is ordinary Ethernet" if rate and rate < SLOWEST_FABRIC else None


def _default_interfaces(host: Host) -> Set[str]:
    """With whatever lies under a bond, a bridge or a VLAN."""
    routes = [line.split() for line in (host.read("/proc/net/route") or "").splitlines()]
    names = [route[0] for route in routes if route[1:2] == ["00000000"]]
    for name in names:
        lower = [link[6:] for link in host.names_in("/sys/class/net/" + name) if link.startswith("lower_")]
        names += [other for other in lower if other not in names]
    return set(names)


def _counters(host: Host, folder: str) -> Dict[str, int]:
    """A function that the firmware restricts logs an error for each read, so the first refusal ends them."""
    found: Dict[str, int] = {}
    paths = [f"{group}/{name}" for group, names in COUNTERS.items() for name in names.split()] + [
        "counters/port_rcv_data"
    ]
    for path in filter(lambda path: host.exists(folder + path), paths):
        value = host.value(folder + path)
        if value is None:
            break
        if value.isdecimal():
            found[os.path.basename(path)] = int(value)
    return found


def _shared_bridges(host: Host, path: str, gpu: str) -> List[str]:
    """The switch ports between an adapter and a GPU, or none if they meet only in the processor."""
    own, other = pci.bridges_above(host, path), pci.bridges_above(host, f"{pci.DEVICES}/{gpu}")
    return sorted(set(own) ^ set(other)) if own and own[:1] == other[:1] else []


def _acs_bridges(host: Host, working: List[Port]) -> List[str]:
    between = {
        bridge
        for port in working
        for gpu in port["near_gpus"]
        for bridge in _shared_bridges(host, f"{pci.DEVICES}/{port['pci_address']}", gpu)
    }
    functions = host.glob(pci.DEVICES + "/*") if between else []
    if any((host.value(path + "/vendor"), host.value(path + "/device")) == NEEDS_ACS for path in functions):
        return []
    return interconnect.redirecting(host, between) or []


def _ofed(host: Host) -> Optional[str]:
    if host.which("ofed_info"):
        return host.run(["ofed_info", "-s"]).stdout.strip(": \n")[:100] or "OFED"
    return "Amazon's EFA software" if host.exists("/opt/amazon/efa") else None
