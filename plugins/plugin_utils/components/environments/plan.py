# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans each entry of gpufleet_environments, with the CUDA, cuDNN and NCCL of its own."""

import re
from typing import Any

from ....module_utils.builds import layout
from ....module_utils.builds.order import Order
from ....module_utils.core.findings import Problem, finding
from ....module_utils.core.versions import at_least, leading
from ...core.catalog import Artifact
from ...core.settings import version_text
from ...planner import gpu_limits, orders
from ...planner.draft import Draft
from ...sources.products import digest
from ..cuda import plan as cuda
from ..cuda.sections import Toolkit
from . import frameworks
from .frameworks import Release
from .sections import Environment, Installed, TensorFlowPlan
from .tensorflow_wheel import wheel_order

Entry = dict[str, Any]

DEFAULT_ENVIRONMENT = {"name": "tf1", "tensorflow": "1.15.5+nv23.03"}
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}")
# Horovod's build and its launcher need these, and a Horovod wheel is installed without a network.
FOR_HOROVOD = ["cloudpickle", "packaging", "psutil", "pyyaml", "setuptools", "wheel"]
PYTHONS = [f"3.{minor}" for minor in range(3, 21)]
# An upper estimate, from TensorFlow 2.9's environment.
ENVIRONMENT_MIB = 3000
# The driver can take over half an hour to compile TensorFlow's PTX.
PTX_PATIENCE = 8


def plan_environments(draft: Draft) -> None:
    names = [entry["name"] for entry in entries(draft)]
    for name in names:
        _check_name(draft, name, names)
    planned = draft.plan["environments"] = [_plan(draft, entry) for entry in entries(draft)]
    draft.plan["tensorflow"] = TensorFlowPlan(
        micromamba=_micromamba(draft) if planned else None,
        wheels=[wheel for environment in planned if (wheel := environment["wheel"]) and wheel["missing"]],
        builds=[environment["build"] for environment in planned if environment["build"]["missing"]],
        ready=[item for item, entry in zip(planned, entries(draft), strict=True) if not gets_horovod(draft, entry)],
    )


def entries(draft: Draft) -> list[Entry]:
    given = draft.settings["gpufleet_environments"]
    return [DEFAULT_ENVIRONMENT] if given is None else given


def gets_horovod(draft: Draft, entry: Entry) -> bool:
    return draft.wants("horovod") and entry.get("horovod") is not False


def _micromamba(draft: Draft) -> Artifact | None:
    if draft.node.system["training"]["conda"]:
        return None
    artifact = draft.need_file("micromamba", draft.catalog.versions("micromamba")[0])
    draft.will("install micromamba")
    return artifact


def _check_name(draft: Draft, name: str, names: list[str]) -> None:
    if not NAME.fullmatch(name or ""):
        raise Problem("setting-invalid", f"An environment is called {name!r}; use up to 40 letters, digits, _ . and -.")
    if names.count(name) > 1:
        raise Problem("setting-invalid", f"gpufleet_environments has {name} twice.")
    for found in draft.node.system["training"]["environments"]:
        if found["name"] == name and not found["ours"]:
            raise Problem(
                "installation-not-ours",
                f"The node has an environment called {name}, which gpufleet did not make.",
                [found["path"]],
                "Give the entry in gpufleet_environments another name, or move that environment away.",
            )


def _plan(draft: Draft, entry: Entry) -> Environment:
    name = entry["name"]
    wanted = version_text(f"tensorflow of {name}", entry["tensorflow"], draft.catalog.versions("tensorflow"))
    release = frameworks.require_release(draft.catalog, wanted)
    python = version_text(f"python of {name}", entry.get("python") or release["python"][1], _pythons(release))
    frameworks.check_python(release, python)
    if draft.node.architecture != "x86_64":
        raise Problem("framework-incompatible", f"TensorFlow {wanted} has no GPU build for {draft.node.architecture}.")
    frameworks.check_gpus(draft.catalog, release, _capabilities(draft))
    toolkit = _toolkit(draft, entry, release)
    environment: Environment = {
        "name": name,
        "path": f"{layout.ENVIRONMENTS}/{name}",
        "tensorflow": wanted,
        "python": python,
        "cuda": {"version": toolkit["version"], "path": toolkit["path"]},
        "cudnn": _cudnn(draft, entry, release, toolkit),
        "nccl": _nccl(draft, entry, toolkit),
        "patience": 1,
    }
    libraries = [library["path"] + "/lib" for library in (environment["cudnn"], environment["nccl"]) if library]
    environment["library_path"] = [*libraries, toolkit["path"] + "/lib64", toolkit["path"] + "/extras/CUPTI/lib64"]
    environment["wheel"] = wheel_order(draft, release, environment) if "source" in release else None
    _check_coverage(draft, release, environment)
    environment["build"] = _order(draft, entry, release, environment)
    environment["horovod"] = None
    if entry.get("horovod") and not draft.wants("horovod") and "horovod" not in draft.settings["gpufleet_components"]:
        message = f"The environment {name} gets no Horovod until horovod is in gpufleet_components."
        draft.findings.append(finding("setting-invalid", message, severity="warning"))
    trees = {found["path"]: found["tree"] for found in draft.node.system["training"]["environments"]}
    if environment["build"]["missing"] or trees.get(environment["path"]) != environment["prefix"]:
        draft.will(f"make the environment {name} with TensorFlow {wanted}")
    return environment


def _pythons(release: Release) -> list[str]:
    """Only those that fit, so that an unquoted 3.10 is not taken for 3.1."""
    return [version for version in PYTHONS if at_least(version, release["python"][0])]


def _capabilities(draft: Draft) -> list[str]:
    return [gpu.capability for gpu in gpu_limits.models(draft) if gpu.capability]


def _toolkit(draft: Draft, entry: Entry, release: Release) -> Toolkit:
    usual = frameworks.cuda_for(draft.catalog, release, _capabilities(draft))
    wanted = cuda.cuda_version_text(draft, f"cuda of {entry['name']}", entry.get("cuda") or usual)
    if "." in wanted or leading(wanted, 1) != leading(release["cuda"], 1):
        frameworks.check_cuda(release, wanted)
    toolkit = cuda.require_toolkit(draft, wanted, f"for the environment {entry['name']}", through_ptx=True)
    frameworks.check_cuda(release, toolkit["version"])
    if leading(toolkit["version"], 2) != release["cuda"]:
        message = f"TensorFlow {release['version']} should work on CUDA {wanted}; its usual one is {release['cuda']}."
        severity = "info" if at_least(toolkit["version"], release["cuda"]) else "warning"
        draft.findings.append(finding("framework-untested", message, severity=severity))
    return toolkit


def _cudnn(draft: Draft, entry: Entry, release: Release, toolkit: Toolkit) -> Installed:
    needed = frameworks.cudnn_for(draft.catalog, release, _capabilities(draft))
    if entry.get("cudnn"):
        wanted = version_text(f"cudnn of {entry['name']}", entry["cudnn"], draft.catalog.versions("cudnn"))
        library = cuda.require_library(draft, "cudnn", wanted, toolkit)
    else:
        try:
            library = cuda.require_library(draft, "cudnn", needed, toolkit)
        except Problem:
            library = cuda.require_library(draft, "cudnn", leading(release["cudnn"], 1), toolkit)
    frameworks.check_cudnn(release, library["version"])
    return {"version": library["version"], "path": library["path"]}


def _nccl(draft: Draft, entry: Entry, toolkit: Toolkit) -> Installed | None:
    """TensorFlow runs without it, so a CUDA for which the catalog has none is refused only with Horovod."""
    wanted = version_text(f"nccl of {entry['name']}", entry.get("nccl") or "auto", draft.catalog.versions("nccl"))
    try:
        library = cuda.require_library(draft, "nccl", wanted, toolkit)
    except Problem:
        if wanted != "auto":
            raise
        return None
    return {"version": library["version"], "path": library["path"]}


def _check_coverage(draft: Draft, release: Release, environment: Environment) -> None:
    if environment["wheel"]:
        binaries = environment["wheel"]["capabilities"]
        ptx = binaries[-1:]
    else:
        binaries, ptx = frameworks.wheel_targets(release)
    known = frameworks.compiler_targets(draft.catalog, environment["cuda"]["version"])
    for gpu in gpu_limits.models(draft):
        if not gpu.capability:
            continue
        how = frameworks.coverage(gpu.capability, binaries or known, ptx or known)
        subject = f"TensorFlow {release['version']} in {environment['name']}"
        model = f"{gpu.name} (compute capability {gpu.capability})"
        if not how:
            raise Problem("framework-gpu-not-covered", f"{subject} has no kernels for {model}.", [", ".join(binaries)])
        if how == "ptx":
            environment["patience"] = PTX_PATIENCE
            message = f"{subject} reaches {model} only through PTX: its first start is slow."
            draft.findings.append(finding("framework-gpu-not-covered", message, severity="warning"))


def _order(draft: Draft, entry: Entry, release: Release, environment: Environment) -> Order:
    wheel, version = environment["wheel"], release["version"]
    pinned = f"{release.get('package', 'tensorflow')}=={version}{'.*' if version.count('.') == 1 else ''}"
    inputs = {
        "python": environment["python"],
        "requirements": ([] if wheel else [pinned]) + FOR_HOROVOD + list(entry.get("packages") or ()),
        "constraints": [f"{name}<{limit}" for name, limit in sorted((release.get("below") or {}).items())],
        "wheel": wheel and {"name": wheel["name"], "capabilities": wheel["capabilities"]},
        "platform": orders.platform_of(draft),
    }
    order = orders.new_order(draft, "tensorflow", "environment", entry["name"], inputs)
    # One lock serves every kind of GPU.
    order["lock"] = f"{entry['name']}-{inputs['platform']}-{digest(dict(inputs, wheel=wheel and version))}"
    order["prefix"] = environment["prefix"] = f"{layout.ENVIRONMENT_TREES}/{order['name']}"
    conda = draft.node.system["training"]["conda"]
    if not orders.has_tree(draft, order):
        orders.place(draft, order, {})
        order["options"] = {"conda": conda or layout.MICROMAMBA, "library_path": environment["library_path"]}
        draft.need_space("/opt", ENVIRONMENT_MIB)
        draft.need_space("/var/cache", ENVIRONMENT_MIB)
        if wheel:
            wheel.update({"missing": True, "needed_by": {key: order.get(key) for key in ("name", "kind", "lock")}})
            order["needs"] = wheel
    return order
