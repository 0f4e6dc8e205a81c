# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Facts about MPI and about Python environments. No environment's Python is started."""

import glob
import os
import re
from typing import Any, Dict, List, Optional

from ...builds import layout
from ...core.typed import TypedDict
from ...system.host import Host
from ...system.interconnect import acs_bridges, interfaces
from ..openmpi.facts import SSH_PATH, is_cuda_aware, mpi
from . import installed
from .installed import Build

# Users' homes are left out: they may be many, and on a network file system that hangs.
CONDA_HOMES = ("/opt/conda", "/opt/*conda3", "/opt/*forge3", "/root/*conda3", "/root/*forge3", "/root/micromamba")
WATCHED = ("tensorflow", "tensorflow_gpu", "nvidia_tensorflow", "numpy", "protobuf", "horovod")
MAX_ENVIRONMENTS = 100


class FoundEnvironment(TypedDict):
    name: str
    path: str
    tree: str
    ours: bool
    packages: Dict[str, str]
    own_cuda: bool
    missing_folders: List[str]
    horovod_extension: bool
    horovod_built_for: Optional[str]
    # Read only in our own, and in those of gpufleet_python_paths.
    builds: List[Build]


class Training(TypedDict):
    conda: Optional[str]
    environments: List[FoundEnvironment]
    # By tree: the build that it holds, and the Horovod in it.
    trees: Dict[str, str]
    horovod_builds: Dict[str, Optional[str]]
    builds: List[str]
    openmpi_link: Optional[str]
    openmpi_cuda: bool
    interfaces: Optional[List[Dict[str, Any]]]
    acs_bridges: Optional[List[str]]


def collect(host: Host) -> Dict[str, Any]:
    trees = host.glob(layout.ENVIRONMENT_TREES + "/*") + host.glob(layout.ROOT + "/openmpi-*")
    training = Training(
        conda=_conda(host),
        environments=[_environment(host, path) for path in _environment_paths(host)],
        trees={tree: layout.tree_build(host.path(tree)) for tree in trees},
        horovod_builds={tree: horovod_build(host, tree) for tree in trees if horovod_build(host, tree)},
        builds=[os.path.basename(path) for path in host.glob(layout.BUILDS + "/*")],
        openmpi_link=_link_state(host, layout.OPENMPI),
        openmpi_cuda=is_cuda_aware(host),
        interfaces=interfaces(host),
        acs_bridges=acs_bridges(host),
    )
    return {"mpi": mpi(host), "training": training}


def _link_state(host: Host, path: str) -> Optional[str]:
    """Where a path leads, which for a real folder is itself; None if nothing is there."""
    return host.resolve(path) if os.path.lexists(host.path(path)) else None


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


def subject(path: str) -> str:
    return "the Python packages in " + path


def why_unread(error: Exception) -> str:
    if isinstance(error, OSError):
        return "{0}: {1}".format(error.filename, error.strerror)
    return str(error)


def _environment(host: Host, path: str) -> FoundEnvironment:
    environment = described(host, path, [])
    if environment["ours"] and host.exists(environment["tree"]):
        try:
            environment["builds"] = installed.builds(host.path(environment["tree"]))
        except (OSError, installed.NotReadableError) as error:
            host.could_not_check(subject(path), why_unread(error))
    return environment


def described(host: Host, path: str, builds: List[Build]) -> FoundEnvironment:
    tree = host.resolve(path)
    ours = os.path.dirname(path) == layout.ENVIRONMENTS and os.path.dirname(tree) == layout.ENVIRONMENT_TREES
    site = glob.escape(tree) + "/lib/python3*/site-packages"
    packages = {}
    for record in host.glob(site + "/*.dist-info"):
        name, _dash, version = os.path.basename(record)[: -len(".dist-info")].partition("-")
        if name.lower() in WATCHED:
            packages[name.lower()] = version
    activation = (ours and host.read(tree + "/etc/conda/activate.d/gpufleet-cuda.sh")) or ""
    libraries = re.search(r"^export LD_LIBRARY_PATH=([^$\"\s]+)", activation, re.MULTILINE)
    return {
        "name": os.path.basename(path),
        "path": path,
        "tree": tree,
        "ours": ours,
        "packages": packages,
        "own_cuda": bool(
            host.glob(glob.escape(tree) + "/lib/libcudart.so*") or host.glob(site + "/nvidia/cuda_runtime")
        ),
        "missing_folders": [item for item in libraries.group(1).split(":") if not host.exists(item)]
        if libraries
        else [],
        "horovod_extension": bool(host.glob(site + "/horovod/tensorflow/mpi_lib*.so")),
        "horovod_built_for": _horovod_built_for(host, site),
        "builds": builds,
    }


def _horovod_built_for(host: Host, site: str) -> Optional[str]:
    """The version of TensorFlow that Horovod's build saw."""
    for path in host.glob(site + "/horovod/metadata.json")[:1]:
        if os.path.isfile(host.path(path)):
            return str(layout.read_json(host.path(path)).get("tensorflow") or "") or None
    return None


def horovod_build(host: Host, tree: str) -> Optional[str]:
    """Which of our builds is installed and whole, from pip's own record of where it took the wheel."""
    site = tree + "/lib/python3*/site-packages"
    if not host.glob(site + "/horovod/tensorflow/mpi_lib*.so"):
        return None
    for path in host.glob(site + "/horovod-*.dist-info/direct_url.json")[:1]:
        return os.path.basename(os.path.dirname(layout.read_json(host.path(path)).get("url", "")))
    return None
