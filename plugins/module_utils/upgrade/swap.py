# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Replacing the installed driver with a staged one. Nothing is compiled, and any earlier state may be found."""

import glob
import os
import shutil
from typing import Any, Dict, List

from ..components.driver import dkms, loading, runfile
from ..components.driver.places import DRIVER_LOCK
from ..core.changes import Changes
from ..core.commands import require, run
from ..core.deleting import delete
from ..core.files import locked, write_atomically
from ..core.findings import Problem
from ..core.scratch import scratch_folder
from ..core.versions import at_least
from ..system.boot import running_kernel
from .staging import Stage

TIMEOUT = 1800
# Marks sources that NVIDIA's uninstaller does not know of, also those of a driver that is not in the ledger.
COPIED = ".gpufleet-copy"


def swap(stage: Stage, extra_flags: List[str], may_reboot: bool, claim: bool, changes: Changes) -> Dict[str, Any]:
    """Without `claim` the driver is the site's own, on its way back."""
    with locked(DRIVER_LOCK, TIMEOUT) as lock:
        facts = loading.observe()
        kernels = [kernel for kernel in stage.built_kernels() if os.path.isdir("/lib/modules/" + kernel)]
        if not any(
            runfile.shortcomings(facts, stage.version, stage.flavor, kernel) for kernel in kernels or [running_kernel()]
        ):
            return {"changed": False}
        if running_kernel() not in kernels:
            raise Problem("driver-install-failed", "Driver {0} is not staged for this kernel.".format(stage.version))
        (loading.unload if may_reboot else loading.unload_or_refuse)(facts)
        if claim:
            changes.claim("runfiles", stage.version)
        _install_user_space(stage, extra_flags, lock)
        _remove_modules(changes, lock)
        if claim:
            changes.claim("trees", "/usr/src/nvidia-" + stage.version)
        _install_modules(stage, kernels, lock)
        wrong = runfile.shortcomings(loading.observe(), stage.version, stage.flavor, running_kernel())
        if wrong:
            raise Problem(
                "driver-install-failed", "Driver {0} is not whole after the swap.".format(stage.version), wrong
            )
    return {"changed": True}


def _install_user_space(stage: Stage, extra_flags: List[str], lock: int) -> None:
    flags = ["--silent", "--no-kernel-modules" if at_least(stage.version, "515.43.04") else "--no-kernel-module"]
    if at_least(stage.version, "545.23.06"):
        flags.append("--no-rebuild-initramfs")
    with scratch_folder("driver") as scratch:
        argv = ["./nvidia-installer"] + flags + extra_flags
        result = run(argv, TIMEOUT, {"TMPDIR": scratch}, cwd=stage.package, pass_fds=[lock])
    if not result.ok:
        raise runfile.explained(result, [])


def _remove_modules(changes: Changes, lock: int) -> None:
    """The installer removes the modules that it knows of. After a kill, or an earlier swap, there are others."""
    dkms.remove_stale_trees(False)
    for source in glob.glob(dkms.TREE + "/nvidia/*/source"):
        folder = os.path.dirname(source)
        run(["dkms", "remove", "-m", "nvidia", "-v", os.path.basename(folder), "--all"], TIMEOUT, pass_fds=[lock])
        delete(folder)
    for tree in changes.ledger.components().get(changes.component, {}).get("trees", ()):
        if tree.startswith("/usr/src/nvidia-"):
            delete(tree)
    for mark in glob.glob("/usr/src/nvidia-*/" + COPIED):
        delete(os.path.dirname(mark))


def _install_modules(stage: Stage, kernels: List[str], lock: int) -> None:
    source, registered = "/usr/src/nvidia-" + stage.version, os.path.join(dkms.TREE, "nvidia", stage.version)
    delete(source)
    shutil.copytree(stage.source, source)
    write_atomically(os.path.join(source, COPIED), b"")
    for kernel in kernels:
        shutil.copytree(stage.build_of(kernel), os.path.join(registered, kernel))
    os.symlink(source, os.path.join(registered, "source"))
    for kernel in kernels:
        argv = ["dkms", "install", "--force", "-m", "nvidia", "-v", stage.version, "-k", kernel]
        require(
            run(argv, TIMEOUT, pass_fds=[lock]), "driver-install-failed", "DKMS did not install the staged modules."
        )
