# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""CDI specs for NVIDIA GPUs: what is in them, and whether the engines can read them."""

import re
from typing import Any, Dict, List, Mapping, Optional

from ...core.versions import at_least
from ...system.host import Host
from .config_text import dig
from .wants import Engines

KIND = "nvidia.com/gpu"
PERSISTENT_SPEC = "/etc/cdi/nvidia.yaml"
REFRESHED_SPEC = "/var/run/cdi/nvidia.yaml"
REFRESH_UNIT = "nvidia-cdi-refresh"
REFRESH_SETTINGS = "/etc/nvidia-container-toolkit/nvidia-cdi-refresh.env"
ORDER_FILE = "/etc/systemd/system/nvidia-cdi-refresh.service.d/gpufleet.conf"
ORDER = """# Written by gpufleet: the spec is gone after a boot, and containers that start without it stay down.
[Unit]
Before=docker.service containerd.service crio.service podman-restart.service gpufleet-jupyter.service

[Service]
TimeoutStartSec=180
"""
# Its unit waits for multi-user.target, which waits for the engines.
CANNOT_BE_ORDERED = "1.19.0"
FLAGS = "NVIDIA_CTK_CDI_GENERATE_FEATURE_FLAGS"
NAMING = "NVIDIA_CTK_CDI_GENERATE_DEVICE_NAME_STRATEGIES"
OUTPUT = "NVIDIA_CTK_CDI_OUTPUT_FILE_PATH"
NO_GIDS = "no-additional-gids-for-device-nodes"
FIRST_WITH_GIDS = "1.19.0"

# {engine: {spec version: the engine's first release that reads it}}
Readers = Dict[str, Dict[str, str]]


def specs(host: Host) -> List[Dict[str, Any]]:
    paths = [path for folder in ("/etc/cdi", "/var/run/cdi") for path in host.glob(folder + "/*")]
    found = [describe(host, path, host.read(path) or "") for path in paths if path.endswith((".yaml", ".json"))]
    return [spec for spec in found if spec]


def describe(host: Host, path: str, text: str) -> Optional[Dict[str, Any]]:
    """Reads YAML and JSON alike, by their keys. None if the file is for another kind of device."""
    if KIND not in _values(text, "kind"):
        return None
    files = _values(text, "hostPath") + _values(text, "path")
    driver = re.search(r"/libcuda\.so\.(\d+\.\d[\d.]*)", text)
    return {
        "path": path,
        "version": next(iter(_values(text, "cdiVersion")), None),
        "driver": driver.group(1) if driver else None,
        "devices": _values(text, "name"),
        "missing": sorted({name for name in files if not host.exists(name)})[:20],
        "renumbered": _renumbered(host, text),
    }


def _renumbered(host: Host, text: str) -> List[str]:
    """nvidia-uvm gets its major number anew each time that it loads, and a container would get another device."""
    lines = set()
    for entry in re.split(r"(?m)^\s*- |[{}]", text):
        majors = _values(entry, "major") if "major" in entry else []
        path = (_values(entry, "hostPath") or _values(entry, "path") or [""])[0] if majors else ""
        real = host.device_major(path) if path else None
        if real is not None and majors[0] != str(real):
            lines.add("{0} has the major number {1}, and the spec gives {2}.".format(path, real, majors[0]))
    return sorted(lines)[:20]


def readers_on(engines: Engines, readers: Readers) -> Dict[str, str]:
    """The engines that take GPUs from a spec, with their versions."""
    return {
        name: engine["version"]
        for name, engine in engines.items()
        if name in readers
        and engine["version"]
        and any(at_least(engine["version"], first) for first in readers[name].values())
        and (name in ("podman", "crio") or dig(engine, "configured", "cdi"))
    }


def too_old_for(spec_version: Optional[str], engines: Engines, readers: Readers) -> List[str]:
    """One line for each engine that would reject a spec of this version."""
    lines = []
    for name, version in sorted(readers_on(engines, readers).items()):
        needed = [first for level, first in readers[name].items() if at_least(spec_version or "0", level)]
        lacking = [first for first in needed if not at_least(version, first)]
        if lacking:
            lines.append("{0} is {1}, and CDI {2} needs {3}".format(name, version, spec_version, lacking[-1]))
    return lines


def settings_for(toolkit: str, engines: Engines, readers: Readers, have: Dict[str, str]) -> Dict[str, str]:
    """The generator's variables that must change so that every engine can read its output."""
    needed = {}
    flags = [flag for flag in have.get(FLAGS, "").split(",") if flag]
    if at_least(toolkit, FIRST_WITH_GIDS) and too_old_for("0.7.0", engines, readers) and NO_GIDS not in flags:
        needed[FLAGS] = ",".join(flags + [NO_GIDS])
    # A device name that starts with a digit needs CDI 0.5.0.
    if too_old_for("0.5.0", engines, readers) and NAMING not in have:
        needed[NAMING] = "type-index"
    return needed


def wants_order(toolkit: Mapping[str, Any]) -> bool:
    return bool(toolkit["refreshes_cdi"] and toolkit["version"] != CANNOT_BE_ORDERED)


def refresh_settings(text: str) -> Dict[str, str]:
    pairs = re.findall(r"(?m)^\s*(NVIDIA_CTK_\w+)=(.*)$", text)
    return {name: value.strip().strip("\"'") for name, value in pairs}


def with_settings(text: str, settings: Dict[str, str]) -> str:
    kept = [line for line in text.splitlines() if line.strip().partition("=")[0] not in settings]
    return "\n".join(kept + ["{0}={1}".format(*pair) for pair in sorted(settings.items())]) + "\n"


def _values(text: str, key: str) -> List[str]:
    return re.findall(r"""(?m)(?:^[ \t-]*|[{,]\s*)"?%s"?:[ \t]*["']?([^\s"',}]+)""" % key, text)
