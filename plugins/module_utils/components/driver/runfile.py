# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVIDIA's .run installer: the flags of each generation, and a check of what it really left behind."""

import contextlib
import os
from typing import Any, Dict, List, NamedTuple, Optional

from ...core.changes import Changes
from ...core.commands import Result, require, run
from ...core.files import locked, read_text
from ...core.findings import Problem
from ...core.scratch import scratch_folder
from ...core.versions import at_least
from ...system import installer_log
from . import dkms, loading
from .facts import Driver
from .places import DRIVER_LOCK

LOG = "/var/log/nvidia-installer.log"
RECORD = "/var/lib/nvidia/log"
UNINSTALLER = "/usr/bin/nvidia-uninstall"


class Request(NamedTuple):
    src: str
    version: str
    flavor: str
    kernel: str
    compiler: Optional[str]
    ignore_compiler_mismatch: bool
    extra_flags: List[str]
    timeout: int


def installer_flags(request: Request) -> List[str]:
    """An unknown flag is fatal, so each is given only to the releases that have it."""
    version = request.version
    # With a kernel named, most generations leave the modules unloaded. We load them, and explain a failure.
    flags = ["--silent", "--dkms", "--kernel-name=" + request.kernel]
    if at_least(version, "555.42.02"):
        # From 615 the open modules are all there is, and the flag is not known to have survived.
        flags += [] if at_least(version, "615") else ["--kernel-module-type=" + request.flavor]
    elif request.flavor == "open":
        flags.append("-m=kernel-open")
    if request.ignore_compiler_mismatch and not at_least(version, "515"):
        flags.append("--no-cc-version-check")
    if at_least(version, "545.23.06"):
        flags.append("--no-rebuild-initramfs")
    if at_least(version, "550.40.07"):
        flags.append("--skip-module-load")
    return flags + request.extra_flags


def shortcomings(facts: Driver, version: str, flavor: str, kernel: str) -> List[str]:
    """What keeps the node from having this driver whole. The installer's exit status does not tell."""
    found = [
        ("the libraries are", facts["library_version"], version),
        ("the module on disk is", facts["on_disk_version"], version),
        ("the module's flavour is", facts["on_disk_flavor"], flavor),
        ("the installer's record says", facts["runfile_version"], version),
    ]
    wrong = ["{0} {1}, not {2}".format(what, have or "missing", want) for what, have, want in found if have != want]
    if not dkms.is_installed(facts["dkms"] or (), version, kernel):
        wrong.append("DKMS has not installed {0} for {1}".format(version, kernel))
    if facts["smi"]["status"] == "absent":
        wrong.append("nvidia-smi is missing")
    return wrong


def install(request: Request, force: bool, changes: Changes) -> Dict[str, Any]:
    wanted = (request.version, request.flavor, request.kernel)
    if changes.check_mode:
        return {"changed": force or bool(shortcomings(loading.observe(), *wanted))}
    # An installer outlives a killed controller and keeps the lock, so the next run waits and then looks again.
    with locked(DRIVER_LOCK, request.timeout) as lock:
        facts = loading.observe()
        if not force and not shortcomings(facts, *wanted):
            return {"changed": False}
        _refuse_rivals(facts)
        stopped = loading.unload_or_refuse(facts)
        changes.claim("runfiles", request.version)
        result = _run_installer(request, lock)
        wrong = shortcomings(loading.observe(), *wanted)
        if wrong or not result.ok:
            if loading.observe()["on_disk_version"] == facts["loaded_version"]:
                loading.resume_after_failure()
            raise explained(result, wrong)
    return {"changed": True, "stopped": stopped}


def uninstall(check_mode: bool, timeout: int) -> Dict[str, Any]:
    """The uninstaller exits 0 whatever happened, so its record has to be gone afterwards."""
    if check_mode or not os.path.exists(RECORD):
        return {"changed": os.path.exists(RECORD)}
    with locked(DRIVER_LOCK, timeout) as lock:
        loading.unload_or_refuse(loading.observe())
        result = require(run([UNINSTALLER, "--silent"], timeout, pass_fds=[lock]), "driver-install-failed")
        if os.path.exists(RECORD):
            raise Problem("driver-install-failed", "nvidia-uninstall left the driver in place.", result.tail())
    return {"changed": True}


def _refuse_rivals(facts: Driver) -> None:
    for name in loading.RIVAL_MODULES:
        if name in (facts["modules"] or ()):
            raise Problem(
                "nouveau-bound" if name == "nouveau" else "other-driver-bound",
                "The module {0} is still loaded.".format(name),
                fix="Add module_blacklist={0} to the kernel's command line, reboot, and run again.".format(name),
            )


def _run_installer(request: Request, lock: int) -> Result:
    # A failure before the installer opens its log must not be explained from an earlier run's.
    with contextlib.suppress(FileNotFoundError):
        os.replace(LOG, LOG + ".old")
    with scratch_folder("driver") as folder:
        environment = dict({"CC": request.compiler} if request.compiler else {}, TMPDIR=folder)
        # The wrapper knows --tmpdir only as two words.
        argv = ["sh", request.src, "--tmpdir", folder] + installer_flags(request)
        return run(argv, request.timeout, environment, cwd=folder, pass_fds=[lock])


def explained(result: Result, wrong: List[str]) -> Problem:
    cause = installer_log.explain((read_text(LOG) or "") + "\n" + result.output)
    if cause:
        return Problem(cause["id"], cause["message"], cause["evidence"], cause["fix"])
    said = "reported success, but the driver is not whole" if result.ok else "failed"
    return Problem("driver-install-failed", "NVIDIA's installer {0}.".format(said), wrong + result.tail())
