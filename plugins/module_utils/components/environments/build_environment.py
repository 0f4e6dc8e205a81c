# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A conda environment with TensorFlow, resolved once so that every node gets the same packages."""

import json
import os
from typing import Any, Callable, Dict, List
from urllib.parse import urlsplit

from ...builds.job import Job
from ...builds.layout import tree_build
from ...core import commands, trees
from ...core.files import write_atomically
from ...core.findings import Problem
from ...core.ledger import Ledger
from ...sources.mirror import mirrored

KIND = "environment-build-failed"
DRIFT = "python-dependency-drift"
CHANNEL = "conda-forge"
PRINT_INDEX = "from pip._internal.models.index import PyPI; print(PyPI.simple_url)"


def build(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> Dict[str, Any]:
    prefix = order["prefix"]
    manifest = {"name": order["name"], "inputs": order["inputs"]}
    if tree_build(prefix) == order["name"]:
        # Jobs may be running from it, so it is packed and not made again.
        return job.pack(prefix, manifest, ["bin/python"])
    # An environment holds its own path in many files, so it is made where it will live.
    with trees.replacing(prefix, order["component"], Ledger()):
        _create(job, order, network)
        packages = _fill(job, order, network)
        return job.pack(prefix, dict(manifest, packages=packages), ["bin/python"])


def _create(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> None:
    conda = order["options"]["conda"]
    env = dict(network["environment"], CONDA_PKGS_DIRS=job.cache, MAMBA_ROOT_PREFIX=job.work)
    env.update(CONDA_REGISTER_ENVS="false", MAMBA_REGISTER_ENVS="false")
    # In the environment, not on the command line, which conda copies into the environment's history.
    alias = network["conda_mirror"] or (network["mirror"] and mirrored(_channel_alias(conda), network["mirror"]))
    if alias:
        env.update(CONDA_CHANNEL_ALIAS=alias, MAMBA_CHANNEL_ALIAS=alias)
    create = [conda, "create", "--yes", "--prefix", order["prefix"], "--override-channels", "--channel", CHANNEL]
    job.step("conda", create + ["python=" + order["inputs"]["python"], "pip"], KIND, env)


def _fill(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> List[str]:
    prefix, inputs = order["prefix"], order["inputs"]
    python = os.path.join(prefix, "bin", "python")
    constraints = os.path.join(prefix, "constraints.txt")
    write_atomically(constraints, "".join(line + "\n" for line in inputs["constraints"]).encode())
    # pip reads this file by itself, so the limits also hold for what users install later.
    write_atomically(os.path.join(prefix, "pip.conf"), "[install]\nconstraint = {0}\n".format(constraints).encode())
    env = dict(network["environment"], PYTHONNOUSERSITE="1", PIP_DISABLE_PIP_VERSION_CHECK="1")
    env.update(PIP_CACHE_DIR=os.path.join(job.cache, "pip"), TMPDIR=job.work)
    env.update(LD_LIBRARY_PATH=":".join(order["options"]["library_path"]))
    env.update(pip_environment(network, lambda: job.ask([python, "-c", PRINT_INDEX], KIND)))
    wanted = ([order["paths"]["wheel"]] if "wheel" in order["paths"] else []) + inputs["requirements"]
    job.step("pip", [python, "-m", "pip", "install", "--constraint", constraints, "--"] + wanted, KIND, env)
    job.step("pip check", [python, "-m", "pip", "check"], DRIFT, env)
    job.step("import", [python, "-c", "import tensorflow"], DRIFT, env)
    return job.ask([python, "-m", "pip", "list", "--format=freeze"], KIND, env).splitlines()


def pip_environment(network: Dict[str, Any], default_index: Callable[[], str]) -> Dict[str, str]:
    """The index for pip, if the site has one. `default_index` asks pip for its own."""
    index = network["pip_mirror"] or (network["mirror"] and mirrored(default_index(), network["mirror"]))
    if not index:
        return {}
    # pip ignores a plain http index unless it is told that the site means it.
    trusted = {"PIP_TRUSTED_HOST": urlsplit(index).hostname or ""} if index.startswith("http://") else {}
    return {"PIP_INDEX_URL": index, **trusted}


def _channel_alias(conda: str) -> str:
    said = commands.require(commands.run([conda, "info", "--json"], 120, {"CONDA_CHANNELS": CHANNEL}), KIND)
    urls = [url for url in json.loads(said.stdout)["channels"] if "/{0}/".format(CHANNEL) in url]
    if not urls:
        raise Problem(
            KIND, "conda does not say where {0} is.".format(CHANNEL), fix="Set tensorflow_wheel_conda_mirror."
        )
    return str(urls[0].split("/{0}/".format(CHANNEL))[0])
