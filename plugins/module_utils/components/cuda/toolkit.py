# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The CUDA runfile, toolkit only, and the choice of a node's default toolkit."""

import contextlib
import glob
import os
import re
from typing import Any, Dict, Iterable, List

from ...core import trees
from ...core.changes import Changes
from ...core.commands import Result, require, run
from ...core.files import link_atomically, locked, read_text, write_atomically
from ...core.findings import Finding, Problem
from ...core.scratch import scratch_folder
from ...core.versions import at_least, leading, version_key
from ...system import installer_log
from ...system.host import Host
from .facts import toolkit_version
from .on_path import DEFAULT_LINK, LOADER_FILE, LOADER_FOLDER, PROFILE_FILE, files_for, is_cache_stale

LOG = "/var/log/cuda-installer.log"
# nvcc is among the first files that the installer writes, so nothing of its own shows that it was cut short.
UNFINISHED = ".gpufleet-unfinished"
LOCK = "/run/gpufleet/cuda.lock"


def installer_flags(version: str, path: str, scratch: str) -> List[str]:
    """Never --driver, and never a bare --silent, which would install the bundled driver too."""
    flags = ["--silent", "--toolkit", "--toolkitpath=" + path, "--override", "--tmpdir=" + scratch]
    if at_least(version, "10.1"):
        flags.append("--no-man-page")
    if leading(version, 2) in ("10.1", "10.2"):
        flags.append("--defaultroot=" + path)  # or cuBLAS lands in system folders, over another toolkit's
    return flags


def install(src: str, version: str, path: str, timeout: int, changes: Changes) -> Dict[str, Any]:
    if changes.check_mode:
        going = trees.our_part(path, changes.ledger) if _is_ours(path, changes) else []
        shown = "".join("replaced or deleted: {0}/{1}\n".format(path, name) for name in going)
        return {"changed": False} if _is_whole(version, path) else {"changed": True, "diff": {"prepared": shown}}
    with locked(LOCK, timeout) as lock:
        if _is_whole(version, path):
            return {"changed": False}
        with contextlib.ExitStack() as stack:
            findings: List[Finding] = []
            # Into anyone else's folder the toolkit is merely added.
            if _is_ours(path, changes):
                findings = stack.enter_context(trees.replacing(path, changes.component, changes.ledger))
            write_atomically(os.path.join(path, UNFINISHED), b"")
            _install_and_check(src, version, path, timeout, lock, changes)
        os.unlink(os.path.join(path, UNFINISHED))
    return {"changed": True, "findings": findings}


def _install_and_check(src: str, version: str, path: str, timeout: int, lock: int, changes: Changes) -> None:
    default = os.readlink(DEFAULT_LINK) if os.path.islink(DEFAULT_LINK) else None
    loader_files = set(glob.glob(LOADER_FOLDER + "/*"))
    try:
        result = _run_installer(src, version, path, timeout, lock)
    finally:
        # The installer points the link at whatever it installed last.
        if default:
            link_atomically(DEFAULT_LINK, default)
        elif os.path.islink(DEFAULT_LINK):
            os.unlink(DEFAULT_LINK)
        changes.claim("trees", *(set(glob.glob(LOADER_FOLDER + "/*")) - loader_files))
    nvcc = run([path + "/bin/nvcc", "--version"])
    if not result.ok or "release {0},".format(leading(version, 2)) not in nvcc.stdout:
        raise _explained(version, result, nvcc)


def make_default(path: str, libraries: Iterable[str], changes: Changes, on_path: bool = True) -> Dict[str, Any]:
    """Point the link, PATH and the loader at a toolkit, and show the libraries inside it, where builds look."""
    if not os.path.isdir(DEFAULT_LINK) or os.path.realpath(DEFAULT_LINK) != os.path.realpath(path):
        changes.link(DEFAULT_LINK, path)
    _link_libraries(path, list(libraries), changes)
    if on_path:
        for file, content in files_for(path).items():
            changes.write(file, content)
    else:
        # NVIDIA's installer adds each toolkit to the loader's path too.
        installers = [name for name in changes.ledger.ours("trees") if os.path.dirname(name) == LOADER_FOLDER]
        for file in (LOADER_FILE, PROFILE_FILE):
            changes.remove(file)
        for file in filter(os.path.exists, installers):
            changes.paths.append(file)
            if not changes.check_mode:
                os.unlink(file)
    if not changes.check_mode and (changes.paths or is_cache_stale(Host(), path)):
        require(run(["ldconfig"], 300))
        changes.paths.append("/etc/ld.so.cache")
    return changes.result()


def _link_libraries(toolkit: str, libraries: List[str], changes: Changes) -> None:
    for source, target in (("include", "include"), ("lib", "lib64")):
        wanted = {
            os.path.join(toolkit, target, os.path.basename(file)): file
            for library in libraries
            for file in glob.glob(os.path.join(glob.escape(library), source, "*"))
            if os.path.isfile(file)
        }
        # Links into another release of a wanted library would mix two versions.
        families = tuple(library[: library.index("-", library.rindex("/")) + 1] for library in libraries)
        for link in glob.glob(os.path.join(glob.escape(toolkit), target, "*")) if families else ():
            if link not in wanted and os.path.islink(link) and os.readlink(link).startswith(families):
                changes.remove(link)
        for link, file in sorted(wanted.items()):
            changes.link(link, file)


def _is_whole(version: str, path: str) -> bool:
    found = None if os.path.exists(os.path.join(path, UNFINISHED)) else toolkit_version(Host(), path)
    if not found or leading(found, 2) != leading(version, 2):
        return False
    # A third part of two or more digits is a build number or a date, and says nothing of the update.
    return found == version or len(version_key(found)) < 3 or version_key(found)[2] > 9


def _is_ours(path: str, changes: Changes) -> bool:
    claimed, listed = (path in changes.ledger.ours(section) for section in ("trees", "listed_trees"))
    return not os.path.lexists(path) or (claimed and trees.is_still_ours(path, listed))


def _run_installer(src: str, version: str, path: str, timeout: int, lock: int) -> Result:
    # The installer crashes on a log that another user left in /tmp, and an old log would explain the wrong run.
    for log in (LOG, "/tmp/cuda-installer.log"):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(log)
    with scratch_folder("cuda") as folder:
        # Up to 10.0 the installer is Perl that expects its own folder on the search path, as before Perl 5.26.
        environment = {"TMPDIR": folder, "PERL5LIB": ".", **_old_libxml2(folder)}
        argv = ["env", "-u", "DISPLAY", "-u", "SUDO_USER", "sh", src] + installer_flags(version, path, folder)
        return run(argv, timeout, environment, cwd=folder, pass_fds=[lock])


def _old_libxml2(folder: str) -> Dict[str, str]:
    """The installer asks for libxml2.so.2. Where only its successor is packaged, the installer alone gets that."""
    known = dict(re.findall(r"(libxml2\.so\.\d+) \([^)]*64[^)]*\) => (.+)", run(["ldconfig", "-p"]).stdout))
    if not known or "libxml2.so.2" in known:
        return {}
    os.symlink(known[max(known)], folder + "/libxml2.so.2")
    return {"LD_LIBRARY_PATH": folder}


def _explained(version: str, result: Result, nvcc: Result) -> Problem:
    cause = installer_log.explain_cuda((read_text(LOG) or "") + "\n" + result.output)
    if cause:
        return Problem(cause["id"], cause["message"], cause["evidence"], cause["fix"])
    return Problem("cuda-install-failed", "CUDA {0} did not install.".format(version), result.tail() + nvcc.tail(3))
