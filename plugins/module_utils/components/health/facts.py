# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The node's watch: whether it is installed and runs, its last verdict, and its cards' records."""

import hashlib
from typing import Any, Dict, List, Optional, cast

from ...core.findings import Finding
from ...core.typed import TypedDict
from ...gpu.cards import CardRecord
from ...system.host import Host
from . import state, store
from .kubernetes import kubectl_of
from .settings import PROGRAM, SETTINGS, TIMER, Folders

# Where Debian's node_exporter, and the one that prometheus-community's role installs, look for text files.
METRICS_FOLDERS = (
    "/var/lib/prometheus/node-exporter",
    "/var/lib/node_exporter/textfile_collector",
    "/var/lib/node_exporter",
)
MAX_PROGRAM = 4 << 20


class LastCheck(TypedDict):
    status: str
    age: int
    faults: List[Finding]
    findings: List[Finding]
    unknown: List[str]
    schedulers: Dict[str, str]


class Watch(TypedDict):
    # The SHA-256 of the program without its first line, which names the node's Python.
    program: Optional[str]
    settings: Optional[str]
    running: bool
    last_check: Optional[LastCheck]
    # The lines of this boot's log that a proof has cleared.
    proved_events: List[str]
    cards: List[CardRecord]
    kubectl: Optional[str]
    metrics_folders: List[str]


def collect(host: Host) -> Dict[str, Watch]:
    program, verdict = host.read_bytes(PROGRAM, MAX_PROGRAM), state.last_verdict(host, Folders())
    return {
        "health": {
            "program": hashlib.sha256(program.partition(b"\n")[2]).hexdigest() if program else None,
            "settings": host.read(SETTINGS),
            "running": bool(program) and host.run(["systemctl", "is-active", "--quiet", TIMER]).ok,
            "last_check": _summary(verdict, state.now(host)) if verdict and program else None,
            "proved_events": verdict["proved_events"] if verdict else [],
            "cards": _cards(host),
            "kubectl": kubectl_of(host),
            "metrics_folders": list(filter(host.exists, METRICS_FOLDERS)),
        }
    }


def _summary(verdict: state.Verdict, moment: state.Moment) -> LastCheck:
    kept: Dict[str, Any] = {key: value for key, value in verdict.items() if key in LastCheck.__annotations__}
    return cast(LastCheck, dict(kept, age=int(moment.uptime - verdict["uptime"])))


def _cards(host: Host) -> List[CardRecord]:
    found = []
    for path in host.glob(Folders().state + "/cards/GPU-*.json")[: store.MAX_CARDS]:
        try:
            found.append(cast(CardRecord, store.read(host.path(path))))
        except store.Unusable as error:
            host.could_not_check("a card's record", str(error))
    return list(filter(None, found))
