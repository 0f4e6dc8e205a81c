# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Draining a node through Slurm, from the node itself."""

from typing import Any, Dict, List

from ..core.commands import require, run
from ..core.findings import Problem, finding
from ..system.slurm import INVALID, OUT, call, node_name, status
from . import state
from .waiting import until_none

REASON = "gpufleet upgrade"
# Slurm's own words for a node that we rebooted, or whose slurmd we stopped.
OUR_DOING = (REASON, "Node unexpectedly rebooted", "Not responding", "gres/gpu")
REGISTER_SECONDS = 120


def drain(kill_jobs: bool) -> Dict[str, Any]:
    name = node_name()
    flags, reason = status(name)
    was_drained = state.remember("slurm_was_drained", bool(flags & OUT) and not reason.startswith(REASON))
    if not flags & OUT:
        call("scontrol", "update", "NodeName=" + name, "State=DRAIN", "Reason=" + REASON)
    jobs = _jobs(name)
    if jobs and kill_jobs:
        call("scancel", *(job.split()[0] for job in jobs))
    return {"changed": not was_drained, "jobs": jobs}


def look() -> Dict[str, Any]:
    name = node_name()
    return {"changed": False, "jobs": _jobs(name), "in_service": not status(name)[0] & OUT}


def require_drained() -> Dict[str, Any]:
    name = node_name()
    if not status(name)[0] & OUT:
        fix = "Run: scontrol update NodeName={0} State=DRAIN Reason=burn-in".format(name)
        raise Problem("node-not-drained", "Slurm may start a job on the node.", fix=fix)
    return {"changed": False}


def resume() -> Dict[str, Any]:
    """A node that someone else drained, before us or since, stays drained."""
    if state.read().get("slurm_was_drained", True):
        return {"changed": False}
    name = node_name()
    flags, reason = status(name)
    # Slurm writes its own reason over ours when slurmd has registered with too few GPUs.
    ours = INVALID in flags or reason.startswith(OUR_DOING)
    if INVALID in flags:
        require(run(["systemctl", "restart", "slurmd"], 120), "drain-failed")
        if until_none(lambda: list(status(name)[0] & {INVALID}), REGISTER_SECONDS):
            raise Problem("drain-failed", "Slurm does not accept the node as slurmd describes it.", [status(name)[1]])
    if not flags & OUT:
        return {"changed": False}
    if not ours:
        return {
            "changed": False,
            "findings": [
                finding("upgrade-left-drained", "Slurm has another reason to keep the node drained.", [reason])
            ],
        }
    call("scontrol", "update", "NodeName=" + name, "State=RESUME")
    return {"changed": True}


def _jobs(name: str) -> List[str]:
    return call(
        "squeue", "--all", "--noheader", "--nodelist=" + name, "--format=%A %j of %u, %T, expected to end %e"
    ).splitlines()
