# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A conda environment with TensorFlow, made once so that every node gets the same packages."""

import os
from typing import Any, Dict

from ...builds import conda
from ...builds.conda import KIND
from ...builds.job import Job
from ...builds.layout import MANIFEST, read_json, tree_build
from ...builds.pip import PRINT_INDEX, Pip, index_variables, names_its_source
from ...core import trees
from ...core.files import write_atomically
from ...core.ledger import Ledger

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
    pip = Pip(lambda title, arguments: job.step(title, [python, "-m", "pip"] + arguments, KIND, env), job.work)
    wanted = ([order["paths"]["wheel"]] if "wheel" in order["paths"] else []) + inputs["requirements"]
    own = list(filter(names_its_source, wanted))
    lock = order["locked"].get("pip") or pip.resolve([["--constraint", constraints, "--"] + wanted], own)
    pip.install(lock, own)
    job.step("pip check", [python, "-m", "pip", "check"], DRIFT, env)
    job.step("import", [python, "-c", "import tensorflow"], DRIFT, env)
    # pip reads this file by itself, so the limits also hold for what users install later.
    write_atomically(os.path.join(prefix, "pip.conf"), "[install]\nconstraint = {0}\n".format(constraints).encode())
    return lock
