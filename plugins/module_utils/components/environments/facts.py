# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Facts about MPI and about Python environments with TensorFlow. No environment's Python is started."""

import os
import re
from typing import Any, Dict, List, Optional

from ...builds import layout
from ...system.host import Host
from ...system.interconnect import acs_bridges, interfaces

# Users' homes are left out: they may be many, and on a network file system that hangs.
CONDA_HOMES = ("/opt/conda", "/opt/*conda3", "/opt/*forge3", "/root/*conda3", "/root/*forge3", "/root/micromamba")
WATCHED = ("tensorflow", "tensorflow_gpu", "nvidia_tensorflow", "numpy", "protobuf", "horovod")
# What a remote rank finds, since it starts without a login shell.
SSH_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
MAX_ENVIRONMENTS = 100


def collect(host: Host) -> Dict[str, Any]:
    trees = host.glob(layout.ENVIRONMENT_TREES + "/*") + host.glob(layout.ROOT + "/openmpi-*")
    return {
        "mpi": _mpi(host),
        "training": {
            "conda": _conda(host),
            "environments": [_environment(host, path) for path in _environment_paths(host)],
            "trees": {tree: layout.tree_build(host.path(tree)) for tree in trees},
            "horovod_builds": {tree: horovod_build(host, tree) for tree in trees if horovod_build(host, tree)},
            "builds": [os.path.basename(path) for path in host.glob(layout.BUILDS + "/*")],
            "openmpi_link": _link_state(host, layout.OPENMPI),
            "openmpi_cuda": _is_cuda_aware(host),
            "interfaces": interfaces(host),
            "acs_bridges": acs_bridges(host),
        },
    }


def _is_cuda_aware(host: Host) -> bool:
    inputs = layout.read_json(host.path(os.path.join(layout.OPENMPI, layout.MANIFEST))).get("inputs") or {}
    return any(flag.startswith("--with-cuda") for flag in inputs.get("flags", ()))


def _link_state(host: Host, path: str) -> Optional[str]:
    """Where a path leads, which for a real folder is itself; None if nothing is there."""
    return host.resolve(path) if os.path.lexists(host.path(path)) else None


def _mpi(host: Host) -> Optional[Dict[str, Any]]:
    candidates = [folder + "/mpirun" for folder in SSH_PATH + (layout.OPENMPI + "/bin", "/usr/lib64/openmpi/bin")]
    mpirun = next((path for path in candidates if host.exists(path)), None)
    if not mpirun:
        return None
    prefix = os.path.dirname(os.path.dirname(host.resolve(mpirun)))
    manifest = layout.read_json(host.path(os.path.join(prefix, layout.MANIFEST)))
    files = (prefix + "/etc/openmpi-mca-params.conf", "/etc/openmpi/openmpi-mca-params.conf")
    settings = "\n".join(host.read(path) or "" for path in files)
    on_path = any(host.exists(folder + name) for folder in SSH_PATH for name in ("/orted", "/prted"))
    facts = {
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


def _conda(host: Host) -> Optional[str]:
    folders = [home + "/bin" for pattern in CONDA_HOMES for home in host.glob(pattern)] + list(SSH_PATH)
    tools = [layout.MICROMAMBA] + [folder + name for name in ("/micromamba", "/mamba", "/conda") for folder in folders]
    return next((tool for tool in tools if os.access(host.path(tool), os.X_OK) and not host.doubt(tool)), None)


def _environment_paths(host: Host) -> List[str]:
    patterns = [layout.ENVIRONMENTS + "/*", "/root/.conda/envs/*"] + [home + "/envs/*" for home in CONDA_HOMES]
    paths = [path for pattern in patterns for path in host.glob(pattern)]
    if len(paths) > MAX_ENVIRONMENTS:
        host.could_not_check("conda environments", "only the first {0} were read".format(MAX_ENVIRONMENTS))
    return paths[:MAX_ENVIRONMENTS]


def _environment(host: Host, path: str) -> Dict[str, Any]:
    tree = host.resolve(path)
    site = tree + "/lib/python3*/site-packages"
    packages = {}
    for record in host.glob(site + "/*.dist-info"):
        name, _dash, version = os.path.basename(record)[: -len(".dist-info")].partition("-")
        if name.lower() in WATCHED:
            packages[name.lower()] = version
    activation = host.read(tree + "/etc/conda/activate.d/gpufleet-cuda.sh") or ""
    libraries = re.search(r"^export LD_LIBRARY_PATH=([^$\"\s]+)", activation, re.MULTILINE)
    return {
        "name": os.path.basename(path),
        "path": path,
        "tree": tree,
        "ours": os.path.dirname(path) == layout.ENVIRONMENTS and os.path.dirname(tree) == layout.ENVIRONMENT_TREES,
        "packages": packages,
        "own_cuda": bool(host.glob(tree + "/lib/libcudart.so*") or host.glob(site + "/nvidia/cuda_runtime")),
        "missing_folders": [item for item in libraries.group(1).split(":") if not host.exists(item)]
        if libraries
        else [],
        "horovod_extension": bool(host.glob(site + "/horovod/tensorflow/mpi_lib*.so")),
        "horovod_built_for": _horovod_built_for(host, site),
    }


def _horovod_built_for(host: Host, site: str) -> Optional[str]:
    """The version of TensorFlow that Horovod's build saw."""
    for path in host.glob(site + "/horovod/metadata.json")[:1]:
        return layout.read_json(host.path(path)).get("tensorflow")
    return None


def horovod_build(host: Host, tree: str) -> Optional[str]:
    """Which of our builds is installed and whole, from pip's own record of where it took the wheel."""
    site = tree + "/lib/python3*/site-packages"
    if not host.glob(site + "/horovod/tensorflow/mpi_lib*.so"):
        return None
    for path in host.glob(site + "/horovod-*.dist-info/direct_url.json")[:1]:
        return os.path.basename(os.path.dirname(layout.read_json(host.path(path)).get("url", "")))
    return None
