# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells the report how far the rollout has got. Nothing here may fail a node's turn, or make it wait."""

import contextlib
import time
from collections.abc import Mapping
from typing import Any

from ...core import run_identity
from ...core.barrier import Barrier
from ...report import folder, node_files
from .board import Board
from .order import DONE, Rollout
from .turn import Outcome

# An update rewrites the page, so a larger page gets fewer.
BYTES_PER_SECOND = 2_000_000
# Nodes that wait make up for an update that was left out. At the end none is waiting.
LAST_NODES = 3
# For the first and the last update, which are in no node's turn.
LOCK_SECONDS = 30


def begin(report_dir: str | None, drivers: Mapping[str, str | None]) -> None:
    with contextlib.suppress(Exception):
        about = {"folder": str(folder.resolve(report_dir)), "started": node_files.now(), "drivers": drivers}
        _notes().sign("about", about)
        _post(Board(), "running", LOCK_SECONDS)


def update(rollout: Rollout) -> None:
    with contextlib.suppress(Exception):
        board, last = Board(), _notes().entry("posted") or {"revision": None, "next": 0}
        ending = sum(place.status != DONE for place in rollout.places.values()) <= LAST_NODES
        if last["revision"] != board.revision() and (ending or time.monotonic() >= last["next"]):
            _post(board, "running", 0)


def end() -> None:
    """Does nothing in a run that began no rollout."""
    with contextlib.suppress(Exception):
        _post(Board(), "ended", LOCK_SECONDS)


def _notes() -> Barrier:
    return Barrier("rollout", "bulletin")


def _post(board: Board, state: str, wait: float) -> None:
    if not (about := _notes().entry("about")):
        return
    path = folder.resolve(about["folder"])
    with folder.held(path, wait):
        # Read under the lock, so that an older state cannot be written over a newer one.
        revision, rollout = board.revision(), board.read()
        pause = folder.page_size(path) / BYTES_PER_SECOND
        _notes().sign("posted", {"revision": revision, "next": time.monotonic() + pause})
        folder.show_rollout(path, _progress(rollout, state, about))


def _progress(rollout: Rollout, state: str, about: Mapping[str, Any]) -> dict[str, Any]:
    if state == "ended":
        rollout.lose(list(rollout.places))
    return {
        "run": run_identity.this_run(),
        "state": state,
        "started": about["started"],
        "time": node_files.now(),
        "halted": rollout.halted,
        "batch": rollout.batch,
        "nodes": [
            {
                "name": name,
                # A node that an earlier run left out of service is done, and has no outcome in this one.
                "step": (place.outcome or Outcome.NOT_BEGUN.value) if place.status == DONE else place.status,
                "driver": about["drivers"].get(name),
                "done": place.status == DONE,
                "canary": place.canary,
                "out_of_service": place.out_of_service,
            }
            for name, place in rollout.places.items()
        ],
    }
