# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Before a new kernel is booted, it must have the modules that the node depends on."""

import glob
import os
import re
from typing import Any, Dict, List, Tuple

from ..components.driver.dkms import TREE
from ..components.driver.loading import stacked_modules
from ..core.commands import run
from ..core.files import read_text
from ..core.findings import Problem
from ..system.boot import initramfs_of, rebuild_initramfs, running_kernel

# The drivers of disks, networks and file systems, and all that was added to the kernel's own.
VITAL = re.compile(r"^(?!kernel/)|^kernel/(fs|drivers/(ata|block|infiniband|md|message|net|nvme|scsi|virtio))/")


def installed_modules(kernel: str) -> List[Tuple[str, str]]:
    """Names and versions. DKMS marks an installed build with a link kernel-RELEASE-ARCHITECTURE."""
    links = glob.glob(os.path.join(TREE, "*", "kernel-{0}-{1}".format(glob.escape(kernel), os.uname().machine)))
    return sorted((link.split(os.sep)[-2], os.readlink(link).split(os.sep)[0]) for link in links)


def prepare(release: str, skip_nvidia: bool, may_lose: List[str], timeout: int) -> Dict[str, Any]:
    result = build_all(release, skip_nvidia, timeout)
    spared = {name.strip().replace("-", "_") for name in may_lose}
    lost = [name for name in vital_modules(running_kernel()) if name not in spared and not _has(release, name)]
    if lost:
        raise Problem(
            "kernel-update-blocked",
            "Kernel {0} lacks modules that the node is using: {1}.".format(release, ", ".join(lost)),
            fix="Add their package to kernel_headers_kernel_packages, or name them in kernel_headers_may_lose_modules.",
        )
    return result


def vital_modules(kernel: str) -> List[str]:
    """Helpers that other modules hold come and go between kernels, and arrive with whatever needs them."""
    paths = [
        line.partition(":")[0] for line in (read_text("/lib/modules/{0}/modules.dep".format(kernel)) or "").splitlines()
    ]
    names = {os.path.basename(path).partition(".ko")[0].replace("-", "_") for path in paths if VITAL.search(path)}
    return sorted(
        name
        for name in names - set(stacked_modules())
        if os.path.isdir("/sys/module/" + name) and not glob.glob("/sys/module/{0}/holders/*".format(name))
    )


def _has(kernel: str, module: str) -> bool:
    """As a file, under an alias, or built in."""
    return run(["modprobe", "--set-version", kernel, "--ignore-install", "--show-depends", module]).ok


def build_all(kernel: str, skip_nvidia: bool, timeout: int) -> Dict[str, Any]:
    have = {name for name, _version in installed_modules(kernel)}
    wanted = [(name, version) for name, version in installed_modules(running_kernel()) if name not in have]
    wanted = [(name, version) for name, version in wanted if not (skip_nvidia and name == "nvidia")]
    for name, version in wanted:
        result = run(["nice", "-n", "19", "dkms", "install", "-m", name, "-v", version, "-k", kernel], timeout)
        if not result.ok:
            message = "The DKMS module {0} {1} does not build for kernel {2}.".format(name, version, kernel)
            raise Problem("kernel-update-blocked", message, result.tail())
    # One of them may be the root file system's.
    if wanted and initramfs_of(kernel):
        rebuild_initramfs(kernel)
    return {"changed": bool(wanted), "built": [name for name, _version in wanted]}
