# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The burn-in's course: all idle GPUs under load at once, then their links one by one, then the verdict."""

import functools
import os
import statistics
import time
from typing import Any, Callable, Dict, Iterator, List, Sequence, Set

from ..core.findings import Finding, finding
from ..system.host import Host
from . import burn_in_health, kernels, probe, workloads
from .check import MAX_TIMEOUT, account_for, require_range
from .probe import Record
from .results import label
from .survey import Survey, survey

NAME = "burn-in"
MAX_SECONDS = 86400
RATES = {
    "tensor_tflops": ("tensor cores", "TFLOP/s"),
    "arithmetic_gflops": ("arithmetic", "GFLOP/s"),
    "memory_gb_s": ("memory bandwidth", "GB/s"),
    "host_to_device_gb_s": ("host-to-device bandwidth", "GB/s"),
    "device_to_host_gb_s": ("device-to-host bandwidth", "GB/s"),
    "best_peer_gb_s": ("best peer bandwidth", "GB/s"),
}


def burn_in(
    new_host: Callable[[], Host],
    seconds: int,
    memory_percent: int,
    peer_percent: int,
    timeout: int,
    ignore_gpus: Sequence[str] = (),
    progress: Callable[[str], None] = lambda _text: None,
) -> Dict[str, Any]:
    """A Host remembers what it has read, so each look at who is using the GPUs takes a new one."""
    require_range("seconds", seconds, 1, MAX_SECONDS)
    require_range("memory_percent", memory_percent, 1, 95)
    require_range("peer_percent", peer_percent, 0, 100)
    require_range("timeout", timeout, 1, MAX_TIMEOUT)
    started, host = time.monotonic(), new_host()
    found = survey(host, ignore_gpus)
    before = burn_in_health.read(host)

    load = functools.partial(
        workloads.stress, seconds=seconds, memory_percent=memory_percent, reference=kernels.reference()
    )
    watch = functools.partial(burn_in_health.watch, new_host, started, progress)
    limit = seconds * (1 + workloads.ARITHMETIC_SHARE) + timeout
    *records, watched = probe.on_each(load, found.devices, _whole_gpus_busy(found), limit, [watch])
    undisturbed = _test_links(records, new_host, timeout)

    after = burn_in_health.read(new_host())
    for record in records:
        if "loaded" in record:
            samples = watched.get("samples", {}).get(found.addresses.get(record["uuid"], record["pci_address"]), [])
            window = [moment - started for moment in record["loaded"]]
            record["measured"] = dict(record.get("measured", {}), **burn_in_health.under_load(samples, *window))
        if "tensor_skipped" in record.get("measured", ()):
            host.could_not_check("tensor cores of " + label(record), record["measured"].pop("tensor_skipped"))
        if record["status"] == "passed":
            record["detail"] = _summary(record["measured"])
    results = account_for(found, records, NAME, os.path.exists(probe.UVM_DEVICE))
    loaded = [proof for proof in results["proofs"] if proof["status"] != "busy" and proof.get("pci_address")]
    for address in sorted({proof["pci_address"] or "" for proof in loaded}):
        for item in burn_in_health.changes(host, address, before, after, watched.get("slowdowns", {}).get(address, ())):
            results["findings"].append(item)
            for proof in loaded:
                if item["severity"] == "error" and (proof["pci_address"], proof["status"]) == (address, "passed"):
                    proof.update({"status": "failed", "detail": item["message"]})
    results["findings"] += below_peers(undisturbed, peer_percent)
    return dict(results, unchecked=host.unchecked)


def below_peers(records: List[Record], percent: int) -> Iterator[Finding]:
    """A GPU's peers are the node's others of the same model, or its MIG instances of the same profile."""
    for record in records:
        peers = [other["measured"] for other in records if other is not record and other["model"] == record["model"]]
        slow = []
        for key, (title, unit) in RATES.items():
            own, theirs = record["measured"].get(key), [peer[key] for peer in peers if key in peer]
            if own is not None and theirs and own * 100 < statistics.median(theirs) * percent:
                slow.append("{0}: {1:g} {2}, against {3:g}".format(title, own, unit, statistics.median(theirs)))
        if slow:
            message = "{0} reaches less than {1}% of its peers' rate.".format(label(record), percent)
            yield finding("gpu-below-peers", message, slow, severity="warning")


def _whole_gpus_busy(found: Survey) -> Dict[str, str]:
    """MIG instances share power, cooling and the link to the host, so one job keeps the burn-in off them all."""
    return dict(found.busy, **{found.addresses.get(name, name): reason for name, reason in found.busy.items()})


def _test_links(records: List[Record], new_host: Callable[[], Host], timeout: int) -> List[Record]:
    """One GPU at a time, since they share switches. Gives the records of those that passed with nobody else on them."""
    disturbed: Set[str] = set()
    for record in records:
        if record["status"] != "passed":
            continue
        taken = _whole_gpus_busy(survey(new_host()))
        disturbed.update(item["uuid"] for item in records if item.get("pci_address") in taken)
        if record["uuid"] in disturbed:
            reason = taken.get(record["pci_address"], "")
            record.update(status="busy", detail=("A job started during the burn-in. " + reason).strip())
            continue
        idle = [item["uuid"] for item in records if item["status"] == "passed" and item["uuid"] not in disturbed]
        # CUDA has no peer copies for MIG instances.
        peers = [uuid for uuid in idle if uuid != record["uuid"] and "MIG-" not in uuid + record["uuid"]]
        job = functools.partial(probe.on_device, workloads.links, ",".join([record["uuid"]] + peers), {})
        outcome = probe.isolated([job], timeout)[0]
        record.update(outcome, uuid=record["uuid"], measured=dict(record["measured"], **outcome.get("measured", {})))
    return [record for record in records if record["status"] == "passed" and record["uuid"] not in disturbed]


def _summary(measured: Dict[str, Any]) -> str:
    rates = [
        "{0} {1:g} {2}".format(title, measured[key], unit) for key, (title, unit) in RATES.items() if key in measured
    ]
    return "{0:g} MiB tested; {1}.".format(measured["memory_mib"], ", ".join(rates))
