# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one rollout that all of a run's workers share, as a file in Ansible's folder for that run."""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ....module_utils.core.files import write_atomically
from ...core.barrier import Barrier
from .order import DONE, Place, Rollout

LOCK_SECONDS = 600
SIGN_SECONDS, FIRST_SILENCE_SECONDS = 5, 20


class Board:
    def __init__(self) -> None:
        self._room, self._signs = Barrier("rollout"), Barrier("rollout", "signs")
        self._path = self._room.folder / "rollout"

    def exists(self) -> bool:
        """Not so when `site` replaces a driver."""
        return self._path.exists()

    def put_up(self, rollout: Rollout) -> None:
        write_atomically(str(self._path), json.dumps(asdict(rollout)).encode(), 0o600)

    def read(self) -> Rollout:
        """The file is replaced whole, so this needs no lock."""
        return _rollout(json.loads(self._path.read_bytes()))

    def revision(self) -> str:
        status = self._path.stat()
        return f"{status.st_ino} {status.st_mtime_ns}"

    @contextlib.contextmanager
    def editing(self) -> Iterator[Rollout]:
        with self._room.alone(LOCK_SECONDS):
            stored = json.loads(self._path.read_bytes())
            rollout = _rollout(stored)
            yield rollout
            if any(vars(place) != stored["places"][name] for name, place in rollout.places.items()):
                self.put_up(rollout)

    def await_change(self) -> None:
        seen, deadline = self._path.stat().st_mtime_ns, time.monotonic() + SIGN_SECONDS
        while self._path.stat().st_mtime_ns == seen and time.monotonic() < deadline:
            time.sleep(0.1)

    def sign(self, name: str) -> None:
        self._signs.sign(name, {"time": time.time(), "silence": FIRST_SILENCE_SECONDS})

    def suspects_a_loss(self, rollout: Rollout, asker: str) -> bool:
        """Only a new task learns which hosts Ansible has dropped. While one is silent, a waiter checks."""
        names, now = list(rollout.places), time.time()
        earlier = set(names[: names.index(asker)])
        for name, place in rollout.places.items():
            if place.status != DONE and (place.present or name in earlier):
                sign = self._signs.entry(name) or {"time": now, "silence": 0}
                if now - sign["time"] >= sign["silence"]:
                    longer = min(max(sign["silence"] * 2, FIRST_SILENCE_SECONDS), 900)
                    self._signs.sign(name, {"time": now, "silence": longer})
                    if sign["silence"]:
                        return True
        return False


def _rollout(stored: dict[str, Any]) -> Rollout:
    places = {name: Place(**own) for name, own in stored["places"].items()}
    return Rollout(places, stored["batch"], stored["max_failures"])
