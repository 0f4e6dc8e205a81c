# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVIDIA's archives and wheels, each unpacked into a folder of its own that appears whole or not at all."""

import glob
import os
import zipfile
from typing import Any, Dict

from ..core import trees
from ..core.changes import Changes
from ..core.commands import require, run
from ..core.deleting import delete
from ..core.files import locked, read_text
from ..core.findings import Problem
from ..core.ledger import read_bytes

TIMEOUT = 1800
UNITS = "/etc/systemd/system"


def unpack(src: str, dest: str, changes: Changes) -> Dict[str, Any]:
    if changes.check_mode or os.path.isdir(dest):
        return {"changed": not os.path.isdir(dest)}
    staging = os.path.join(os.path.dirname(dest), ".unpack-" + os.path.basename(dest))
    with locked(os.path.join(changes.ledger.folder, "unpack.lock"), TIMEOUT):
        changes.claim("trees", dest)
        delete(staging)
        umask = os.umask(0o022)
        try:
            os.makedirs(staging)
            _extract(src, staging)
            top = _top_of(staging, src)
            _complete_layout(top)
            os.rename(top, dest)
            trees.seal(dest, changes.component, changes.ledger)
        finally:
            os.umask(umask)
            delete(staging)
    return {"changed": True}


def remove(dest: str, changes: Changes) -> Dict[str, Any]:
    going = trees.our_part(dest, changes.ledger)
    if going and not changes.check_mode:
        trees.remove(dest, changes.ledger)
    shown = "".join("deleted: {0}/{1}\n".format(dest, name) for name in going)
    return {"changed": bool(going), "diff": {"prepared": shown}}


def link_files(source: str, target: str, changes: Changes) -> None:
    """Show each file of a folder in another. A configuration that the site wrote stays in its place."""
    for path in sorted(glob.glob(os.path.join(glob.escape(source), "*"))):
        link = os.path.join(target, os.path.basename(path))
        if os.path.islink(link) or not (os.path.isfile(link) and link.endswith((".cfg", ".conf"))):
            changes.link(link, path)


def copy_units(source: str, changes: Changes) -> None:
    """Copies, since systemd reads its units before /opt may be mounted. One that the site wrote or edited stays."""
    for path in sorted(glob.glob(os.path.join(glob.escape(source), "*.service"))):
        unit = os.path.join(UNITS, os.path.basename(path))
        if os.path.islink(unit) and os.readlink(unit).startswith("/opt/gpufleet/"):
            changes.remove(unit)
        elif os.path.islink(unit) or read_bytes(unit) not in (None, changes.ledger.written(changes.component, unit)):
            continue
        changes.edit(unit, read_text(path) or "", 0o644)


def _extract(src: str, folder: str) -> None:
    if src.endswith((".whl", ".zip")):
        with zipfile.ZipFile(src) as archive:
            archive.extractall(folder)
    else:
        require(run(["tar", "--extract", "--no-same-owner", "--file", src, "--directory", folder], TIMEOUT))


def _top_of(staging: str, src: str) -> str:
    """The folder that holds bin, lib or include: one level down in an archive, two in a wheel."""
    for folder, names, _files in os.walk(staging):
        if {"bin", "sbin", "lib", "lib64", "include"} & set(names):
            return folder
    raise Problem("file-unusable", "{0} holds no programs or libraries.".format(src))


def _complete_layout(top: str) -> None:
    """Old archives say lib64, and wheels lack the unversioned names that a linker asks for."""
    lib = os.path.join(top, "lib")
    if not os.path.exists(lib) and os.path.isdir(lib + "64"):
        os.symlink("lib64", lib)
    for library in sorted(glob.glob(os.path.join(glob.escape(lib), "*.so.*"))):
        plain = library[: library.rindex(".so.") + 3]
        if not os.path.lexists(plain):
            os.symlink(os.path.basename(library), plain)
