# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""All four facts in one pass."""

from typing import Any, Dict

from ..components.containers import facts as containers
from ..components.cuda import facts as cuda
from ..components.driver import fabric
from ..components.driver import facts as driver
from ..components.environments import facts as training
from ..components.kubernetes import facts as kubernetes
from ..gpu import gpus
from ..system import compilers, kernel, machine, packages, repositories, updates
from ..system.host import Host, gather
from ..upgrade import facts as upgrade

# Their results are merged into gpu_node.
PARTS = {
    "system": machine.collect,
    "packages": packages.collect,
    "repositories": repositories.collect,
    "compilers": compilers.collect,
    "updates": updates.collect,
    "fabric": fabric.collect,
    "containers": containers.collect,
    "kubernetes": kubernetes.collect,
    "training": training.collect,
    "upgrade": upgrade.collect,
}
FIELDS = [
    "tools",
    "disks",
    "downloads",
    "schedulers",
    "ledger",
    "units",
    "packages",
    "held_packages",
    "unfinished_packages",
    "rpm_repositories",
    "compilers",
    "default_compiler",
    "auto_updates",
    "repository_conflicts",
    "retired_repositories",
    "nvswitch",
    "fabric_manager",
    "containers",
    "kubernetes",
    "mpi",
]


def collect(host: Host) -> Dict[str, Any]:
    found = gather(
        host, dict(PARTS, gpus=gpus.collect, driver=driver.collect, cuda=cuda.collect, kernel=kernel.collect)
    )
    node = dict(dict.fromkeys(FIELDS), kernel=found.get("kernel") or kernel.unknown(), **machine.identity(host))
    for part in PARTS:
        node.update(found.get(part, {}))
    node.update(unchecked=dict(host.unchecked), failed_collectors=sorted(host.failed_collectors))
    return {
        "nvidia_gpus": found.get("gpus"),
        "nvidia_driver": found.get("driver") or driver.unknown(),
        "cuda": found.get("cuda") or cuda.unknown(),
        "gpu_node": node,
    }
