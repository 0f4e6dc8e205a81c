# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the watch carries from one check to the next, and what it tells others."""

import json
import time
from typing import Any, Dict, List, NamedTuple, Optional, cast

from ...core.findings import Finding
from ...core.typed import TypedDict
from ...system.host import Host
from .settings import STALE_SECONDS, Folders
from .store import FORMAT

FIT, UNFIT, UNKNOWN = "fit", "unfit", "unknown"
CLOCK_BOOTTIME = 7


class Moment(NamedTuple):
    """Durations go by the uptime, which nobody can set."""

    time: float
    uptime: float
    boot: Optional[str]


class Slot(TypedDict):
    index: Optional[int]
    uuid: str
    serial: Optional[str]


class Fault(TypedDict):
    finding: Finding
    since: int
    # How many Xids stand behind it, and the uptime at which the last came.
    xids: int
    last_xid: float
    # Whether the driver itself has shown it, so that its silence means a reset.
    shown: bool
    released: bool
    # The uptime before which a failed proof is not tried again.
    next_proof: float
    waits_for: str


class State(TypedDict):
    format: int
    # These describe one boot.
    boot: Optional[str]
    clock_offset: Optional[float]
    log: Optional[Dict[str, Any]]
    events: List[Dict[str, Any]]
    samples: Dict[str, Dict[str, Any]]
    inforom_checked: Optional[float]
    pending: Dict[str, int]
    # These last.
    time: float
    noted: List[str]
    slots: Dict[str, Slot]
    faults: Dict[str, Fault]
    good_driver: Optional[str]
    # The schedulers in which we may hold the node out. None until they have been asked.
    drained: Optional[List[str]]


class Verdict(TypedDict):
    format: int
    status: str
    time: float
    uptime: float
    paused: bool
    faults: List[Finding]
    # What does not make the node unfit.
    findings: List[Finding]
    unknown: List[str]
    # By scheduler: drained, theirs, limit or unchecked.
    schedulers: Dict[str, str]
    gpus: List[Dict[str, Any]]
    too_old_for: List[str]
    proved_events: List[str]


def now(host: Host) -> Moment:
    return Moment(time.time(), time.clock_gettime(CLOCK_BOOTTIME), host.value("/proc/sys/kernel/random/boot_id"))


def for_this_boot(stored: Optional[Dict[str, Any]], moment: Moment) -> State:
    lasting = {"time": 0, "noted": [], "slots": {}, "faults": {}, "good_driver": None, "drained": None}
    state = cast(State, {"format": FORMAT, **lasting, **(stored or {})})
    if not stored or state["boot"] != moment.boot:
        state["boot"], state["clock_offset"], state["log"], state["inforom_checked"] = moment.boot, None, None, None
        state["events"], state["samples"], state["pending"] = [], {}, {}
        for fault in state["faults"].values():
            fault["xids"] = 0
            fault["next_proof"] = 0
    return state


def nothing_known(moment: Moment, reason: str) -> Verdict:
    return Verdict(
        format=FORMAT,
        status=UNKNOWN,
        time=moment.time,
        uptime=moment.uptime,
        paused=False,
        faults=[],
        findings=[],
        unknown=[reason] if reason else [],
        schedulers={},
        gpus=[],
        too_old_for=[],
        proved_events=[],
    )


def last_verdict(host: Host, folders: Folders) -> Optional[Verdict]:
    """Of this boot, however old."""
    try:
        verdict = json.loads(host.read(folders.verdict) or "")
        return cast(Verdict, verdict) if set(verdict) >= set(Verdict.__annotations__) else None
    except (ValueError, TypeError):
        return None


def current_verdict(host: Host, folders: Folders, moment: Moment) -> Verdict:
    verdict = last_verdict(host, folders)
    if not verdict:
        return nothing_known(moment, "No check has ended since the boot.")
    age = moment.uptime - verdict["uptime"]
    return verdict if age <= STALE_SECONDS else nothing_known(moment, f"The last check was {age / 60:.0f} minutes ago.")
