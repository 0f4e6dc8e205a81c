# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The order for an environment's Horovod, whose name changes with the environment and with Open MPI."""

import re
from typing import Any, TypedDict

from ....module_utils.builds import layout
from ....module_utils.builds.order import Order
from ....module_utils.core.findings import Problem, finding
from ....module_utils.core.versions import at_least, leading
from ...core.settings import version_text
from ...planner import gpu_limits, orders
from ...planner.draft import Draft
from ...sources.products import digest
from ..environments import tensorflow_releases
from ..environments.entries import gets_horovod
from ..environments.sections import Environment, EnvironmentHorovod
from . import compiler

INPUTS = "horovod-build-inputs"
VARIABLES = {
    "HOROVOD_WITH_MPI": "1",
    "HOROVOD_WITH_TENSORFLOW": "1",
    "HOROVOD_WITHOUT_GLOO": "1",
    "HOROVOD_WITHOUT_MXNET": "1",
    "HOROVOD_WITHOUT_PYTORCH": "1",
}


class HorovodPlan(TypedDict):
    # The environments that get it, and the builds that the node lacks.
    environments: list[Environment]
    builds: list[Order]


def plan_horovod(draft: Draft) -> None:
    _check_user(draft)
    chosen = [environment for environment in draft.plan["environments"] if gets_horovod(draft, environment["name"])]
    for environment in chosen:
        environment["horovod"] = _plan(draft, environment)
    builds = [environment["horovod"]["build"] for environment in chosen]
    draft.plan["horovod"] = HorovodPlan(environments=chosen, builds=[order for order in builds if order["missing"]])


def _check_user(draft: Draft) -> None:
    user = draft.settings["horovod_user"]
    if user and not re.fullmatch(r"\w[\w.@-]*", user):
        raise Problem("setting-invalid", f"horovod_user is {user!r}, which is not a user's name.")
    if draft.settings["horovod_ssh_trust"] and not user:
        raise Problem("setting-invalid", "horovod_ssh_trust needs horovod_user, the user to trust.")


def _plan(draft: Draft, environment: Environment) -> EnvironmentHorovod:
    version = version_text("horovod_version", draft.settings["horovod_version"], draft.catalog.versions("horovod"))
    release = draft.catalog.entry("horovod", version)
    if not release:
        raise Problem("version-unknown", f"Horovod {version} is not in the catalog.", draft.catalog.versions("horovod"))
    _check_tensorflow(draft, version, release, environment)
    mpi, operations = draft.plan["openmpi"], draft.settings["horovod_gpu_operations"]
    tools = compiler.choose(draft, release, environment, operations)
    variables = {
        **VARIABLES,
        "MPI_HOME": mpi["prefix"],
        **tools.variables,
        **_gpu_variables(draft, operations, environment),
    }
    variables["HOROVOD_BUILD_ARCH_FLAGS"] = draft.settings["tensorflow_wheel_cpu_flags"]
    variables.update({name: str(value) for name, value in draft.settings["horovod_build_variables"].items()})
    source = draft.catalog.artifact("horovod", version, draft.node.architecture)
    inputs: dict[str, Any] = {
        "source": source["sha256"],
        "environment": environment["build"]["name"],
        "variables": variables,
    }
    inputs.update({"from_conda": tools.from_conda} if tools.from_conda else {})
    order = orders.new_order(draft, "horovod", "horovod", f"horovod-{version}", inputs)
    if tools.from_conda:
        order["lock"] = f"horovod-tools-{orders.platform_of(draft)}-{digest(tools.from_conda)}"
    if environment["build"]["missing"] or (
        draft.node.system["training"]["horovod_builds"].get(environment["prefix"]) != order["name"]
    ):
        packages = orders.package_names(draft, "horovod_build") + tools.packages
        orders.place(draft, order, {"source": ("horovod", version)}, packages)
        order["options"] = {
            "environment": environment["prefix"],
            "conda": draft.node.system["training"]["conda"] or layout.MICROMAMBA,
            "path": [environment["prefix"] + "/bin", mpi["prefix"] + "/bin"],
            "library_path": [mpi["prefix"] + "/lib", *environment["library_path"]],
        }
        draft.will(f"install Horovod {version} in {environment['name']}")
    return {
        "version": version,
        "build": order,
        "on_gpus": operations != "none",
        "mpi": mpi["prefix"],
        "interface": (mpi["interface"] or {}).get("name"),
    }


def _check_tensorflow(draft: Draft, version: str, release: dict[str, Any], environment: Environment) -> None:
    series = leading(environment["tensorflow"], 2)
    if not at_least(release.get("last_tensorflow", series), series):
        raise Problem(
            "framework-incompatible",
            f"Horovod {version} works with TensorFlow up to {release['last_tensorflow']}, not {series}.",
            fix=f"Set horovod: false for the environment {environment['name']}, or choose an older TensorFlow.",
        )
    if not at_least(release.get("tested_tensorflow", series), series):
        message = f"Horovod {version} was tested with TensorFlow up to {release['tested_tensorflow']}, not {series}."
        draft.findings.append(finding("framework-untested", message, severity="warning"))


def _gpu_variables(draft: Draft, operations: str, environment: Environment) -> dict[str, str]:
    if operations == "none":
        return {}
    known = tensorflow_releases.compiler_targets(draft.catalog, environment["cuda"]["version"])
    targets = tensorflow_releases.targets_for(
        [gpu.capability for gpu in gpu_limits.models(draft) if gpu.capability], known
    )
    variables = {"HOROVOD_GPU_OPERATIONS": operations, "HOROVOD_CUDA_HOME": environment["cuda"]["path"]}
    if targets:
        variables["HOROVOD_BUILD_CUDA_CC_LIST"] = ",".join(target.replace(".", "") for target in targets)
    if operations == "MPI":
        if not draft.settings["openmpi_cuda"]:
            raise Problem(INPUTS, "GPU operations over MPI need a CUDA-aware Open MPI.", fix="Set openmpi_cuda.")
        return variables
    if not environment["nccl"]:
        raise Problem(
            INPUTS,
            f"The catalog has no NCCL for CUDA {environment['cuda']['version']} and these GPUs.",
            fix="Add one under gpufleet_catalog.nccl, or set horovod_gpu_operations to MPI or none.",
        )
    return dict(variables, HOROVOD_NCCL_HOME=environment["nccl"]["path"], HOROVOD_NCCL_LINK="SHARED")
