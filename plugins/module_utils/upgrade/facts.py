# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether an upgrade is under way on the node, or was cut short."""

import time
from typing import Any, Dict

from ..core.typed import TypedDict
from ..system.host import Host
from . import state


class Unfinished(TypedDict):
    phase: str
    work: state.Work


class Lease(TypedDict):
    id: str
    controller: str


def collect(host: Host) -> Dict[str, Any]:
    stored = state.read(host.path(state.PATH))
    owner = stored["owner"] if stored["owner"] and stored["owner"]["expires"] > time.time() else None
    return {
        "upgrade": {"phase": stored["phase"], "work": stored["work"]} if stored["phase"] else None,
        "lease": owner and {"id": owner["id"], "controller": owner["controller"]},
    }
