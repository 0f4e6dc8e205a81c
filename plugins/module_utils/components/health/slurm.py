# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The watch's drain in Slurm. It needs no credential beyond the root's own that slurmd has."""

import os
import time
from typing import Optional

from ...core.commands import run
from ...core.findings import Problem
from ...system import slurm
from ...system.host import Host

PREFIX = "gpufleet-health: "
# Slurm can compare and set nothing, but it refuses a second reservation of one name. So a node holds one, on itself
# alone, while it counts and drains. It ends by itself should the node die.
TURN = "gpufleet-health"
TURN_SECONDS = 10
TIMEOUT = 10
# Slurm or an admin is at work on such a node.
IN_TRANSIT = {slurm.INVALID, "REBOOT_REQUESTED", "REBOOT_ISSUED", "POWERING_DOWN", "POWERED_DOWN", "NOT_RESPONDING"}


class Slurm:
    def __init__(self, host: Host) -> None:
        self.name = host.environment.get("SLURMD_NODENAME") or slurm.node_name(TIMEOUT)

    def our_reason(self) -> Optional[str]:
        flags, reason = slurm.status(self.name, TIMEOUT)
        return reason if flags & slurm.OUT and reason.startswith(PREFIX) else None

    def take_out(self, reason: str, limit: int) -> str:
        outcome = self._without_a_drain(limit)
        if outcome:
            return outcome
        self._wait_for_turn()
        try:
            outcome = self._without_a_drain(limit)
            if not outcome:
                self._update("State=DRAIN", "Reason=" + PREFIX + reason)
        finally:
            run(["scontrol", "delete", "ReservationName=" + TURN], TIMEOUT)
        return outcome or "drained"

    def put_back(self) -> None:
        flags, reason = slurm.status(self.name, TIMEOUT)
        if not flags & slurm.OUT or not reason.startswith(PREFIX):
            return
        if flags & IN_TRANSIT:
            raise Problem("drain-failed", "Slurm is not ready for the node yet.", ["+".join(sorted(flags))])
        # An admin who sets a node down has to give a reason. Under ours, Slurm did it, for the reboot that mended it.
        self._update("State=RESUME" if "DOWN" in flags else "State=UNDRAIN")

    def rehearse(self) -> None:
        slurm.status(self.name, TIMEOUT)
        self._count()

    def _without_a_drain(self, limit: int) -> Optional[str]:
        flags, reason = slurm.status(self.name, TIMEOUT)
        if flags & slurm.OUT:
            return "drained" if reason.startswith(PREFIX) else "theirs"
        return "limit" if self._count() >= limit else None

    def _count(self) -> int:
        listing = slurm.call("sinfo", "--all", "--noheader", "--Node", "--format=%N %E", timeout=TIMEOUT)
        nodes = [line.partition(" ") for line in listing.splitlines()]
        if self.name not in (name for name, _space, _reason in nodes):
            raise Problem(
                "drain-failed", f"sinfo does not list {self.name}, so its count of drained nodes is in doubt."
            )
        return len({name for name, _space, reason in nodes if reason.startswith(PREFIX)})

    def _wait_for_turn(self) -> None:
        argv = ["scontrol", "create", "reservation", "ReservationName=" + TURN, "Nodes=" + self.name, "Users=root"]
        argv += ["StartTime=now", "Duration=2", "Flags=IGNORE_JOBS,OVERLAP"]
        deadline = time.monotonic() + TURN_SECONDS
        while True:
            result = run(argv, TIMEOUT)
            if result.ok:
                return
            if "uplicate" not in result.output or time.monotonic() > deadline:
                raise Problem("drain-failed", f"Slurm did not grant the reservation {TURN}.", result.tail(3))
            time.sleep(0.2 + os.urandom(1)[0] / 500)

    def _update(self, *changes: str) -> None:
        slurm.call("scontrol", "update", "NodeName=" + self.name, *changes, timeout=TIMEOUT)
