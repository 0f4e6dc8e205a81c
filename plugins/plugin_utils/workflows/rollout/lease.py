# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A run's hold on a node. It is short, and every step and wait renews it."""

import socket
from collections.abc import Mapping
from typing import Any

from ....module_utils.core.findings import Problem
from ...core import run_identity
from ...core.action import Action, Result

SECONDS = 600
# A swap is a row of long tasks, between which nothing renews the lease.
SWAP_SECONDS = 1800


def note(action: Action, step: str, seconds: int = SECONDS, **more: Any) -> Result:
    """Write a step into the node's record, or fail because this run is not the one to."""
    require_controller()
    owner = {"id": run_identity.this_run(), "controller": socket.gethostname(), "lease": seconds}
    result = action.module("gpufleet.stack.upgrade_state", step=step, owner=owner, **more)
    holder = result.get("holder")
    if holder and step == "claimed" and not blocks(holder, action.settings()["gpufleet_upgrade_take_over"]):
        result = action.module("gpufleet.stack.upgrade_state", step=step, owner=owner, take_from=holder["id"])
    if result.get("holder"):
        raise locked_by(result["holder"])
    if result.get("lost"):
        raise Problem("node-locked", "Another run has worked on the node since this one planned.", fix="Run again.")
    if result.get("failed"):
        first = (result.get("findings") or [{"id": "task-failed", "message": result.get("msg"), "evidence": []}])[0]
        raise Problem(first["id"], first["message"], first["evidence"])
    return result


def blocks(holder: Mapping[str, Any], take_over: bool = False) -> bool:
    return not (take_over or holder["id"] == run_identity.this_run() or run_identity.has_ended(holder["id"]))


def locked_by(holder: Mapping[str, Any]) -> Problem:
    return Problem(
        "node-locked",
        f"An upgrade, started on {holder['controller']}, is working on the node.",
        fix="Wait for it. If that run is dead, run upgrade with gpufleet_upgrade_take_over.",
    )


def require_controller() -> None:
    """A worker outlives a controller that was killed."""
    if run_identity.has_ended(run_identity.this_run()):
        raise Problem("drain-interrupted", "The run has ended.")
