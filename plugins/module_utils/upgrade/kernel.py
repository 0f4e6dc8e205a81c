# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Before a new kernel is booted, every DKMS module that the running one has must exist for it too."""

import glob
import os
from typing import Any, Dict, List, Tuple

from ..components.driver.dkms import TREE
from ..core.commands import run
from ..core.findings import Problem
from ..system.boot import initramfs_of, rebuild_initramfs, running_kernel


def installed_modules(kernel: str) -> List[Tuple[str, str]]:
    """Names and versions. DKMS marks an installed build with a link kernel-RELEASE-ARCHITECTURE."""
    links = glob.glob(os.path.join(TREE, "*", "kernel-{0}-{1}".format(glob.escape(kernel), os.uname().machine)))
    return sorted((link.split(os.sep)[-2], os.readlink(link).split(os.sep)[0]) for link in links)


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
