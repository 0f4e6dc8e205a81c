# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Like nodes compared with each other. A node is odd only if most of its peers, and at least two, agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

from ...module_utils.core.findings import Finding, finding
from ..core.finding_catalog import completed

Nodes = Mapping[str, dict[str, Any]]
Odd = Iterator[tuple[str, Finding]]

# Where a node has the cause, the difference from its peers is only a consequence.
CAUSES = {
    "peer-gpu-count": ("gpu-off-bus",),
    "peer-driver": ("driver-library-mismatch",),
    "peer-rdma-ports": ("rdma-port-down", "rdma-port-slow", "rdma-no-subnet-manager"),
}


def compare(nodes: Nodes) -> None:
    """Add the findings to the nodes' summaries. Facts left from an earlier run take no part."""
    seen = {name: node for name, node in nodes.items() if node["gpus"] and _is_current(node)}
    for name, item in [*_gpu_counts(seen), *_drivers(seen), *_vbios(seen), *_rdma_ports(seen)]:
        if all(other["id"] not in CAUSES.get(item["id"], ()) for other in nodes[name]["findings"]):
            nodes[name]["findings"] = completed([*nodes[name]["findings"], item])


def _is_current(node: dict[str, Any]) -> bool:
    return bool(node["reachable"]) and node["facts_time"] == node["time"]


def _gpu_counts(nodes: Nodes) -> Odd:
    """The number of processors tells a smaller server from one that lost a GPU. A stated count needs no peers."""
    for peers in _alike(nodes, lambda node: (node["cpus"], node["wanted"]["gpus"])):
        usual, agreeing = _majority(len(node["gpus"]) for node in peers.values())
        for name, node in peers.items():
            if agreeing and len(node["gpus"]) < usual and node["wanted"]["gpus"] is None:
                node["missing_gpus"] = usual - len(node["gpus"])
                message = f"The node has {len(node['gpus'])} GPUs, and {agreeing} nodes like it have {usual}."
                yield name, finding("peer-gpu-count", message)


def _drivers(nodes: Nodes) -> Odd:
    """Nodes that were told to run different drivers are not peers."""
    running = {name: node for name, node in nodes.items() if node["versions"]["driver"]}
    for peers in _alike(running, lambda node: node["wanted"]["driver"]):
        usual, agreeing = _majority(node["versions"]["driver"] for node in peers.values())
        for name, node in peers.items():
            if agreeing and node["versions"]["driver"] != usual:
                message = (
                    f"The node runs driver {node['versions']['driver']}, and {agreeing} nodes like it run {usual}."
                )
                yield name, finding("peer-driver", message)


def _vbios(nodes: Nodes) -> Odd:
    models = defaultdict(list)
    for name, node in nodes.items():
        for gpu in node["gpus"]:
            if gpu["vbios"]:
                models[gpu["pci_id"]].append((name, gpu))
    for gpus in models.values():
        usual, agreeing = _majority(gpu["vbios"] for _name, gpu in gpus)
        odd = defaultdict(list)
        for name, gpu in gpus:
            if agreeing and gpu["vbios"] != usual:
                odd[name].append(f"{gpu['pci_address']}: {gpu['vbios']}")
        for name, evidence in odd.items():
            message = f"The VBIOS differs on {len(evidence)} of its GPUs; {agreeing} GPUs of that model have {usual}."
            yield name, finding("peer-vbios", message, evidence)


def _rdma_ports(nodes: Nodes) -> Odd:
    for peers in _alike(
        {name: node for name, node in nodes.items() if node["rdma_ports"] is not None},
        lambda node: (node["cpus"], len(node["gpus"])),
    ):
        usual, agreeing = _majority(tuple(node["rdma_ports"]) for node in peers.values())
        for name, node in peers.items():
            if agreeing and sum(node["rdma_ports"]) < sum(usual):
                own, theirs = (
                    ", ".join(f"{rate:g}" for rate in rates) or "none" for rates in (node["rdma_ports"], usual)
                )
                message = f"The node's working RDMA ports carry less than those of {agreeing} nodes like it."
                yield name, finding("peer-rdma-ports", message, [f"Gb/s here: {own}", f"Gb/s there: {theirs}"])


def _alike(nodes: Nodes, further: Callable[[dict[str, Any]], Hashable]) -> Iterable[Nodes]:
    """The nodes in sets that have the same GPU models and the same further key."""
    sets: dict[Hashable, dict[str, Any]] = defaultdict(dict)
    for name, node in nodes.items():
        sets[frozenset(gpu["pci_id"] for gpu in node["gpus"]), further(node)][name] = node
    return sets.values()


def _majority(values: Iterable[Any]) -> tuple[Any, int]:
    """The commonest value and how many have it, or 0 if they are too few to set a norm."""
    counts = Counter(values)
    value, count = counts.most_common(1)[0]
    return value, count if count >= 2 and 2 * count > counts.total() else 0
