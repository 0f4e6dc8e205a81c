# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What is wanted of an engine, against what it has; and what a restart would cost. Planner and node both ask.

A view is an engine's settings, from its files or from the running daemon. It lacks the keys that do not apply:

    {"runtimes": {name: {"binary", "systemd_cgroup"}}, "default_runtime", "cdi", "cri", "sandbox_image",
     "cni_bin_dir", "cni_conf_dir"}

A want has the same plain keys, "nvidia" (the runtime's binary) and "systemd_cgroup" ({runtime: bool}).
"""

import re
from typing import Any, Dict, List, Optional, Sequence

from ...core.findings import Problem
from ...system.host import Host
from .config_text import dig

View = Dict[str, Any]
Want = Dict[str, Any]
Engines = Dict[str, Dict[str, Any]]

NVIDIA_RUNTIME = "/usr/bin/nvidia-container-runtime"
EMBEDDED = ("k3s", "rke2", "k0s")
# With any other KillMode, systemd ends the containers' shims when it stops the service.
SPARING = ("process", "none")


def unmet(view: Optional[View], want: Want) -> List[str]:
    if view is None:
        return []
    runtimes = view["runtimes"]
    lacks = [
        "{0} is {1}, not {2}".format(key, view[key], value)
        for key, value in sorted(want.items())
        if view.get(key, value) != value
    ]
    if "nvidia" in want and dig(runtimes, "nvidia", "binary") != want["nvidia"]:
        lacks.append("no runtime nvidia runs {0}".format(want["nvidia"]))
    for name, value in sorted(want.get("systemd_cgroup", {}).items()):
        if bool(dig(runtimes, name, "systemd_cgroup")) != value:
            lacks.append("SystemdCgroup of {0} is not {1}".format(name, str(value).lower()))
    return lacks


def restart_risks(name: str, engines: Engines) -> List[str]:
    """Why restarting this engine would disturb running work. Empty if it would not."""
    engine = engines[name]
    if not engine["active"]:
        return []
    if name in EMBEDDED:
        return ["A restart of {0} interrupts this node's kubelet and control plane.".format(engine["unit"])]
    risks = [
        "systemd would restart {0} along with {1}.".format(other, name)
        for other in engine["dependants"]
        if other not in ("docker", "kubelet")
    ]
    if engine.get("running") and engine["kill_mode"] not in SPARING:
        risks.append("{0}.service has KillMode={1}, which ends its containers.".format(name, engine["kill_mode"]))
    if name == "docker":
        risks += _docker_risks(engine)
    elif "docker" in engine["dependants"] and "docker" in engines:
        risks += restart_risks("docker", engines)
    return risks


def consent_needed(name: str, risks: List[str]) -> Problem:
    message = "{0} must restart to take its new settings, and that would disturb running work.".format(name)
    return Problem("engine-restart-needed", message, risks)


def gpu_arguments(engine: str, devices: Sequence[str] = ()) -> List[str]:
    """What `docker run` or `podman run` needs for these GPUs (indexes or UUIDs), or for all."""
    if engine == "docker":
        # Docker reads the value as CSV, so the quotes are part of it.
        return ["--gpus", '"device={0}"'.format(",".join(devices)) if devices else "all"]
    return cdi_arguments(devices) + ["--security-opt=label=disable"]


def cdi_arguments(devices: Sequence[str] = ()) -> List[str]:
    return [word for device in devices or ["all"] for word in ("--device", "nvidia.com/gpu={0}".format(device))]


def version_of(host: Host, command: str) -> Optional[str]:
    found = re.search(r"(?<![\w.])v?(\d+\.\d+\.\d+)", host.run([command, "--version"]).stdout)
    return found.group(1) if found else None


def with_found(host: Host, view: View) -> View:
    """Note whether the nvidia runtime's binary exists."""
    entry = view["runtimes"].get("nvidia")
    if entry:
        binary = str(entry["binary"] or "")
        entry["found"] = host.exists(binary) if binary.startswith("/") else bool(binary and host.which(binary))
    return view


def _docker_risks(docker: Dict[str, Any]) -> List[str]:
    if docker["running"] is None:
        return ["Docker does not say which containers it runs."]
    risks = ["{0} reads from an attached terminal or pipe.".format(name) for name in docker["attached"]]
    # Nothing reads such a command's output afterwards, so it blocks once the pipe is full.
    risks += ["A command under docker exec in {0} would freeze.".format(name) for name in docker.get("entered", ())]
    if docker["running"] and not docker["live_restore"] and docker["live_restore_obstacle"]:
        risks.append("{0} container(s) would stop: {1}.".format(docker["running"], docker["live_restore_obstacle"]))
    return risks
