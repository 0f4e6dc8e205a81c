# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A place where the nodes of one run meet.

Ansible runs each node's task in a process of its own. A node signs in one task, and since the linear strategy
finishes a task on all nodes before the next, any later task sees exactly the nodes that have come this far.
"""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible import constants

from ...module_utils.core.files import locked, write_atomically


class Barrier:
    def __init__(self, *topic: Any, folder: str | None = None) -> None:
        # Ansible makes this folder for each run and deletes it at the end.
        self.folder = Path(folder or constants.DEFAULT_LOCAL_TMP) / "gpufleet" / _file_name(json.dumps(topic))

    def sign(self, node: str, entry: dict[str, Any]) -> None:
        write_atomically(str(self.folder / f"{_file_name(node)}.json"), json.dumps([node, entry]).encode(), 0o600)

    def entry(self, node: str) -> dict[str, Any] | None:
        path = self.folder / f"{_file_name(node)}.json"
        return dict(json.loads(path.read_bytes())[1]) if path.exists() else None

    def entries(self) -> dict[str, dict[str, Any]]:
        return dict(sorted(json.loads(path.read_bytes()) for path in self.folder.glob("*.json")))

    @contextlib.contextmanager
    def alone(self, wait: float) -> Iterator[None]:
        with locked(str(self.folder / "lock"), wait):
            yield


def _file_name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
