# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What keeps jobs from a node's working RDMA ports. These rules need no setting, and are silent without such ports."""

from collections.abc import Iterator

from ....module_utils.components.rdma.facts import Rdma, is_working
from ....module_utils.components.rdma.memlock import LOGIN
from ....module_utils.core.findings import Finding, finding
from ....module_utils.core.versions import at_least
from ....module_utils.gpu.rules.links import IN_A_GUEST
from ....module_utils.system.pci import is_for_a_guest
from ...core.evidence import driver_answers
from ...core.node import Node
from ...planner.draft import Draft
from . import ports

VERBS_PACKAGES = ("libibverbs1", "libibverbs")
# NCCL pins its buffers, and with them whatever a job registers.
ENOUGH_MEMLOCK = 1 << 30
# The first releases with which NCCL can use dma-buf.
DMA_BUF_DRIVER, DMA_BUF_KERNEL, DMA_BUF_VERBS = "515", "5.12", "34"


def findings(draft: Draft) -> Iterator[Finding]:
    node, rdma = draft.node, draft.node.system.get("rdma")
    if not rdma or not node.usable_gpus:
        return
    yield from ports.findings(rdma)
    working = [port for port in rdma["ports"] if is_working(port)]
    if not working:
        return
    # Where jobs are pods, their images bring the library.
    lacking = (
        []
        if verbs_version(node) or rdma["ofed"] or "kubernetes" in node.schedulers
        else ["libibverbs is not installed."]
    )
    lacking += [
        f"{port['name']} has no uverbs device: ib_uverbs is not loaded." for port in working if not port["has_verbs"]
    ]
    if lacking:
        yield finding(
            "rdma-verbs-missing", "Programs cannot use the RDMA ports, so NCCL falls back to sockets.", lacking
        )
    if low := low_memlock(node, rdma):
        evidence = [
            f"{'A login' if name == LOGIN else name}: {(rdma['memlock'][name] or 0) // 1024} KiB" for name in low
        ]
        yield finding("rdma-memlock", "Jobs may lock too little memory to use RDMA.", evidence)
    if has_gpudirect_cards(node) and driver_answers(node) and not rdma["peer_memory"] and (why := no_dma_buf(node)):
        message = "GPUDirect RDMA cannot work, so all traffic between nodes passes through host memory."
        yield finding("gpudirect-missing", message, [*why, "nvidia-peermem is not loaded."])
    yield from _topology(node, rdma)


def verbs_version(node: Node) -> str | None:
    return next((node.packages[name].split(":")[-1] for name in VERBS_PACKAGES if name in node.packages), None)


def low_memlock(node: Node, rdma: Rdma) -> list[str]:
    """Docker's users set the limit for each container, which pods cannot."""
    limits = {
        name: limit
        for name, limit in rdma["memlock"].items()
        if name != "containerd" or "kubernetes" in node.schedulers
    }
    return sorted(name for name, limit in limits.items() if limit is not None and limit < ENOUGH_MEMLOCK)


def has_gpudirect_cards(node: Node) -> bool:
    return any(
        gpu["brand"] not in ("GeForce", "Titan") and gpu.get("virtualization") != "VGPU" for gpu in node.usable_gpus
    )


def no_dma_buf(node: Node, driver: str | None = None, flavor: str | None = None) -> list[str]:
    """Why not, for the loaded driver or the one given."""
    driver, flavor, verbs = (
        driver or node.driver["loaded_version"],
        flavor or node.driver["flavor"],
        verbs_version(node),
    )
    needs = {
        "the open kernel modules": flavor == "open" and at_least(driver or "0", DMA_BUF_DRIVER),
        f"kernel {DMA_BUF_KERNEL}": at_least(node.kernel["release"], DMA_BUF_KERNEL),
        f"rdma-core {DMA_BUF_VERBS}": at_least(verbs or DMA_BUF_VERBS, DMA_BUF_VERBS),
    }
    return [f"dma-buf needs {what}." for what, has in needs.items() if not has]


def _topology(node: Node, rdma: Rdma) -> Iterator[Finding]:
    """A guest sees a tree that the hypervisor has made up, and a host of guests needs ACS."""
    if any(gpu.get("virtualization") in IN_A_GUEST or is_for_a_guest(gpu) for gpu in node.gpus):
        return
    if rdma["acs_bridges"]:
        message = "ACS sends the traffic between GPUs and RDMA ports through the processor."
        yield finding("rdma-acs", message, rdma["acs_bridges"])
    near = {address for port in rdma["ports"] if is_working(port) for address in port["near_gpus"]}
    far = [gpu["pci_address"] for gpu in node.usable_gpus if gpu["pci_address"] not in near]
    if near and far:
        yield finding("rdma-gpu-far", f"{len(far)} GPUs share no PCIe switch with a working RDMA port.", far)
