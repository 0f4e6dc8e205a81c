# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Draining a node through Slurm, from the node itself."""

import re
import socket
from typing import Any, Dict, List, Tuple

from ..core.commands import require, run
from ..core.findings import Problem
from . import state
from .waiting import until_none

REASON = "gpufleet upgrade"
# Slurm's own words for a node that we rebooted, or whose slurmd we stopped.
OUR_DOING = (REASON, "Node unexpectedly rebooted", "Not responding")


def drain(timeout: int, kill_jobs: bool) -> Dict[str, Any]:
    name = _node_name()
    out, reason = _status(name)
    was_drained = state.remember("slurm_was_drained", out and not reason.startswith(REASON))
    if not out:
        _slurm("scontrol", "update", "NodeName=" + name, "State=DRAIN", "Reason=" + REASON)
    jobs = until_none(lambda: _jobs(name), timeout)
    if jobs and kill_jobs:
        _slurm("scancel", *(job.split()[0] for job in jobs))
        jobs = until_none(lambda: _jobs(name), 300)
    if jobs:
        raise Problem("drain-timeout", "Slurm jobs were still running after {0} s.".format(timeout), jobs)
    return {"changed": not was_drained}


def require_drained() -> Dict[str, Any]:
    name = _node_name()
    if not _status(name)[0]:
        fix = "Run: scontrol update NodeName={0} State=DRAIN Reason=burn-in".format(name)
        raise Problem("node-not-drained", "Slurm may start a job on the node.", fix=fix)
    return {"changed": False}


def resume() -> Dict[str, Any]:
    """A node that someone else drained, before us or since, stays drained."""
    if state.read().get("slurm_was_drained", True):
        return {"changed": False}
    name = _node_name()
    out, reason = _status(name)
    ours = out and reason.startswith(OUR_DOING)
    if ours:
        _slurm("scontrol", "update", "NodeName=" + name, "State=RESUME")
    return {"changed": ours}


def _node_name() -> str:
    host = socket.gethostname().split(".")[0]
    return (run(["scontrol", "show", "aliases", host]).stdout.split() or [host])[0]


def _status(name: str) -> Tuple[bool, str]:
    """Whether the node is out of service, and why."""
    text = _slurm("scontrol", "show", "node", name)
    reason = re.search(r"^\s*Reason=(.*)", text, re.MULTILINE)
    return bool(re.search(r"\bState=\S*(DRAIN|DOWN|FAIL)", text)), reason.group(1) if reason else ""


def _jobs(name: str) -> List[str]:
    return _slurm("squeue", "--all", "--noheader", "--nodelist=" + name, "--format=%A %j of %u, %T").splitlines()


def _slurm(*argv: str) -> str:
    return require(run(argv, 120), "drain-failed", "Slurm refused: {0}".format(" ".join(argv))).stdout
