# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Running a framework's probe on the idle GPUs of this node, in an environment, an image or a container."""

import inspect
import json
import os
from typing import Any, Callable, Dict, List, Mapping, Optional

from ...core import commands, trust
from ...core.findings import Problem, proof
from ...gpu.survey import Survey, survey
from ...sources.engines import Store
from ...sources.registry import parse_image
from ...system.host import Host
from ..containers.wants import gpu_arguments
from . import exercises, jax_probe, probe_frame, pytorch_probe
from .frameworks import FRAMEWORKS
from .probe_verdict import Verdict

Params = Mapping[str, Any]
# The compute capability of each GPU to try, by its UUID. It is empty if only CUDA can name them.
Group = Dict[str, Optional[str]]

OPTIONS: Dict[str, Any] = {
    "prefix": {"type": "path"},
    "image": {"type": "str"},
    "container": {"type": "str"},
    "engine": {"type": "str", "default": "podman", "choices": ["podman", "docker"]},
    "gpus": {"type": "list", "elements": "str", "default": []},
    "ignore_gpus": {"type": "list", "elements": "str", "default": []},
    "timeout": {"type": "int", "default": 900},
}
PLACES = [("prefix", "image")]
ISOLATED = {"PYTHONNOUSERSITE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
PROBES = {
    "pytorch": (pytorch_probe, {}),
    # JAX would take three quarters of the memory, and would fall back on the CPU.
    "jax": (jax_probe, {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "JAX_PLATFORMS": "cuda"}),
}


def check(framework: str, params: Params) -> Dict[str, Any]:
    """The proof of PyTorch or JAX."""
    probe, env = PROBES[framework]
    source = "\n".join([inspect.getsource(probe), inspect.getsource(probe_frame), "main(Probe)"])
    options = {"package": FRAMEWORKS[framework].module, "inputs": exercises.inputs(), "rate": exercises.RATE}
    arguments = ["-c", source, json.dumps(options, separators=(",", ":"))]

    def prove(where: str, group: Group) -> Dict[str, Any]:
        said = run_python(params, list(group), arguments, env, params["timeout"])
        return Verdict(framework, where, said, group).results()

    return on_idle_gpus(framework, params, prove)


def on_idle_gpus(framework: str, params: Params, prove: Callable[[str, Group], Dict[str, Any]]) -> Dict[str, Any]:
    where = params["image"] or os.path.basename(params["prefix"].rstrip("/"))
    found = survey(Host(), params["ignore_gpus"])
    devices = _chosen(found, params["gpus"])
    busy = [item for item in devices or found.busy if item in found.busy]
    name = "{0} {1}".format(framework, where)
    results: Dict[str, Any] = {"findings": [], "proofs": [proof(name, item, "busy", found.busy[item]) for item in busy]}
    free = [item for item in devices if item not in busy]
    # CUDA shows a process only one MIG instance.
    whole = [item for item in free if not item.startswith("MIG-")]
    groups = [[item] for item in free if item not in whole] + ([whole] if whole or not (devices or busy) else [])
    capabilities = {gpu["pci_address"]: gpu["compute_capability"] for gpu in found.gpus}
    for group in groups:
        said = prove(where, {item: capabilities[found.addresses[item]] for item in group})
        results = dict(said, **{key: results[key] + said[key] for key in ("findings", "proofs")})
    return results


def run_python(
    params: Params, devices: List[str], arguments: List[str], variables: Mapping[str, str], timeout: float
) -> commands.Result:
    env = dict(ISOLATED, **variables)
    if devices:
        env["CUDA_VISIBLE_DEVICES"] = ",".join(devices)
    if params["prefix"]:
        run = os.path.join(params["prefix"], "run")
        python = [run, "python"] if os.path.isfile(run) else [os.path.join(params["prefix"], "bin", "python")]
        as_nobody = bool(trust.doubt_about_program(python[0]))
        return commands.run(python + arguments, timeout, env, cwd="/", as_nobody=as_nobody)
    engine, name = params["engine"], "gpufleet-framework-check-{0}".format(os.getpid())
    given = ["--env={0}={1}".format(*item) for item in sorted(env.items())]
    if params["container"]:
        # Killing the engine's client would leave the program running inside.
        inside = [params["container"], "timeout", "--signal=KILL", str(timeout + 5), "python3"]
        return commands.run([engine, "exec"] + given + inside + arguments, timeout)
    argv = [engine, "run", "--rm", "--pull=never", "--network=none", "--name", name, "--entrypoint", "python3"]
    argv += (
        gpu_arguments(engine, devices) + given + [Store(engine).find(parse_image(params["image"])) or params["image"]]
    )
    said = commands.run(argv + arguments, timeout)
    if said.timed_out:
        commands.run([engine, "rm", "--force", name], 60)
    return said


def _chosen(found: Survey, wanted: List[str]) -> List[str]:
    devices = found.devices or []
    if not wanted:
        return devices
    addresses = [gpu["pci_address"] for index, gpu in enumerate(found.gpus) if {str(index), gpu["uuid"]} & set(wanted)]
    picked = [device for device in devices if device in wanted or found.addresses[device] in addresses]
    if not picked:
        raise Problem("setting-invalid", "The node has none of the GPUs {0}.".format(", ".join(wanted)), devices)
    return picked
