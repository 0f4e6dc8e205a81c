# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The files that hold the inventory's settings, as they were before a rollout changed them."""

from typing import List

from ..components.driver import parameters
from ..core.changes import Changes
from ..core.files import read_text
from ..gpu.settings import declared
from . import state

OWNERS = {declared.FILE: "gpu_settings", parameters.FILE: "driver"}


def remember() -> None:
    state.remember("files", {path: read_text(path) for path in OWNERS})


def put_back() -> List[str]:
    changed = []
    for path, text in state.read().get("files", {}).items():
        changes = Changes(OWNERS[path], False)
        if changes.remove(path) if text is None else changes.edit(path, text):
            changed.append(path)
    return changed
