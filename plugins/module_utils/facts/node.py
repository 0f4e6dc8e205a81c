# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""All four facts in one pass."""

from typing import Any, Dict, List, Optional, cast

from ..components.containers import facts as containers
from ..components.containers.facts import Containers
from ..components.cuda import facts as cuda
from ..components.cuda.facts import Cuda
from ..components.driver import fabric, parameters, upkeep
from ..components.driver import facts as driver
from ..components.environments import facts as training
from ..components.environments.facts import FoundEnvironment, Training
from ..components.gpu_settings.facts import GpuSettings
from ..components.health import facts as health
from ..components.kubernetes import facts as kubernetes
from ..components.kubernetes.facts import Kubernetes
from ..components.openmpi.facts import Mpi
from ..components.rdma import facts as rdma
from ..components.slurm import facts as slurm
from ..core.typed import TypedDict
from ..gpu import gpus
from ..gpu.signals import Gpu
from ..system import compilers, kernel, machine, packages, repositories, updates
from ..system.compilers import Compiler
from ..system.host import Host, gather
from ..system.kernel import Kernel
from ..upgrade import facts as upgrade
from ..upgrade.facts import Lease, Unfinished

# Their results are merged into gpu_node.
PARTS = {
    "system": machine.collect,
    "packages": packages.collect,
    "repositories": repositories.collect,
    "compilers": compilers.collect,
    "updates": updates.collect,
    "fabric": fabric.collect,
    "upkeep": upkeep.collect,
    "containers": containers.collect,
    "kubernetes": kubernetes.collect,
    "training": training.collect,
    "rdma": rdma.collect,
    "slurm": slurm.collect,
    "parameters": parameters.collect,
    "health": health.collect,
    "upgrade": upgrade.collect,
}


class NodeFacts(machine.Machine):
    """The fact gpu_node. A collector that fails leaves its keys null, and is named in `failed_collectors`."""

    kernel: Kernel
    tools: Dict[str, Optional[str]]
    disks: Dict[str, machine.Disk]
    downloads: List[str]
    schedulers: List[str]
    # By component, then by section.
    ledger: Optional[Dict[str, Dict[str, List[str]]]]
    units: Dict[str, Optional[machine.Unit]]
    packages: Dict[str, str]
    held_packages: List[str]
    unfinished_packages: List[str]
    rpm_repositories: Dict[str, List[str]]
    compilers: List[Compiler]
    default_compiler: Optional[Compiler]
    auto_updates: Optional[Dict[str, Any]]
    repository_conflicts: List[str]
    retired_repositories: List[str]
    nvswitch: fabric.NvSwitch
    fabric_manager: Optional[fabric.FabricManager]
    imex: Optional[fabric.Imex]
    driver_upkeep: Optional[upkeep.Upkeep]
    containers: Containers
    kubernetes: Kubernetes
    training: Training
    mpi: Optional[Mpi]
    rdma: rdma.Rdma
    slurm: Optional[slurm.Slurm]
    module_parameters: parameters.Parameters
    # The action examine adds this, if the component is on.
    gpu_settings: Optional[GpuSettings]
    # And this, if gpufleet_python_paths is set.
    python_paths: Optional[List[FoundEnvironment]]
    health: health.Watch
    upgrade: Optional[Unfinished]
    lease: Optional[Lease]
    unchecked: Dict[str, str]
    failed_collectors: List[str]


class Facts(TypedDict):
    nvidia_gpus: Optional[List[Gpu]]
    nvidia_driver: driver.Driver
    cuda: Cuda
    gpu_node: NodeFacts


def collect(host: Host) -> Facts:
    found = gather(
        host, dict(PARTS, gpus=gpus.with_nvlinks, driver=driver.collect, cuda=cuda.collect, kernel=kernel.collect)
    )
    node: Dict[str, Any] = dict.fromkeys(NodeFacts.__annotations__)
    node.update(machine.identity(host), kernel=found.get("kernel") or kernel.unknown())
    for part in PARTS:
        node.update(found.get(part, {}))
    node.update(unchecked=dict(host.unchecked), failed_collectors=sorted(host.failed_collectors))
    return {
        "nvidia_gpus": found.get("gpus"),
        "nvidia_driver": found.get("driver") or driver.unknown(),
        "cuda": found.get("cuda") or cuda.unknown(),
        "gpu_node": cast(NodeFacts, node),
    }
