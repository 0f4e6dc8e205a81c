# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Staging for a driver that comes as packages, whose own scripts have DKMS compile it when they are installed.

The sources are taken out of the downloaded packages and compiled beforehand. While the packages are installed, an
override gives DKMS a make command that only copies those modules. DKMS strips, signs and installs them as usual.
"""

import glob
import os
import shutil
from typing import Any, Dict, List, Optional

from ..components.driver import dkms
from ..core import trust
from ..core.changes import Changes
from ..core.commands import require, run
from ..core.deleting import delete
from ..core.files import locked, read_text, write_atomically
from ..core.findings import Problem
from ..core.scratch import scratch_folder
from . import staging
from .staging import Stage

SUFFIX = "-packaged"
OVERRIDES = "/etc/dkms"
MARK = "# Written by gpufleet for one upgrade, and removed after it.\n"
# DKMS reads this after the package's dkms.conf, in bash. Some releases add arguments to the command, hence `true`.
OVERRIDE = """\
for index in "${{!BUILT_MODULE_NAME[@]}}"; do
    built=${{BUILT_MODULE_NAME[$index]}}
    copies+="cp {ready}/${{DEST_MODULE_NAME[$index]:-$built}}.ko ./${{BUILT_MODULE_LOCATION[$index]}}/$built.ko && "
done
if [ -d {ready} ]; then MAKE[0]="${{copies}}true"; fi
"""
DECOMPRESSORS = {".gz": ["gzip", "-d"], ".xz": ["xz", "-d"], ".zst": ["zstd", "-d", "--rm"]}


def prepare(params: Dict[str, Any], kernels: List[str], changes: Changes) -> Dict[str, Any]:
    """`params` holds version, flavor, src, installed and timeout. Packages of ready-built modules need nothing."""
    version, flavor = params["version"], params["flavor"]
    with locked(staging.LOCK, params["timeout"]) as lock:
        changes.claim("trees", staging.root())
        trust.own_folder(staging.root())
        stage = _staged(version, flavor)
        if stage is None:
            stage = _from_dkms(version, flavor) if params["installed"] else _from_files(version, flavor, params["src"])
        if stage is None:
            return {"changed": False}
        missing = [kernel for kernel in dict.fromkeys(kernels) if not os.path.isdir(_ready(stage, kernel))]
        for kernel in missing:
            if kernel not in stage.built_kernels():
                staging.compile_for(stage, kernel, params["timeout"], lock)
            _make_ready(stage, kernel)
    return {"changed": bool(missing)}


def offer(version: str, flavor: str) -> Dict[str, Any]:
    withdraw()
    stage = _staged(version, flavor)
    if stage is None:
        return {"changed": False}
    for ready in glob.glob(_ready(stage, "*")):
        path = os.path.join(OVERRIDES, "{0}-{1}-{2}.conf".format(stage.name, version, os.path.basename(ready)))
        # A site's own override for this very build is heeded, at the price of a compile.
        if not os.path.lexists(path):
            write_atomically(path, (MARK + OVERRIDE.format(ready=ready)).encode())
    return {"changed": True}


def withdraw() -> Dict[str, Any]:
    ours = [path for path in glob.glob(OVERRIDES + "/nvidia*.conf") if (read_text(path) or "").startswith(MARK)]
    for path in ours:
        os.unlink(path)
    return {"changed": bool(ours)}


def _staged(version: str, flavor: str) -> Optional[Stage]:
    return _with_source_in(os.path.join(Stage(version, flavor, suffix=SUFFIX).folder, "src"), version, flavor)


def _with_source_in(folder: str, version: str, flavor: str) -> Optional[Stage]:
    found = sorted(glob.glob(os.path.join(folder, "nvidia*-" + glob.escape(version), "dkms.conf")))
    return Stage(version, flavor, found[0].split(os.sep)[-2].rpartition("-")[0], SUFFIX) if found else None


def _from_dkms(version: str, flavor: str) -> Optional[Stage]:
    stage = Stage(version, flavor, dkms.registered_name(version) or "nvidia", SUFFIX)
    return stage if staging.copy_installed(stage) else None


def _from_files(version: str, flavor: str, folder: Optional[str]) -> Optional[Stage]:
    if not folder:
        raise Problem("setting-invalid", "src is needed for a driver that is not installed.")
    with scratch_folder("stage") as scratch:
        for path in sorted(glob.glob(os.path.join(folder, "*{0}*".format(glob.escape(version))))):
            # Ubuntu keeps the sources apart from dkms.conf.
            if any(word in os.path.basename(path) for word in ("dkms", "kernel-source")):
                _unpack(path, scratch)
        stage = _with_source_in(scratch + "/usr/src", version, flavor)
        if stage:
            origin = os.path.join(scratch, "usr/src", os.path.basename(stage.source))
            staging.publish_source(stage, origin, read_text(origin + "/dkms.conf") or "")
    return stage


def _unpack(package: str, folder: str) -> None:
    argv = ["dpkg-deb", "--extract", package, folder]
    if package.endswith(".rpm"):
        # Unlike rpm2cpio, this needs no second program.
        argv = ["rpm", "--install", "--root", folder, "--nodeps", "--noscripts", "--notriggers", package]
    require(run(argv, 600), "driver-install-failed", "{0} could not be unpacked.".format(package))


def _ready(stage: Stage, kernel: str) -> str:
    return os.path.join(stage.folder, "ready", kernel)


def _make_ready(stage: Stage, kernel: str) -> None:
    """The modules as make leaves them, without the compression that DKMS may have added."""
    unfinished = os.path.join(stage.folder, "unfinished")
    delete(unfinished)
    os.mkdir(unfinished)
    for module in glob.glob(stage.build_of(kernel) + "/*/module/*.ko*"):
        copy = shutil.copy(module, unfinished)
        decompress = DECOMPRESSORS.get(os.path.splitext(copy)[1])
        if decompress:
            require(run(decompress + [copy], 600))
    os.renames(unfinished, _ready(stage, kernel))
