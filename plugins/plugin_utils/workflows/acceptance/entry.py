# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a node brings to the fleet's judgement."""

from typing import Any, TypedDict

from ....module_utils.components.rdma.facts import Port
from ....module_utils.gpu.signals import Gpu


class Entry(TypedDict):
    gpus: list[Gpu]
    # Those that work.
    ports: list[Port]
    driver: str | None
    cpus: int | None
    expected: dict[str, Any]
    # By PCI id, from the catalog.
    peaks: dict[str, dict[str, float]]
    # Each run's result: proofs, findings and unchecked.
    burn_ins: list[dict[str, Any]]
    wants_nccl: bool
    library: str | None


def kind_of(entry: Entry) -> str:
    """Nodes of one kind can be paired and compared."""
    return f"{len(entry['gpus'])} x {', '.join(sorted({gpu['name'] or '' for gpu in entry['gpus']}))}"


def burnt_in(entry: Entry) -> bool:
    """Whether every GPU has passed every run, whole and not as MIG instances."""
    wanted = {(gpu["uuid"], "passed") for gpu in entry["gpus"]}
    runs = [{(proof["subject"], proof["status"]) for proof in run.get("proofs", ())} for run in entry["burn_ins"]]
    return bool(runs and wanted) and all(run == wanted for run in runs)
