# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Draining a node through Slurm, from the node itself."""

import re
import socket
from typing import Any, Dict, List, Set, Tuple

from ..core.commands import require, run
from ..core.findings import Problem, finding
from . import state
from .waiting import until_none

REASON = "gpufleet upgrade"
# Slurm's own words for a node that we rebooted, or whose slurmd we stopped.
OUR_DOING = (REASON, "Node unexpectedly rebooted", "Not responding", "gres/gpu")
OUT = {"DRAIN", "DRAINED", "DRAINING", "DOWN", "FAIL", "FAILING"}
INVALID = "INVALID_REG"
REGISTER_SECONDS = 120


def drain(kill_jobs: bool) -> Dict[str, Any]:
    name = _node_name()
    flags, reason = _status(name)
    was_drained = state.remember("slurm_was_drained", bool(flags & OUT) and not reason.startswith(REASON))
    if not flags & OUT:
        _slurm("scontrol", "update", "NodeName=" + name, "State=DRAIN", "Reason=" + REASON)
    jobs = _jobs(name)
    if jobs and kill_jobs:
        _slurm("scancel", *(job.split()[0] for job in jobs))
    return {"changed": not was_drained, "jobs": jobs}


def look() -> Dict[str, Any]:
    name = _node_name()
    return {"changed": False, "jobs": _jobs(name), "in_service": not _status(name)[0] & OUT}


def require_drained() -> Dict[str, Any]:
    name = _node_name()
    if not _status(name)[0] & OUT:
        fix = "Run: scontrol update NodeName={0} State=DRAIN Reason=burn-in".format(name)
        raise Problem("node-not-drained", "Slurm may start a job on the node.", fix=fix)
    return {"changed": False}


def resume() -> Dict[str, Any]:
    """A node that someone else drained, before us or since, stays drained."""
    if state.read().get("slurm_was_drained", True):
        return {"changed": False}
    name = _node_name()
    flags, reason = _status(name)
    # Slurm writes its own reason over ours when slurmd has registered with too few GPUs.
    ours = INVALID in flags or reason.startswith(OUR_DOING)
    if INVALID in flags:
        require(run(["systemctl", "restart", "slurmd"], 120), "drain-failed")
        if until_none(lambda: list(_status(name)[0] & {INVALID}), REGISTER_SECONDS):
            raise Problem("drain-failed", "Slurm does not accept the node as slurmd describes it.", [_status(name)[1]])
    if not flags & OUT:
        return {"changed": False}
    if not ours:
        return {
            "changed": False,
            "findings": [
                finding("upgrade-left-drained", "Slurm has another reason to keep the node drained.", [reason])
            ],
        }
    _slurm("scontrol", "update", "NodeName=" + name, "State=RESUME")
    return {"changed": True}


def _node_name() -> str:
    """Given no name, scontrol also tries the host's other ones."""
    return (run(["scontrol", "show", "aliases"]).stdout.split() or [socket.gethostname().split(".")[0]])[0]


def _status(name: str) -> Tuple[Set[str], str]:
    """The node's state with its flags, and why."""
    text = _slurm("scontrol", "show", "node", name)
    flags, reason = re.search(r"\bState=(\S*)", text), re.search(r"^\s*Reason=(.*)", text, re.MULTILINE)
    return set(re.findall(r"[A-Z_]+", flags.group(1) if flags else "")), reason.group(1) if reason else ""


def _jobs(name: str) -> List[str]:
    return _slurm(
        "squeue", "--all", "--noheader", "--nodelist=" + name, "--format=%A %j of %u, %T, expected to end %e"
    ).splitlines()


def _slurm(*argv: str) -> str:
    return require(run(argv, 120), "drain-failed", "Slurm refused: {0}".format(" ".join(argv))).stdout
