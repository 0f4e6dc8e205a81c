# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Facts about container engines and NVIDIA's container toolkit. No value that could be a secret leaves the node."""

import re
from typing import Any, Dict, List, Optional

from ...core.ledger import STATE_DIR
from ...core.typed import TypedDict
from ...system.host import Host
from . import cdi, containerd, crio, docker, mount_requests, units
from .mount_requests import RUNTIME_CONFIG
from .wants import Engines, version_of

OCI_HOOK = "/usr/share/containers/oci/hooks.d/oci-nvidia-hook.json"
# daemon.json waits here while nvidia-docker2, which owns it, is removed.
SET_ASIDE = STATE_DIR + "/daemon.json.set-aside"
SOURCE_FILES = ("/etc/apt/sources.list.d/*.list", "/etc/apt/sources.list.d/*.sources", "/etc/yum.repos.d/*.repo")
UNITS = ["docker", docker.SNAP_UNIT, "containerd", "crio", "cri-docker", cdi.REFRESH_UNIT] + [
    name for names in containerd.EMBEDDED_UNITS.values() for name in names
]


class InstalledToolkit(TypedDict):
    version: Optional[str]
    runtime: Optional[str]
    hook: Optional[str]
    no_cgroups: bool
    mount_requests: bool
    refreshes_cdi: bool
    refreshes_first: bool
    cdi_settings: Dict[str, str]


class Kubelet(TypedDict):
    cgroup_driver: Optional[str]
    uses_docker: bool


class Containers(TypedDict):
    # Each kind of engine has fields of its own.
    engines: Engines
    toolkit: InstalledToolkit
    cdi: List[Dict[str, Any]]
    kubelet: Kubelet
    old_sources: List[str]
    oci_hook: Optional[str]
    daemon_json_set_aside: bool


def collect(host: Host) -> Dict[str, Containers]:
    services = units.show(host, UNITS)
    kubelet = re.search(r"""(?m)^cgroupDriver:\s*["']?(\w+)""", host.read("/var/lib/kubelet/config.yaml") or "")
    return {
        "containers": {
            "engines": engines(host, services),
            "toolkit": toolkit(host, services),
            "cdi": cdi.specs(host),
            "kubelet": {
                "cgroup_driver": kubelet.group(1) if kubelet else None,
                "uses_docker": "cri-docker" in services and services["cri-docker"].active,
            },
            "old_sources": _old_sources(host),
            "oci_hook": OCI_HOOK if host.exists(OCI_HOOK) else None,
            "daemon_json_set_aside": bool(host.glob(SET_ASIDE)),
        }
    }


def engines(host: Host, services: Dict[str, units.Unit]) -> Engines:
    found: Engines = {}
    dockerd = _first(services, "docker", docker.SNAP_UNIT)
    if dockerd:
        found["docker"] = docker.facts(host, dockerd)
    if host.which("podman"):
        found["podman"] = {"version": version_of(host, "podman"), "active": True}
    if "containerd" in services:
        found["containerd"] = containerd.facts(host, services["containerd"])
    if "crio" in services:
        found["crio"] = crio.facts(host, services["crio"])
    for name, names in containerd.EMBEDDED_UNITS.items():
        unit = _first(services, *names)
        # RKE2 ships both of its units to every node, so only one that is switched on counts.
        if unit and (unit.active or unit.enabled):
            found[name] = containerd.embedded_facts(host, name, unit)
    return found


def toolkit(host: Host, services: Dict[str, units.Unit]) -> InstalledToolkit:
    settings = cdi.refresh_settings(host.read(cdi.REFRESH_SETTINGS) or "")
    return {
        "version": version_of(host, "nvidia-ctk") if host.which("nvidia-ctk") else None,
        "runtime": host.which("nvidia-container-runtime"),
        "hook": host.which("nvidia-container-runtime-hook"),
        "no_cgroups": bool(re.search(r"(?m)^\s*no-cgroups\s*=\s*true\b", host.read(RUNTIME_CONFIG) or "")),
        "mount_requests": mount_requests.are_on(host.read(RUNTIME_CONFIG) or ""),
        "refreshes_first": host.exists(cdi.ORDER_FILE),
        "refreshes_cdi": cdi.REFRESH_UNIT in services and services[cdi.REFRESH_UNIT].enabled,
        "cdi_settings": {name: settings[name] for name in (cdi.FLAGS, cdi.NAMING, cdi.OUTPUT) if name in settings},
    }


def _first(services: Dict[str, units.Unit], *names: str) -> Optional[units.Unit]:
    present = [services[name] for name in names if name in services]
    return min(present, key=lambda unit: (not unit.active, not unit.enabled), default=None)


def _old_sources(host: Host) -> List[str]:
    """Files that list NVIDIA's container repositories and nothing else. apt rejects a second entry with another key."""
    found = []
    for path in [path for pattern in SOURCE_FILES for path in host.glob(pattern) if "/gpufleet-" not in path]:
        addresses = re.findall(r"(?m)^[^#\n]*?(https?://\S+)", host.read(path) or "")
        if addresses and all("nvidia.github.io/" in address for address in addresses):
            found.append(path)
    return found
