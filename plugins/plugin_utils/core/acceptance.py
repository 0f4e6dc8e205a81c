# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What an acceptance leaves in a run's state and in a node's file."""

from typing import Any, NamedTuple, TypedDict


class Rate(NamedTuple):
    title: str
    unit: str
    # The shares by which it may fall short of its like before that is a warning, and an error.
    doubt: float
    fault: float
    # The share of the model's peak that any healthy one reaches.
    floor: float


RATES = {
    "tensor_tflops": Rate("Tensor cores", "TFLOP/s", 0.07, 0.15, 0.5),
    "arithmetic_gflops": Rate("Single precision", "GFLOP/s", 0.07, 0.15, 0.5),
    "memory_gb_s": Rate("Memory", "GB/s", 0.07, 0.15, 0.6),
    "host_to_device_gb_s": Rate("Host to GPU", "GB/s", 0.15, 0.3, 0.4),
    "device_to_host_gb_s": Rate("GPU to host", "GB/s", 0.15, 0.3, 0.4),
    "best_peer_gb_s": Rate("GPU to GPU", "GB/s", 0.15, 0.3, 0),
    "nccl_node_gb_s": Rate("All-reduce in the node", "GB/s", 0.1, 0.2, 0.5),
    "nccl_pair_gb_s": Rate("All-reduce between two nodes", "GB/s", 1, 1, 0),
}
# A card takes these with it to any node.
OF_THE_CARD = ("tensor_tflops", "arithmetic_gflops", "memory_gb_s")
NCCL_PROOF = "nccl"


class Measure(TypedDict):
    rate: str
    # The GPU's PCI address, or None for the node.
    gpu: str | None
    model: str
    value: float
    # What it was held against: minimum, floor, like and past, as far as there are such.
    yardsticks: dict[str, float]
    # ok, warning or error
    verdict: str


class Test(TypedDict):
    name: str
    # passed, failed, skipped, or not asked for
    status: str
    detail: str


class Acceptance(TypedDict):
    tests: list[Test]
    measures: list[Measure]
    expected: dict[str, Any]
