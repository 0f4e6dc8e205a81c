# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A conda environment with a framework, made once so that every node gets the same packages."""

import glob
import os
from typing import Any, Dict

from ...builds import conda
from ...builds.conda import KIND
from ...builds.job import Job
from ...builds.layout import MANIFEST, OWN_LIBRARIES, read_json, tree_build
from ...builds.locks import entries
from ...builds.pip import PRINT_INDEX, Pip, index_variables, is_of_variant, names_its_source, only_index
from ...core import trees
from ...core.files import write_atomically
from ...core.findings import Problem
from ...core.ledger import Ledger
from ...sources.mirror import mirrored
from . import installed
from .frameworks import FRAMEWORKS

DRIFT = "python-dependency-drift"


def build(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> Dict[str, Any]:
    prefix = order["prefix"]
    if tree_build(prefix) == order["name"]:
        # Jobs may be running from it, so it is packed and not made again.
        return job.pack(prefix, read_json(os.path.join(prefix, MANIFEST)), ["bin/python"])
    # An environment holds its own path in many files, so it is made where it will live.
    with trees.replacing(prefix, order["component"], Ledger()):
        wanted = ["python=" + order["inputs"]["python"], "pip"]
        lock = {
            "conda": conda.create(job, order["options"]["conda"], prefix, wanted, order["locked"].get("conda"), network)
        }
        lock["pip"] = _fill(job, order, network)
        return job.pack(prefix, {"name": order["name"], "inputs": order["inputs"], "lock": lock}, ["bin/python"])


def _fill(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> str:
    prefix, inputs = order["prefix"], order["inputs"]
    python = os.path.join(prefix, "bin", "python")
    constraints = os.path.join(prefix, "constraints.txt")
    write_atomically(constraints, "".join(line + "\n" for line in inputs["constraints"]).encode())
    env = dict(network["environment"], PYTHONNOUSERSITE="1", PIP_DISABLE_PIP_VERSION_CHECK="1")
    env.update(PIP_CACHE_DIR=os.path.join(job.work, "pip"), TMPDIR=job.work)
    env.update(LD_LIBRARY_PATH=":".join(order["options"]["library_path"]))
    env.update(index_variables(network, lambda: job.ask([python, "-c", PRINT_INDEX], KIND)))
    lock = _install(job, order, network, env)
    job.step("pip check", [python, "-m", "pip", "check"], DRIFT, env)
    if "variant" in inputs:
        require_variant(prefix, order["component"], inputs["variant"])
        link_own_libraries(prefix)
    job.step("import", [python, "-c", "import " + FRAMEWORKS[order["component"]].module], DRIFT, env)
    # pip reads this file by itself, so the limits also hold for what users install later.
    write_atomically(os.path.join(prefix, "pip.conf"), "[install]\nconstraint = {0}\n".format(constraints).encode())
    return lock


def _install(job: Job, order: Dict[str, Any], network: Dict[str, Any], env: Dict[str, str]) -> str:
    """A variant's own index is never given to pip beside the usual one: it would take the higher version of either."""
    prefix, inputs, lock = order["prefix"], order["inputs"], order["locked"].get("pip")

    def pip_with(variables: Dict[str, str]) -> Pip:
        command = [prefix + "/bin/python", "-m", "pip"]
        return Pip(lambda title, words: job.step(title, command + words, KIND, dict(env, **variables)), job.work)

    index, pip = order["options"].get("variant_index"), pip_with({})
    maker = pip_with(only_index(mirrored(index, network["mirror"]))) if index else None
    wanted = ([order["paths"]["wheel"]] if "wheel" in order["paths"] else []) + inputs["requirements"]
    own, request = list(filter(names_its_source, wanted)), ["--constraint", prefix + "/constraints.txt"]
    if lock and maker:
        maker.install("".join(line + "\n" for line in entries(lock) if is_of_variant(line, inputs["variant"])))
        pip.install("".join(line + "\n" for line in entries(lock) if not is_of_variant(line, inputs["variant"])), own)
        return str(lock)
    if not lock:
        # On an older glibc, the newest numpy is to be had only as source.
        request += ["--prefer-binary"] if "variant" in inputs else []
        request += maker.take_builds(order["options"]["of_variant"], inputs["variant"]) if maker else []
        lock = pip.resolve([request + ["--"] + wanted], own)
    pip.install(lock, own)
    return str(lock)


def require_variant(prefix: str, framework: str, variant: str) -> None:
    """A mirror may hold another build under the same version, and importing it would not tell."""
    found = [build for build in installed.builds(prefix) if build["framework"] == framework]
    digits = [(build["cuda"] or "").replace(".", "") for build in found if not build["cpu_only"]]
    if digits != [variant.lstrip("cuda")]:
        title = FRAMEWORKS[framework].title
        evidence = [
            "{version}: {0}".format(build["cpu_only"] or "CUDA {cuda}".format(**build), **build) for build in found
        ]
        fix = "Look at the index that pip uses, and at the environment's packages and its lock."
        raise Problem(KIND, "pip installed a {0} that is not the variant {1}.".format(title, variant), evidence, fix)


def link_own_libraries(prefix: str) -> None:
    """The activation puts this one folder first on the loader's path, ahead of any toolkit."""
    folder = os.path.join(prefix, OWN_LIBRARIES)
    os.mkdir(folder)
    libraries = [path for site in installed.sites(prefix) for path in glob.glob(site + "/nvidia/*/lib/*.so.*")]
    for name, path in {os.path.basename(path): path for path in sorted(libraries)}.items():
        os.symlink(os.path.relpath(path, folder), os.path.join(folder, name))
