# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A modulefile for each toolkit, Open MPI and environment, in the Tcl that Lmod and Environment Modules both read."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from ...module_utils.components.environments.frameworks import FRAMEWORKS
from ...module_utils.core.findings import Problem
from ...module_utils.core.versions import leading
from ..planner.draft import Draft
from ..planner.parts import ManagedFile

SECTIONS = {"modulefiles": dict[str, list[ManagedFile]] | None}
COMPONENTS = ("cuda", "openmpi", *FRAMEWORKS)
# It sorts after the profiles of Lmod and Environment Modules, which set their own folders only if there are none yet.
PROFILE = "/etc/profile.d/zz-gpufleet-modules-{}.sh"
USE = """# Written by gpufleet.
case ":${{MODULEPATH-}}:" in *:{0}:*) ;; *) export MODULEPATH="${{MODULEPATH:+$MODULEPATH:}}"{0} ;; esac
"""


def plan_modulefiles(draft: Draft) -> None:
    """By component, so that each goes with what it describes."""
    folder = draft.settings["cuda_modulefiles_dir"].rstrip("/")
    if not folder.startswith("/") or ":" in folder:
        raise Problem("setting-invalid", "cuda_modulefiles_dir has to be an absolute path without a colon.")
    files: dict[str, dict[str, str]] = {component: {} for component in COMPONENTS}
    for component, name, text in _modules(draft) if draft.settings["cuda_modulefiles"] else ():
        files[component] |= {f"{folder}/{name}": text, PROFILE.format(component): USE.format(shlex.quote(folder))}
    planned = {}
    for component, wanted in files.items():
        ours = [path for path in draft.node.ours(component, "files") if path.startswith(folder + "/")]
        ours += [PROFILE.format(component)] * (PROFILE.format(component) in draft.node.ours(component, "files"))
        # A toolkit that the inventory no longer names stays on the node, and users' scripts still load it.
        going = [] if draft.settings["cuda_modulefiles"] else ours
        planned[component] = [ManagedFile(path=path, content=text) for path, text in wanted.items()]
        planned[component] += [ManagedFile(path=path) for path in going]
    draft.plan["modulefiles"] = planned if any(planned.values()) else None


def _modules(draft: Draft) -> Iterator[tuple[str, str, str]]:
    plan = draft.plan
    for toolkit in plan["toolkits"]:
        path = toolkit["path"]
        paths = {"PATH": [f"{path}/bin"], "LD_LIBRARY_PATH": [f"{path}/lib64"]}
        text = _text(f"CUDA {toolkit['version']}", "cuda", paths, {"CUDA_HOME": path, "CUDA_PATH": path})
        yield "cuda", f"cuda/{leading(toolkit['version'], 2)}", text
    if mpi := plan["openmpi"]:
        paths = {"PATH": [f"{mpi['prefix']}/bin"], "LD_LIBRARY_PATH": [f"{mpi['prefix']}/lib"]}
        text = _text(f"Open MPI {mpi['version']}", "openmpi", paths, {"MPI_HOME": mpi["prefix"]})
        yield "openmpi", f"openmpi/{mpi['version']}", text
    for environment in plan["environments"]:
        paths = {"PATH": [f"{environment['path']}/bin"], "LD_LIBRARY_PATH": environment["library_path"]}
        values, horovod = {"CONDA_PREFIX": environment["path"], **environment["variables"]}, environment["horovod"]
        if "cuda" in environment:
            cuda = environment["cuda"]["path"]
            paths["PATH"].append(f"{cuda}/bin")
            values |= {"CUDA_HOME": cuda, "XLA_FLAGS": f"--xla_gpu_cuda_data_dir={cuda}"}
        if horovod:
            paths = {
                name: [*paths[name], f"{horovod['mpi']}/{end}"] for name, end in zip(paths, ("bin", "lib"), strict=True)
            }
            values |= {"NCCL_SOCKET_IFNAME": f"={horovod['interface']}"} if horovod["interface"] else {}
        text = _text(environment["title"], "environment", paths, values)
        yield environment["framework"], f"environment/{environment['name']}", text


def _text(title: str, family: str, paths: Mapping[str, Sequence[str]], values: Mapping[str, str]) -> str:
    lines = ["#%Module", "# Written by gpufleet.", f"module-whatis {_word(title)}", f"conflict {family}"]
    lines += [f"prepend-path {name} {_word(':'.join(folders))}" for name, folders in paths.items() if folders]
    return "\n".join(lines + [f"setenv {name} {_word(value)}" for name, value in values.items()]) + "\n"


def _word(text: str) -> str:
    return '"' + re.sub(r'([\\"$\[\]])', r"\\\1", text) + '"'
