# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Horovod's wheel, built against one environment and one Open MPI, and tried before anything installs it."""

import glob
import os
import re
import shlex
from typing import Any, Dict, List

from ...builds import conda
from ...builds.job import Job, parallel_jobs
from ...core.commands import search_path
from ...core.deleting import delete
from ...core.files import link_atomically, write_atomically
from ...core.findings import Problem

INPUTS = "horovod-build-inputs"
NOT_LOADABLE = "horovod-not-loadable"
MIB_PER_JOB = 2048
# Even without GPU operations, Horovod's CMake takes up any nvcc that it finds, and fails if that one dislikes gcc.
CMAKE_WITHOUT_CUDA = """#!/bin/sh
[ "$1" = --build ] || set -- "$@" -DCMAKE_CUDA_COMPILER=NOTFOUND -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
exec {0} "$@"
"""


def build(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> Dict[str, Any]:
    options, variables = order["options"], order["inputs"]["variables"]
    python = os.path.join(options["environment"], "bin", "python")
    check_inputs(variables)
    env = dict(variables, PYTHONNOUSERSITE="1", TMPDIR=job.work, MAKEFLAGS="-j{0}".format(parallel_jobs(MIB_PER_JOB)))
    env.update(PATH=":".join(options["path"] + [search_path()]), LD_LIBRARY_PATH=":".join(options["library_path"]))
    manifest, tools = {"name": order["name"], "inputs": order["inputs"]}, os.path.join(job.work, "tools")
    if "from_conda" in order["inputs"]:
        wanted, lock = order["inputs"]["from_conda"], order["locked"].get("conda")
        manifest["lock"] = {"conda": conda.create(job, options["conda"], tools, wanted, lock, network)}
        env = dict(_variables_for(job, tools), **env)
    if "HOROVOD_GPU_OPERATIONS" not in variables:
        wrapper = CMAKE_WITHOUT_CUDA.format(shlex.quote(env.get("HOROVOD_CMAKE", "cmake")))
        env["HOROVOD_CMAKE"] = os.path.join(job.work, "cmake")
        write_atomically(env["HOROVOD_CMAKE"], wrapper.encode(), 0o755)
    job.step("import TensorFlow", [python, "-c", "import tensorflow"], INPUTS, env)
    source = job.unpack(order["paths"]["source"], INPUTS)
    # An isolated build cannot see TensorFlow, and pip's cache ignores Horovod's variables.
    pip, offline = [python, "-m", "pip"], ["--no-index", "--no-deps", "--no-cache-dir"]
    compile_wheel = ["wheel", "--verbose", "--no-build-isolation", "--wheel-dir", job.work, source]
    job.step("compile", pip + compile_wheel + offline, INPUTS, env)
    (wheel,) = glob.glob(os.path.join(job.work, "horovod-*.whl"))
    # The other nodes will not have the tools' libraries either.
    delete(tools)
    trial = os.path.join(job.work, "trial")
    job.step("install aside", pip + ["install", "--target", trial, wheel] + offline, INPUTS, env)
    env["PYTHONPATH"] = trial
    job.step("load", [python, "-c", "import horovod.tensorflow"], NOT_LOADABLE, env)
    report = job.step(
        "check-build", [python, os.path.join(trial, "bin", "horovodrun"), "--check-build"], NOT_LOADABLE, env
    )
    require_features(report, variables.get("HOROVOD_GPU_OPERATIONS"))
    return job.keep(wheel, manifest)


def _variables_for(job: Job, tools: str) -> Dict[str, str]:
    variables, start = {"HOROVOD_CMAKE": tools + "/bin/cmake"}, tools + "/bin/x86_64-conda-linux-gnu-"
    if not os.path.exists(start + "g++"):
        return variables
    # The result has to load with the node's libstdc++, not conda's newer one.
    own = job.ask(["g++", "-print-file-name=libstdc++.so.6"], INPUTS)
    link_atomically(tools + "/host/libstdc++.so", os.path.realpath(own))
    # That library and Open MPI's name a newer glibc than the compiler brings.
    flags = "-L{0}/host -Wl,--allow-shlib-undefined".format(tools)
    return dict(variables, CC=start + "gcc", CXX=start + "g++", CUDAHOSTCXX=start + "g++", LDFLAGS=flags)


def check_inputs(variables: Dict[str, str]) -> None:
    """A library that ldconfig knows is not enough: the build needs headers and compilers."""
    needed = [("MPI_HOME", "include/mpi.h"), ("HOROVOD_CUDA_HOME", "bin/nvcc"), ("HOROVOD_NCCL_HOME", "include/nccl.h")]
    paths = [os.path.join(variables[name], path) for name, path in needed if name in variables]
    paths += [variables[name] for name in ("CC", "CXX") if name in variables]
    missing = [path for path in paths if not os.path.exists(path)]
    if missing:
        raise Problem(INPUTS, "Horovod's build needs files that are not there.", missing)


def parse_check_build(text: str) -> Dict[str, List[str]]:
    """The ticked items under each heading of `horovodrun --check-build`, which always exits 0."""
    ticked: Dict[str, List[str]] = {}
    items: List[str] = []
    for line in text.splitlines():
        heading = re.fullmatch(r"Available (.+):", line.strip())
        if heading:
            items = ticked.setdefault(heading.group(1), [])
        elif line.strip().startswith("[X] "):
            items.append(line.strip()[4:])
    return ticked


def require_features(report: str, gpu_operations: Any) -> None:
    ticked = parse_check_build(report)
    wanted = [("Frameworks", "TensorFlow"), ("Controllers", "MPI"), ("Tensor Operations", gpu_operations or "MPI")]
    missing = ["{0} ({1})".format(item, heading) for heading, item in wanted if item not in ticked.get(heading, ())]
    if missing:
        raise Problem(
            NOT_LOADABLE, "Horovod was built without {0}.".format(", ".join(missing)), report.splitlines()[-24:]
        )
