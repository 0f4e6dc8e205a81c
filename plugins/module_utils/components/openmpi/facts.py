# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which MPI a remote rank would find on the node, and how it is set up."""

import os
import re
from typing import Optional

from ...builds import layout
from ...core.typed import TypedDict
from ...system.host import Host

# What a remote rank finds, since it starts without a login shell.
SSH_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


class Mpi(TypedDict):
    mpirun: str
    prefix: str
    ours: bool
    version: Optional[str]
    daemon_on_path: bool
    prefix_by_default: Optional[bool]
    interface_chosen: bool


def is_cuda_aware(host: Host) -> bool:
    inputs = layout.read_json(host.path(os.path.join(layout.OPENMPI, layout.MANIFEST))).get("inputs") or {}
    return any(flag.startswith("--with-cuda") for flag in inputs.get("flags", ()))


def mpi(host: Host) -> Optional[Mpi]:
    candidates = [folder + "/mpirun" for folder in SSH_PATH + (layout.OPENMPI + "/bin", "/usr/lib64/openmpi/bin")]
    mpirun = next((path for path in candidates if host.exists(path)), None)
    if not mpirun:
        return None
    prefix = os.path.dirname(os.path.dirname(host.resolve(mpirun)))
    manifest = layout.read_json(host.path(os.path.join(prefix, layout.MANIFEST)))
    files = (prefix + "/etc/openmpi-mca-params.conf", "/etc/openmpi/openmpi-mca-params.conf")
    settings = "\n".join(host.read(path) or "" for path in files)
    on_path = any(host.exists(folder + name) for folder in SSH_PATH for name in ("/orted", "/prted"))
    facts: Mpi = {
        "mpirun": mpirun,
        "prefix": prefix,
        "ours": bool(manifest),
        "version": manifest["inputs"]["version"] if manifest else _open_mpi_version(host, mpirun),
        "daemon_on_path": on_path,
        "prefix_by_default": True if manifest else None,
        "interface_chosen": bool(re.search(r"^\s*btl_tcp_if_(in|ex)clude\s*=", settings, re.MULTILINE)),
    }
    # ompi_info loads every plugin, so it is asked only when its answer matters.
    if facts["version"] and not manifest and not on_path:
        config = host.run([prefix + "/bin/ompi_info", "--config", "--parsable"]).stdout
        answer = re.search(r"^mpirun:prefix_by_default:(yes|no)", config, re.MULTILINE)
        facts["prefix_by_default"] = answer.group(1) == "yes" if answer else None
    return facts


def _open_mpi_version(host: Host, mpirun: str) -> Optional[str]:
    """None for another kind of MPI."""
    said = host.run([mpirun, "--version"])
    if not said.ok:
        host.could_not_check("MPI", " ".join(said.tail(2)))
    version = re.search(r"\((?:Open MPI|OpenRTE)\) (\S+)", said.output)
    return version.group(1) if version else None
