# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Containers that had no GPU open during a swap, and still have the former driver's libraries mounted."""

import re
from typing import Any, Dict, List, NamedTuple

from ..components.containers import facts
from ..components.jupyter.service import NAME as JUPYTER
from ..core.commands import run
from ..core.findings import finding
from ..system.host import Host

RESTART_SECONDS = 300


class Container(NamedTuple):
    client: List[str]
    name: str


def renew(restart: bool, restart_jupyter: bool) -> Dict[str, Any]:
    """Our Jupyter needs no consent while it has no kernel to lose."""
    restarted: List[str] = []
    left: List[str] = []
    for container in stale(Host()):
        if container.name == JUPYTER:
            allowed, argv = restart_jupyter or not _has_kernels(container), ["systemctl", "restart", JUPYTER]
        else:
            allowed, argv = restart, container.client + ["restart", container.name]
        (restarted if allowed and run(argv, RESTART_SECONDS).ok else left).append(container.name)
    message = "{0} running container(s) cannot use the GPUs until they are restarted.".format(len(left))
    findings = [finding("container-stale-driver", message, left)] if left else []
    return {"changed": bool(restarted), "restarted": restarted, "findings": findings}


def stale(host: Host) -> List[Container]:
    loaded, engines = host.value("/sys/module/nvidia/version"), facts.collect(host)["containers"]["engines"]
    clients = [
        engines[name].get("client", [name]) for name in ("docker", "podman") if engines.get(name, {}).get("active")
    ]
    found = []
    for client in clients:
        ids = host.run(client + ["ps", "--quiet"]).stdout.split()
        said = host.run(client + ["inspect", "--format", "{{.State.Pid}} {{.Name}}"] + ids).stdout if ids else ""
        for pid, name in re.findall(r"(?m)^(\d+) /?(\S+)$", said):
            mounted = re.findall(
                r"/lib(?:cuda|nvidia-ml)\.so\.(\d+\.[\d.]*\d)", host.read("/proc/{0}/mountinfo".format(pid)) or ""
            )
            if mounted and loaded not in mounted:
                found.append(Container(client, name))
    return found


def _has_kernels(container: Container) -> bool:
    """If in doubt, it has."""
    search = ["exec", container.name, "sh", "-c", "cat /proc/[0-9]*/cmdline | grep -ac '[i]pykernel'"]
    return run(container.client + search, 60).stdout.strip() != "0"
