"""Nodes as they come to acceptance's judgement, and a fabric on which they run its rounds."""

import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import proof
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import completed
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.acceptance import judgement, rounds
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.acceptance.jobs import failure

RATES = {"tensor_tflops": 800.0, "memory_gb_s": 3000.0, "host_to_device_gb_s": 55.0}
PEAKS = {"10de:2330": Catalog([]).entry("gpu_rates", "10de:2330")}


def facts(number=0, model="H100", gpus=2):
    seen = simulated.facts(model, gpus)
    for gpu in seen["nvidia_gpus"]:
        gpu.update(uuid=gpu["uuid"].replace("00000000", f"{number:08}", 1))
        gpu.update(power_limit_w=700.0, default_power_limit_w=700.0)
    return seen


def burn_in(gpus, status="passed", **first_gpu):
    rates = [RATES | first_gpu] + [RATES] * len(gpus)
    return {
        "proofs": [
            proof("burn-in", gpu["uuid"], status, pci_address=gpu["pci_address"]) | own
            for gpu, own in zip(gpus, rates, strict=False)
        ]
    }


def entry(number=0, model="H100", gpus=2, ports=0, **more):
    own = facts(number, model, gpus)["nvidia_gpus"]
    rails = [{"name": f"mlx5_{n}:1", "kind": "InfiniBand", "rate_gbps": 400, "near_gpus": []} for n in range(ports)]
    usual = {"gpus": own, "ports": rails, "driver": "580.178.04", "cpus": 96, "expected": {}, "peaks": PEAKS}
    return usual | {"burn_ins": [burn_in(own)], "wants_nccl": bool(ports), "library": "/lib/libnccl.so.2"} | more


def delivery(size, **options):
    return {f"n{number}": entry(number, **options) for number in range(size)}


def all_rounds(entries, rate_of, transport="NET/IB/GDRDMA"):
    """`rate_of` gives a trial's rate, or None if it fails."""
    done = []
    for _round in range(20):
        trials = [trial for own in done for trial in own]
        planned = [trial for kind in rounds.kinds(entries, trials) for trial in kind.next_round(set(entries))]
        if not planned:
            return done
        for trial in planned:
            rate = rate_of(trial)
            passed = {"passed": True, "bus_gb_s": rate, "transports": [transport]} if rate else {}
            trial["outcomes"] = dict.fromkeys(trial["members"], failure("it hung") | passed)
        done.append(planned)
    raise AssertionError("the rounds do not end")


def said(entries, done=(), cards=None):
    """The findings of each node that has any."""
    results = judgement.judge(entries, [trial for own in done for trial in own], cards or {})
    return {name: completed(result["findings"]) for name, result in results.items() if result["findings"]}


def ids(found):
    return {name: [(item["id"], item["severity"]) for item in items] for name, items in found.items()}


def records(entries):
    """As a report takes them. The nodes are those of `delivery`."""
    made = []
    for number, (name, result) in enumerate(judgement.judge(entries, [], {}).items()):
        record = simulated.record(name, facts(number), "verify", findings=result["findings"], proofs=result["proofs"])
        made.append(record | {"acceptance": result["acceptance"]})
    return made
