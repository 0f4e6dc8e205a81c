# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's ranks in one all-reduce: starting them, and what they and NCCL's log say afterwards."""

import functools
import glob
import os
import re
import time
from typing import Any, Dict, List, Optional

from ...core import detached
from ...core.files import read_text, write_atomically
from ...core.findings import Problem
from ...core.typed import TypedDict
from ...gpu import probe
from ...gpu.survey import survey
from ...system.host import Host
from . import facts, nccl_rank

NAME = "nccl"
# For each rank to be ended and its log read.
CLEAN_UP_SECONDS = 60


class Job(TypedDict):
    library: str
    # This node's GPUs, which take the ranks from `first_rank` on.
    gpus: List[str]
    first_rank: int
    ranks: int
    # From the node with rank 0, which has none yet.
    unique_id: Optional[str]
    bytes: int
    timeout: int
    environment: Dict[str, str]


class Outcome(TypedDict):
    passed: bool
    detail: str
    # As nccl-tests defines it, by the slowest of this node's ranks.
    bus_gb_s: Optional[float]
    bytes: Optional[int]
    transports: List[str]
    version: Optional[str]
    warnings: List[str]
    # By port, the error counters that rose meanwhile.
    port_errors: Dict[str, List[str]]


def start(job: Job, name: str = NAME) -> Dict[str, Any]:
    """Returns once rank 0, if it is here, has an id for the others."""
    busy = [reason for gpu, reason in survey(Host()).busy.items() if gpu in job["gpus"]]
    if busy:
        raise Problem("gpu-in-use", "A job has started on the GPUs.", busy)
    folder = detached.start(name, functools.partial(_ranks, job), job["timeout"] + CLEAN_UP_SECONDS)
    deadline = time.monotonic() + job["timeout"]
    while not job["first_rank"] and time.monotonic() < deadline:
        if os.path.exists(folder + "/id") or os.path.exists(folder + "/result"):
            break
        time.sleep(0.05)
    return {"unique_id": read_text(folder + "/id")}


def bus_bandwidth(size: int, seconds: float, ranks: int) -> float:
    return round(size / seconds / 1e9 * 2 * (ranks - 1) / ranks, 3)


def transports(log: str) -> List[str]:
    """Such as P2P, SHM, NVLS, NET/Socket, NET/IB and NET/IB/GDRDMA."""
    found = set(re.findall(r" via (P2P|SHM)/", log))
    found |= {
        f"NET/{name}{'/GDRDMA' * ('/GDRDMA' in rest)}" for name, rest in re.findall(r" via NET/([^/\n]+)(.*)", log)
    }
    return sorted(found | ({"NVLS"} if "NVLS comm 0x" in log else set()))


def _ranks(job: Job, folder: str) -> Dict[str, Any]:
    os.environ.update(job["environment"], NCCL_DEBUG="INFO", NCCL_DEBUG_FILE=folder + "/log.%p")
    if job["unique_id"]:
        write_atomically(folder + "/id", job["unique_id"].encode(), 0o600)
    before = facts.ports(Host())
    ranks: List[probe.Job] = [
        functools.partial(
            nccl_rank.run,
            job["library"],
            job["gpus"],
            ordinal,
            job["first_rank"] + ordinal,
            job["ranks"],
            job["bytes"],
            folder + "/id",
        )
        for ordinal in range(len(job["gpus"]))
    ]
    records = probe.isolated(ranks, job["timeout"])
    log = "\n".join(read_text(path) or "" for path in sorted(glob.glob(folder + "/log.*")))
    # A rank that hangs is usually waiting for the one that failed.
    failed = sorted(
        (record["cause"] == "hang", f"rank {job['first_rank'] + ordinal}: {record['detail']}")
        for ordinal, record in enumerate(records)
        if record["status"] != "passed"
    )
    size, version = None if failed else records[0]["bytes"], re.search(r"NCCL version (\S+)", log)
    outcome = Outcome(
        passed=not failed,
        detail=failed[0][1] if failed else "",
        bus_gb_s=size and bus_bandwidth(size, max(record["seconds"] for record in records), job["ranks"]),
        bytes=size,
        transports=transports(log),
        version=version.group(1) if version else None,
        warnings=list(dict.fromkeys(line[:300] for line in re.findall(r"NCCL WARN (.*)", log)))[:5],
        port_errors=facts.risen(before, facts.ports(Host())),
    )
    return {"outcome": outcome}
