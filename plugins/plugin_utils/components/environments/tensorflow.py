# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans an environment with TensorFlow, which gets a CUDA, cuDNN and NCCL of its own."""

from ....module_utils.builds.order import Order
from ....module_utils.components.environments.gpu_code import coverage
from ....module_utils.core.findings import Problem, finding
from ....module_utils.core.versions import at_least, leading
from ...core.settings import version_text
from ...planner import gpu_limits
from ...planner.draft import Draft
from ..cuda import plan as cuda
from ..cuda.sections import Toolkit
from . import tensorflow_releases
from .entries import Entry
from .plan import order_for
from .sections import Environment, Installed
from .tensorflow_releases import Release
from .tensorflow_wheel import wheel_order

# Horovod's build and its launcher need these, and a Horovod wheel is installed without a network.
FOR_HOROVOD = ["cloudpickle", "packaging", "psutil", "pyyaml", "setuptools", "wheel"]
PYTHONS = [f"3.{minor}" for minor in range(3, 21)]
# An upper estimate, from TensorFlow 2.9's environment.
ENVIRONMENT_MIB = 3000
# The driver can take over half an hour to compile TensorFlow's PTX.
PTX_PATIENCE = 8


def describe(draft: Draft, entry: Entry, environment: Environment) -> None:
    name = entry["name"]
    if entry.get("variant"):
        raise Problem("setting-invalid", f"The environment {name} has a variant, which only PyTorch and JAX have.")
    wanted = version_text(f"tensorflow of {name}", entry["tensorflow"], draft.catalog.versions("tensorflow"))
    release = tensorflow_releases.require_release(draft.catalog, wanted)
    python = version_text(f"python of {name}", entry.get("python") or release["python"][1], _pythons(release))
    tensorflow_releases.check_python(release, python)
    if draft.node.architecture != "x86_64":
        raise Problem("framework-incompatible", f"TensorFlow {wanted} has no GPU build for {draft.node.architecture}.")
    tensorflow_releases.check_gpus(draft.catalog, release, _capabilities(draft))
    toolkit = _toolkit(draft, entry, release)
    environment.update({"tensorflow": wanted, "title": f"TensorFlow {wanted}", "python": python})
    environment["cuda"] = {"version": toolkit["version"], "path": toolkit["path"]}
    environment["cudnn"], environment["nccl"] = _cudnn(draft, entry, release, toolkit), _nccl(draft, entry, toolkit)
    libraries = [library["path"] + "/lib" for library in (environment["cudnn"], environment["nccl"]) if library]
    environment["library_path"] = [*libraries, toolkit["path"] + "/lib64", toolkit["path"] + "/extras/CUPTI/lib64"]
    environment["wheel"] = wheel_order(draft, release, environment) if "source" in release else None
    _check_coverage(draft, release, environment)
    environment["build"] = _order(draft, entry, release, environment)
    if entry.get("horovod") and not draft.wants("horovod") and "horovod" not in draft.settings["gpufleet_components"]:
        message = f"The environment {name} gets no Horovod until horovod is in gpufleet_components."
        draft.findings.append(finding("setting-invalid", message, severity="warning"))


def _pythons(release: Release) -> list[str]:
    """Only those that fit, so that an unquoted 3.10 is not taken for 3.1."""
    return [version for version in PYTHONS if at_least(version, release["python"][0])]


def _capabilities(draft: Draft) -> list[str]:
    return [gpu.capability for gpu in gpu_limits.models(draft) if gpu.capability]


def _toolkit(draft: Draft, entry: Entry, release: Release) -> Toolkit:
    usual = tensorflow_releases.cuda_for(draft.catalog, release, _capabilities(draft))
    wanted = cuda.cuda_version_text(draft, f"cuda of {entry['name']}", entry.get("cuda") or usual)
    if "." in wanted or leading(wanted, 1) != leading(release["cuda"], 1):
        tensorflow_releases.check_cuda(release, wanted)
    toolkit = cuda.require_toolkit(draft, wanted, f"for the environment {entry['name']}", through_ptx=True)
    tensorflow_releases.check_cuda(release, toolkit["version"])
    if leading(toolkit["version"], 2) != release["cuda"]:
        message = f"TensorFlow {release['version']} should work on CUDA {wanted}; its usual one is {release['cuda']}."
        severity = "info" if at_least(toolkit["version"], release["cuda"]) else "warning"
        draft.findings.append(finding("framework-untested", message, severity=severity))
    return toolkit


def _cudnn(draft: Draft, entry: Entry, release: Release, toolkit: Toolkit) -> Installed:
    needed = tensorflow_releases.cudnn_for(draft.catalog, release, _capabilities(draft))
    if entry.get("cudnn"):
        wanted = version_text(f"cudnn of {entry['name']}", entry["cudnn"], draft.catalog.versions("cudnn"))
        library = cuda.require_library(draft, "cudnn", wanted, toolkit)
    else:
        try:
            library = cuda.require_library(draft, "cudnn", needed, toolkit)
        except Problem:
            library = cuda.require_library(draft, "cudnn", leading(release["cudnn"], 1), toolkit)
    tensorflow_releases.check_cudnn(release, library["version"])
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
        binaries, ptx = tensorflow_releases.wheel_targets(release)
    known = tensorflow_releases.compiler_targets(draft.catalog, environment["cuda"]["version"])
    for gpu in gpu_limits.models(draft):
        if not gpu.capability:
            continue
        how = coverage(gpu.capability, binaries or known, ptx or known)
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
        "requirements": ([] if wheel else [pinned]) + FOR_HOROVOD + list(entry.get("packages") or ()),
        "constraints": [f"{name}<{limit}" for name, limit in sorted((release.get("below") or {}).items())],
        "wheel": wheel and {"name": wheel["name"], "capabilities": wheel["capabilities"]},
    }
    # One lock serves every kind of GPU.
    order = order_for(draft, environment, inputs, ENVIRONMENT_MIB, wheel=wheel and version)
    if order["missing"] and wheel:
        wheel.update({"missing": True, "needed_by": {key: order.get(key) for key in ("name", "kind", "lock")}})
        order["needs"] = wheel
    return order
