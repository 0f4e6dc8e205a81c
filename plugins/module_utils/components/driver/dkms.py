# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Building the driver's modules with DKMS."""

import glob
import os
from typing import Any, Dict, Iterable, List, Optional

from ...core.commands import Result, run
from ...core.deleting import delete
from ...core.files import locked, read_text
from ...core.findings import Problem
from ...system import boot, installer_log
from .places import DRIVER_LOCK

TREE = "/var/lib/dkms"


def is_installed(entries: Iterable[Dict[str, Any]], version: str, kernel: str) -> bool:
    return any(
        item["version"] == version and item["kernel"] == kernel and item["state"].startswith("installed")
        for item in entries
    )


def stale_trees(tree: str = TREE) -> List[str]:
    """A version whose source is gone makes every dkms command fail, the automatic rebuilds too."""
    links = glob.glob(os.path.join(tree, "nvidia*", "*", "source"))
    return sorted(os.path.dirname(link) for link in links if not os.path.exists(os.path.join(link, "dkms.conf")))


def remove_stale_trees(check_mode: bool) -> List[str]:
    stale = stale_trees()
    for folder in () if check_mode else stale:
        delete(folder)
        for link in glob.glob(os.path.join(os.path.dirname(folder), "kernel-*")):
            if not os.path.exists(link):
                os.unlink(link)
    return stale


def registered_name(version: str) -> Optional[str]:
    """Distributions register the driver as nvidia-srv or nvidia-current too."""
    found = sorted(glob.glob(os.path.join(TREE, "nvidia*", glob.escape(version), "source")))
    return found[0].split(os.sep)[-3] if found else None


def build(version: str, kernel: str, timeout: int) -> None:
    name = registered_name(version)
    if not name:
        raise Problem("module-missing-for-kernel", "DKMS has no source of driver {0}.".format(version))
    result = run(["dkms", "install", "--force", "-m", name, "-v", version, "-k", kernel], timeout)
    if not result.ok:
        raise build_failure(result, os.path.join(TREE, name, version), kernel)


def build_failure(result: Result, folder: str, kernel: str) -> Problem:
    """`folder` is the version's own, in a DKMS tree."""
    log = read_text(os.path.join(folder, "build", "make.log")) or ""
    cause = installer_log.explain_build(log)
    return Problem(
        cause["id"] if cause else "driver-install-failed",
        "DKMS could not build driver {0} for kernel {1}.".format(os.path.basename(folder), kernel),
        cause["evidence"] if cause else result.tail(8) + log.splitlines()[-10:],
    )


def ensure_built(
    version: Optional[str], kernels: Optional[List[str]], timeout: int, check_mode: bool
) -> Dict[str, Any]:
    removed = remove_stale_trees(check_mode)
    kernels = boot.kernels_to_build_for() if kernels is None else kernels
    missing = [release for release in kernels if version and _version_on_disk(release) != version]
    if version and missing and not check_mode:
        with locked(DRIVER_LOCK, timeout):
            for release in missing:
                build(version, release, timeout)
    diff = {"prepared": "".join("deleted: {0}\n".format(folder) for folder in removed)}
    return {"changed": bool(removed or missing), "built": missing, "removed": removed, "diff": diff}


def _version_on_disk(kernel: str) -> Optional[str]:
    """Debian's packages call the module nvidia-current."""
    answers = (run(["modinfo", "-k", kernel, "-F", "version", name]) for name in ("nvidia", "nvidia-current"))
    return next((answer.stdout.strip() for answer in answers if answer.ok), None)
