# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which Open MPI a node gets, and the network interface that its ranks use."""

from collections.abc import Iterator
from typing import TypedDict

from ...module_utils.builds import layout
from ...module_utils.builds.order import Order
from ...module_utils.core.findings import Finding, Problem, finding
from ...module_utils.core.versions import belongs_to
from ..core.settings import version_text
from ..planner import orders
from ..planner.component import Component
from ..planner.draft import Draft
from ..sources.products import digest
from .cuda import plan as cuda

# Remote ranks then find the daemon and the libraries without a login shell. The bundled libraries make the tree
# independent of which development packages the node that builds it happens to have.
FIXED_FLAGS = [
    "--enable-orterun-prefix-by-default",
    "--disable-dependency-tracking",
    "--with-hwloc=internal",
    "--with-libevent=internal",
    "--with-pmix=internal",
]
BUILD_MIB, INSTALLED_MIB = 1000, 100


class Interface(TypedDict):
    name: str
    address: str | None


class OpenMpiPlan(TypedDict):
    version: str
    prefix: str
    build: Order
    packages: list[str]
    interface: Interface | None


def plan_openmpi(draft: Draft) -> None:
    version = _version(draft)
    flags = [*FIXED_FLAGS, _cuda_flag(draft), *draft.settings["openmpi_configure_flags"]]
    if any(flag.startswith("--prefix") for flag in flags):
        raise Problem("setting-invalid", "openmpi_configure_flags may not hold --prefix; the prefix is versioned.")
    source = draft.catalog.artifact("openmpi", version, draft.node.architecture)
    inputs = {"version": version, "source": source["sha256"], "flags": flags}
    order = orders.new_order(
        draft, "openmpi", "openmpi", f"openmpi-{version}", dict(inputs, platform=orders.platform_of(draft))
    )
    # Without the platform, because mpirun expects the same prefix on every node of a job.
    order["prefix"] = prefix = f"{layout.ROOT}/openmpi-{version}-{digest(inputs)}"
    # OpenSHMEM does not compile from gcc 14 on. It is no input, so that the prefix stays the same across platforms.
    order["options"] = {"flags": ["--disable-oshmem"] if draft.plan["platform"]["default_gcc"] >= 14 else []}
    current = _current_prefix(draft)
    if not orders.has_tree(draft, order):
        orders.place(draft, order, {"source": ("openmpi", version)}, orders.package_names(draft, "openmpi_build"))
        draft.need_space("/var/cache", BUILD_MIB)
        draft.need_space("/opt", INSTALLED_MIB)
    if order["missing"] or current != prefix:
        draft.will(f"install Open MPI {version}")
    draft.plan["openmpi"] = OpenMpiPlan(
        version=version,
        prefix=prefix,
        build=order,
        packages=draft.need_packages(orders.package_names(draft, "openmpi")),
        interface=_interface(draft),
    )


def _version(draft: Draft) -> str:
    known = draft.catalog.versions("openmpi")
    wanted = version_text("openmpi_version", draft.settings["openmpi_version"], known)
    for version in known:
        if belongs_to(version, wanted):
            return version
    raise Problem("version-unknown", f"Open MPI {wanted} is not in the catalog.", [", ".join(known)])


def _cuda_flag(draft: Draft) -> str:
    if not draft.settings["openmpi_cuda"]:
        return "--without-cuda"
    wanted = cuda.cuda_version_text(draft, "openmpi_cuda", draft.settings["openmpi_cuda"])
    return "--with-cuda=" + cuda.require_toolkit(draft, wanted, "for CUDA-aware Open MPI")["path"]


def _current_prefix(draft: Draft) -> str | None:
    current = draft.node.system["training"]["openmpi_link"]
    if current and not current.startswith(f"{layout.ROOT}/openmpi-"):
        raise Problem("installation-not-ours", f"{layout.OPENMPI} exists, and gpufleet did not make it.", [current])
    return current


def _interface(draft: Draft) -> Interface | None:
    found, wanted = draft.node.system["training"]["interfaces"], draft.settings["openmpi_interface"]
    if found is None:
        return {"name": wanted, "address": None} if wanted else None
    fitting = [item for item in found if (item["name"] == wanted if wanted else not item["local_only"])]
    if wanted and not fitting:
        raise Problem(
            "mpi-wrong-interface",
            f"openmpi_interface is {wanted}, and the node has no such interface with an IPv4 address.",
            [f"{item['name']}: {item['address']}" for item in found],
        )
    return {"name": fitting[0]["name"], "address": fitting[0]["address"]} if fitting else None


def diagnose_mpi(draft: Draft) -> Iterator[Finding]:
    mpi, training = draft.node.system.get("mpi"), draft.node.system.get("training")
    interfaces = (training["interfaces"] if training else None) or []
    if not mpi or not mpi["version"]:
        return
    if mpi["daemon_on_path"] is False and mpi["prefix_by_default"] is False:
        message = f"Open MPI {mpi['version']} cannot start ranks here from another node: orted is not on SSH's PATH."
        yield finding("mpi-remote-launch", message, [f"{mpi['mpirun']} leads to {mpi['prefix']}"], severity="warning")
    local = [f"{item['name']}: {item['address']}" for item in interfaces if item["local_only"]]
    if local and mpi["interface_chosen"] is False:
        message = "Open MPI may choose an interface that other nodes cannot reach, and then hang."
        yield finding("mpi-wrong-interface", message, local, severity="warning")


def differences(draft: Draft) -> Iterator[str]:
    planned = draft.plan["openmpi"]
    if planned and planned["build"]["missing"]:
        yield f"Open MPI {planned['version']} is not installed as it is asked for"


def cuda_if_aware(draft: Draft) -> tuple[str, ...]:
    training = draft.node.system.get("training")
    return ("cuda", "driver") if draft.settings["openmpi_cuda"] or (training and training.get("openmpi_cuda")) else ()


COMPONENT = Component(
    name="openmpi",
    roles=("openmpi",),
    sections={"openmpi": OpenMpiPlan | None},
    needs=cuda_if_aware,
    after=("cuda",),
    facts=("training",),
    plan=plan_openmpi,
    rules=diagnose_mpi,
    drift=differences,
    builds=lambda plan: [plan["openmpi"]["build"]] if plan["openmpi"] else [],
)
