# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the user space of RDMA, the limit on locked memory, and GPUDirect."""

from collections.abc import Iterator
from typing import TypedDict

from ....module_utils.components.rdma.memlock import DAEMONS, LOGIN
from ....module_utils.core.findings import finding
from ...planner.draft import Draft
from ...planner.parts import ManagedFile
from . import rules

LIMITS = "/etc/security/limits.d/90-gpufleet-rdma.conf"
MODULES = "/etc/modules-load.d/gpufleet-rdma.conf"
HEADER = "# Written by gpufleet: RDMA pins the memory that it sends from.\n"


class RdmaPlan(TypedDict):
    packages: list[str]
    files: list[ManagedFile]
    modules: list[str]
    # The running daemons whose limit is lifted at once.
    lift: list[str]


def plan_rdma(draft: Draft) -> None:
    node, rdma = draft.node, draft.node.system["rdma"]
    if not rdma["ports"] and not rdma["adapters"]:
        message = "The node has no RDMA adapter, so nothing is set up for one."
        draft.findings.append(finding("rdma-absent", message))
        return
    if rdma["ofed"]:
        draft.findings.append(
            finding("rdma-ofed-kept", f"The site's {rdma['ofed']} stays, and rdma-core is not installed.")
        )
    packages = [] if rdma["ofed"] else draft.need_packages(draft.plan["platform"]["rdma_packages"])
    peermem = ["nvidia-peermem"] * _needs_peermem(draft)
    files = [
        ManagedFile(path=LIMITS, content=HEADER + "* soft memlock unlimited\n* hard memlock unlimited\n"),
        ManagedFile(
            path=MODULES, content="# Written by gpufleet.\n" + "".join(f"{name}\n" for name in ["ib_uverbs", *peermem])
        ),
    ]
    in_use = {
        "slurmd": "slurm" in node.schedulers,
        "containerd": "kubernetes" in node.schedulers or draft.wants("kubernetes"),
    }
    files += [
        ManagedFile(
            path=f"/etc/systemd/system/{name}.service.d/gpufleet-rdma.conf",
            content=HEADER + "[Service]\nLimitMEMLOCK=infinity\n",
        )
        for name in DAEMONS
        if in_use[name]
    ]
    low = rules.low_memlock(node, rdma)
    lift = [name for name in DAEMONS if in_use[name] and (name in low or name not in rdma["memlock"])]
    unloaded = ["ib_uverbs"] * (not all(port["has_verbs"] for port in rdma["ports"]) or not rdma["ports"])
    unloaded += [] if rdma["peer_memory"] else peermem
    draft.plan["rdma"] = RdmaPlan(packages=packages, files=files, modules=unloaded, lift=lift)
    if packages:
        draft.will("install rdma-core")
    if set(low) - {LOGIN} or any(file["path"] not in node.ours("rdma", "files") for file in files):
        draft.will("let jobs lock memory")
    if unloaded:
        draft.will(f"load {' and '.join(unloaded)}")


def roles_at_work(draft: Draft) -> list[str]:
    return ["rdma"] if draft.plan["rdma"] else []


def differences(draft: Draft) -> Iterator[str]:
    if draft.plan["rdma"] and not draft.node.is_ours("rdma"):
        yield "it is not set up for RDMA"


def _needs_peermem(draft: Draft) -> bool:
    """It takes an ib_core with the interface for peer memory, which the distributions' own kernels mostly lack."""
    node, driver = draft.node, draft.plan["driver"] or {}
    rdma = node.system["rdma"]
    wanted = rules.has_gpudirect_cards(node) and rules.no_dma_buf(node, driver.get("version"), driver.get("flavor"))
    mellanox = "OFED" in (rdma["ofed"] or "") and rdma["peer_memory"] in (None, "nvidia_peermem")
    return bool(wanted) and mellanox
