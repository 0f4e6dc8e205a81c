# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's share of a trial, as the node's module takes it."""

from collections.abc import Mapping

from ....module_utils.components.rdma.nccl import Job, Outcome
from .entry import Entry
from .rounds import ALONE, Trial, rails_of

# Large enough for NVSwitches to reach their rate.
BYTES = 1 << 30


def job_of(trial: Trial, name: str, entry: Entry, unique_id: str | None, timeout: int, more: Mapping[str, str]) -> Job:
    gpus = [gpu["uuid"] or "" for gpu in entry["gpus"]]
    # Between two nodes NCCL would pick a tree, and report more than the ports carry.
    environment = {} if trial["stage"] == ALONE else {"NCCL_ALGO": "Ring"}
    environment |= {str(key): str(value) for key, value in more.items()}
    if trial["rail"] is not None:
        port = rails_of(entry)[trial["rail"] % len(rails_of(entry))]
        near = next(other["near_gpus"] for other in entry["ports"] if other["name"] == port)
        gpus = [next((gpu["uuid"] or "" for gpu in entry["gpus"] if gpu["pci_address"] in near), gpus[0])]
        environment["NCCL_IB_HCA"] = "=" + port
    return Job(
        library=entry["library"] or "",
        gpus=gpus,
        first_rank=trial["members"].index(name) * len(gpus),
        ranks=len(trial["members"]) * len(gpus),
        unique_id=unique_id,
        bytes=BYTES,
        timeout=timeout,
        environment=environment,
    )


def failure(detail: str) -> Outcome:
    return Outcome(
        passed=False, detail=detail, bus_gb_s=None, bytes=None, transports=[], version=None, warnings=[], port_errors={}
    )
