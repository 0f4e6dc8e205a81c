# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Freeing the GPUs: jobs are waited for, and the services that only watch the GPUs are stopped and later restarted."""

import contextlib
import os
import re
import signal
from typing import Any, Dict, List, Optional, Sequence

from ..components.driver import gpu_settings, loading
from ..core.commands import require, run
from ..core.files import read_text
from ..core.services import dependants, is_active
from ..system import processes
from ..system.host import Host
from . import reverting, state
from .waiting import until_none


class Holder(processes.Holder):
    unit: Optional[str]
    # Whether it belongs to a pod that a drain leaves alone.
    is_agent: bool
    in_pod: bool


# Such pods, also where no drain has named them. The kubelet would restart them at once. Names are cut to 15 letters.
CLUSTER_AGENTS = ("nvidia-device-p", "gpu-feature-dis", "dcgm-exporter", "nv-hostengine", "mps-control-dae")
KUBELETS = ("kubelet", "k3s", "k3s-agent", "rke2-server", "rke2-agent")
ENGINES = ("containerd", "docker", "docker.socket", "crio")
# Each depmod fires it, and its service would load a driver that is half replaced.
CDI_WATCH = "nvidia-cdi-refresh.path"
GRACE_SECONDS = 30


def unit_of(cgroups: str) -> Optional[str]:
    """The system service that a process belongs to, from /proc/PID/cgroup."""
    found = re.search(r"^\d+:(?:name=systemd)?:.*?/system\.slice/([^/\n]+)\.service$", cgroups, re.MULTILINE)
    return found.group(1) if found else None


def look(services: List[str]) -> Dict[str, Any]:
    """Pods are the cluster's to judge."""
    jobs = [holder for holder in _jobs(_holders(), services) if not holder["in_pod"]]
    return {"changed": False, "jobs": processes.other_holders(jobs)}


def release(services: List[str], kill_jobs: bool, agent_pods: Sequence[str] = ()) -> Dict[str, Any]:
    """Until every job has ended nothing is stopped, so running out of time leaves the node as it was."""
    loading.refuse_unloadable_guests()
    holders = _holders(agent_pods)
    jobs = _jobs(holders, services)
    if jobs and not kill_jobs:
        return {"changed": False, "jobs": processes.other_holders(jobs)}
    agents = [holder for holder in holders if holder["is_agent"]]
    units = {holder["unit"] for holder in holders if holder["unit"] in services}
    if any(map(_watches_from_a_container, holders)):
        units.update(_container_units(services))
    units |= {unit for unit in list(processes.DAEMONS) + list(KUBELETS if agents else ()) if is_active(unit)}
    units |= set(dependants(sorted(units))) | set(filter(is_active, [CDI_WATCH]))
    if "gpus" not in state.read():
        state.remember("gpus", gpu_settings.read())
    reverting.remember()
    state.remember("modules", loading.stacked_modules())
    with state.editing() as stored:
        stored["services"] = sorted(units | set(stored.get("services", ())))
    # The driver's own daemons go when it is unloaded.
    for unit in sorted(units - set(processes.DAEMONS)):
        require(run(["systemctl", "stop", unit], loading.LOAD_TIMEOUT))
    if CDI_WATCH in units:
        for command in ("stop", "reset-failed"):
            run(["systemctl", command, "nvidia-cdi-refresh.service"], loading.LOAD_TIMEOUT)
    _end(agents + jobs)
    return {"changed": bool(units or jobs), "stopped": sorted(units), "killed": processes.other_holders(jobs)}


def give_back(only_for_proofs: bool) -> Dict[str, Any]:
    """A service that took a GPU before the proofs would keep them from running, so most wait until afterwards."""
    stored = state.read()
    units = [unit for unit in stored.get("services", ()) if not only_for_proofs or unit in ENGINES + KUBELETS]
    return loading.bring_back(stored, units)


def _holders(agent_pods: Sequence[str] = ()) -> List[Holder]:
    found = []
    for holder in processes.all_holders(Host()):
        cgroups = read_text("/proc/{0}/cgroup".format(holder["pid"])) or ""
        named = holder["name"] in CLUSTER_AGENTS or any(uid in cgroups.replace("_", "-") for uid in agent_pods)
        in_pod = "kubepods" in cgroups
        found.append(
            Holder(
                pid=holder["pid"], name=holder["name"], unit=unit_of(cgroups), is_agent=in_pod and named, in_pod=in_pod
            )
        )
    return found


def _jobs(holders: List[Holder], services: List[str]) -> List[Holder]:
    jobs = [holder for holder in holders if _is_job(holder, services)]
    if any(map(_watches_from_a_container, jobs)) and _container_units(services):
        return [holder for holder in jobs if not _watches_from_a_container(holder)]
    return jobs


def _watches_from_a_container(holder: Holder) -> bool:
    """A container's process is not in the cgroup of the unit that started it."""
    return holder["name"] in ("dcgm-exporter", "nv-hostengine") and not holder["in_pod"] and not holder["unit"]


def _container_units(services: List[str]) -> List[str]:
    return [unit for unit in services if unit != "slurmd" and is_active(unit)]


def _is_job(holder: Holder, services: List[str]) -> bool:
    # Without a cgroup plugin Slurm's jobs share slurmd's unit.
    if holder["unit"] in services and (holder["unit"] != "slurmd" or holder["name"] == "slurmd"):
        return False
    return bool(processes.other_holders([holder])) and not holder["is_agent"]


def _end(holders: List[Holder]) -> None:
    pids = {holder["pid"] for holder in holders}

    def remaining() -> List[Holder]:
        return [holder for holder in _holders() if holder["pid"] in pids] if pids else []

    for number in (signal.SIGTERM, signal.SIGKILL):
        for holder in remaining():
            with contextlib.suppress(ProcessLookupError):
                os.kill(holder["pid"], number)
        until_none(remaining, GRACE_SECONDS)
