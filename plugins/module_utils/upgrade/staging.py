# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A driver unpacked and compiled off to the side, where neither running jobs nor the next boot can meet it.

DKMS does the build, in a tree of its own, so the modules get the node's compiler and signature like any rebuild's.
"""

import glob
import os
import re
import shutil
from typing import Any, Dict, List

from ..components.driver import dkms
from ..core import trust
from ..core.changes import Changes
from ..core.commands import require, run
from ..core.deleting import delete, remove_if_empty
from ..core.files import locked, read_text, write_atomically
from ..core.findings import Problem
from ..core.ledger import CACHE_DIR
from ..core.scratch import executable_place, scratch_folder
from ..system.boot import kernels_to_build_for, running_kernel

LOCK = "/run/gpufleet/stage.lock"
PACKAGES = CACHE_DIR + "/stage/packages"
LEFT_OUT_BY = {"--no-drm": "nvidia-drm", "--no-peermem": "nvidia-peermem"}


class Stage:
    """`name` is the driver's in DKMS, which distributions' packages choose for themselves."""

    def __init__(self, version: str, flavor: str, name: str = "nvidia", suffix: str = "") -> None:
        self.version, self.flavor, self.name = version, flavor, name
        self.folder = os.path.join(root(), "{0}-{1}{2}".format(version, flavor, suffix))
        self.package = os.path.join(self.folder, "package")
        self.source = os.path.join(self.folder, "src", "{0}-{1}".format(name, version))
        self.tree = os.path.join(self.folder, "dkms")

    def build_of(self, kernel: str) -> str:
        return os.path.join(self.tree, self.name, self.version, kernel)

    def built_kernels(self) -> List[str]:
        configuration = read_text(self.source + "/dkms.conf")
        if not configuration:
            return []
        # Indented names stand under a condition.
        wanted = len(re.findall(r"^BUILT_MODULE_NAME", configuration, re.MULTILINE)) or 1
        kernels = {path.split(os.sep)[-3] for path in glob.glob(self.build_of("*") + "/*/module")}
        return sorted(name for name in kernels if wanted <= len(glob.glob(self.build_of(name) + "/*/module/*.ko*")))


def root() -> str:
    return os.path.join(executable_place(), "stage")


def kernels_for(params: Dict[str, Any]) -> List[str]:
    """The driver in use is only ever put back under the running kernel."""
    return ([running_kernel()] if params["installed"] else kernels_to_build_for()) + list(params["kernels"])


def prepare(stage: Stage, params: Dict[str, Any], kernels: List[str], changes: Changes) -> Dict[str, Any]:
    """`params` holds src, installed, extra_flags, ignore_compiler_mismatch and timeout."""
    with locked(LOCK, params["timeout"]) as lock:
        missing = [kernel for kernel in kernels if kernel not in stage.built_kernels()]
        if not missing:
            return {"changed": False}
        changes.claim("trees", root())
        trust.own_folder(root())
        if not os.path.isdir(stage.package):
            _unpack(params["src"], stage, params["timeout"])
        if not os.path.isdir(stage.source) and not (params["installed"] and copy_installed(stage)):
            _write_source(stage, params["extra_flags"], params["ignore_compiler_mismatch"])
        for kernel in missing:
            if kernel not in stage.built_kernels():
                compile_for(stage, kernel, params["timeout"], lock)
    return {"changed": True}


def discard() -> bool:
    with locked(LOCK, 3600):
        present = os.path.isdir(root())
        # By name, since the cache may be a link to a folder that has a `stage` of its own.
        for folder in (root(), PACKAGES):
            for path in glob.glob(folder + "/[0-9][0-9][0-9].*-open*") + glob.glob(
                folder + "/[0-9][0-9][0-9].*-proprietary*"
            ):
                delete(path)
        remove_if_empty([root(), PACKAGES, os.path.dirname(PACKAGES)])
    return present


def dkms_conf(template: str, version: str, modules: List[str], left_out: List[str], ignore_mismatch: bool) -> str:
    """Fill in NVIDIA's template as the installer does."""
    entry = 'BUILT_MODULE_NAME[{0}]="{1}"\nDEST_MODULE_LOCATION[{0}]="/kernel/drivers/video"\n'
    values = {
        "__VERSION_STRING": version,
        "__JOBS": str(min(os.cpu_count() or 1, 32)),
        "__EXCLUDE_MODULES": " ".join(left_out),
        "__IGNORE_CC_MISMATCH": "1" if ignore_mismatch else "",
        "__DKMS_MODULES": "".join(entry.format(*item) for item in enumerate(m for m in modules if m not in left_out)),
    }
    return re.sub(r"__[A-Z_]+", lambda found: values.get(found.group(0), ""), template)


def _unpack(src: str, stage: Stage, timeout: int) -> None:
    os.makedirs(stage.folder, exist_ok=True)
    with scratch_folder("stage") as scratch:
        target = os.path.join(scratch, "package")
        result = run(["nice", "sh", src, "--extract-only", "--target", target], timeout, {"TMPDIR": scratch})
        require(result, "driver-install-failed", "{0} could not be unpacked.".format(src))
        os.rename(target, stage.package)


def copy_installed(stage: Stage) -> bool:
    """The driver in use needs no compile. Its modules are copied, since the swap deletes DKMS's own."""
    live = os.path.join(dkms.TREE, stage.name, stage.version)
    if not os.path.exists(live + "/source/dkms.conf"):
        return False
    for built in glob.glob(live + "/*/*/module"):
        kernel = built.split(os.sep)[-3]
        if kernel not in ("source", "build"):
            delete(stage.build_of(kernel))
            shutil.copytree(os.path.join(live, kernel), stage.build_of(kernel))
    publish_source(stage, live + "/source", read_text(live + "/source/dkms.conf") or "")
    return True


def _write_source(stage: Stage, flags: List[str], ignore_mismatch: bool) -> None:
    trees = ["kernel-open", "kernel"] if stage.flavor == "open" else ["kernel"]
    tree = next((path for path in (os.path.join(stage.package, name) for name in trees) if os.path.isdir(path)), None)
    header = [line.split() for line in (read_text(stage.package + "/.manifest") or "").splitlines()[:8]]
    modules = next((words for words in header if "nvidia-uvm" in words), None)
    template = tree and read_text(tree + "/dkms.conf")
    if not tree or not template or not modules:
        message = "The installer of {0} holds no {1} modules for DKMS.".format(stage.version, stage.flavor)
        raise Problem("driver-install-failed", message)
    left_out = [module for flag, module in sorted(LEFT_OUT_BY.items()) if flag in flags]
    publish_source(stage, tree, dkms_conf(template, stage.version, modules, left_out, ignore_mismatch))


def publish_source(stage: Stage, origin: str, configuration: str) -> None:
    unfinished = stage.source + ".new"
    delete(unfinished)
    shutil.copytree(origin, unfinished)
    write_atomically(unfinished + "/dkms.conf", configuration.encode())
    os.rename(unfinished, stage.source)


def compile_for(stage: Stage, kernel: str, timeout: int, lock: int) -> None:
    delete(stage.build_of(kernel))
    link = os.path.join(stage.tree, stage.name, stage.version, "source")
    os.makedirs(os.path.dirname(link), exist_ok=True)
    if not os.path.lexists(link):
        os.symlink(stage.source, link)
    trees = ["--dkmstree", stage.tree, "--sourcetree", os.path.dirname(stage.source)]
    argv = ["nice", "-n", "19", "dkms", "build", "-m", stage.name, "-v", stage.version, "-k", kernel] + trees
    result = run(argv, timeout, pass_fds=[lock])
    if not result.ok or kernel not in stage.built_kernels():
        raise dkms.build_failure(result, os.path.dirname(link), kernel)
