# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a TensorFlow release allows: its Python, CUDA and cuDNN, and the GPUs that its kernels cover."""

import re
from collections.abc import Iterable
from typing import Any

from ....module_utils.components.environments.gpu_code import coverage
from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import at_least, belongs_to, leading, version_key
from ...core.catalog import Catalog

Release = dict[str, Any]


def release_of(catalog: Catalog, wanted: str) -> Release | None:
    """The catalog's entry for a source build's full name, or for a released wheel's series."""
    entry = catalog.entry("tensorflow", wanted)
    if not entry and re.fullmatch(r"\d+\.\d+\.\d+", wanted):
        entry = catalog.entry("tensorflow", leading(wanted, 2))
    return dict(entry, version=wanted) if entry else None


def require_release(catalog: Catalog, wanted: str) -> Release:
    release = release_of(catalog, wanted)
    if not release:
        known = ", ".join(catalog.versions("tensorflow"))
        raise Problem("version-unknown", f"TensorFlow {wanted} is not in the catalog.", [known])
    return release


def check_python(release: Release, python: str) -> None:
    oldest, newest = release["python"]
    if not re.fullmatch(r"3\.\d+(\.\d+)?", python) or not (
        at_least(python, oldest) and at_least(newest, leading(python, 2))
    ):
        span = oldest if oldest == newest else f"{oldest} to {newest}"
        message = f"TensorFlow {release['version']} needs Python {span}, not {python}."
        raise Problem("framework-incompatible", message, fix="Leave the environment's python unset, or quote it.")


def cuda_fits(release: Release, cuda: str) -> bool:
    """From CUDA 11.1 on, the libraries keep their names throughout a major version."""
    return any(belongs_to(cuda, fit) for fit in release.get("cuda_fits") or [leading(release["cuda"], 1)])


def check_cuda(release: Release, cuda: str) -> None:
    if not cuda_fits(release, cuda):
        raise Problem(
            "framework-incompatible",
            f"TensorFlow {release['version']} cannot load the libraries of CUDA {cuda}; it needs {release['cuda']}.",
            fix=f'Leave the environment\'s cuda unset, or set it to "{release["cuda"]}".',
        )


def check_cudnn(release: Release, cudnn: str) -> None:
    """TensorFlow's own rule: the same major version, and at least the minor one that it was built with."""
    if leading(cudnn, 1) != leading(release["cudnn"], 1) or not at_least(cudnn, release["cudnn"]):
        raise Problem(
            "framework-incompatible",
            f"TensorFlow {release['version']} needs cuDNN {release['cudnn']} or a later "
            f"{leading(release['cudnn'], 1)}.x, not {cudnn}.",
            fix="Leave the environment's cudnn unset.",
        )


def cuda_for(catalog: Catalog, release: Release, capabilities: list[str]) -> str:
    """The release's own, unless a GPU is too new for it and a later one that fits has code for them all."""
    later = [name for name in catalog["cuda_targets"] if at_least(name, release["cuda"]) and cuda_fits(release, name)]
    for name in sorted(later, key=version_key):
        if all(coverage(capability, compiler_targets(catalog, name), ()) for capability in capabilities):
            return str(name)
    return str(release["cuda"])


def cudnn_for(catalog: Catalog, release: Release, capabilities: list[str]) -> str:
    first = catalog["cudnn_for_gpus"]
    needed = [first[oldest] for oldest in first if any(at_least(capability, oldest) for capability in capabilities)]
    return str(max([release["cudnn"], *needed], key=version_key))


def check_gpus(catalog: Catalog, release: Release, capabilities: list[str]) -> None:
    needed, own = cudnn_for(catalog, release, capabilities), leading(release["cudnn"], 1)
    if leading(needed, 1) != own:
        raise Problem(
            "framework-gpu-not-covered",
            f"TensorFlow {release['version']} loads only cuDNN {own}, and compute capability "
            f"{max(capabilities, key=version_key)} needs {needed} or later.",
            fix="Choose a newer TensorFlow in gpufleet_environments.",
        )


def wheel_targets(release: Release) -> tuple[list[str], list[str]]:
    """The binaries and the PTX of a released wheel. sm_N is a binary, and compute_N is both."""
    targets = [target.split("_") for target in release.get("gpu_targets") or ()]
    dotted = [(kind, f"{number[:-1]}.{number[-1]}") for kind, number in targets]
    return [capability for _kind, capability in dotted], [
        capability for kind, capability in dotted if kind == "compute"
    ]


def compiler_targets(catalog: Catalog, cuda: str) -> list[str]:
    return sorted(str(catalog["cuda_targets"].get(leading(cuda, 2), "")).split(), key=version_key)


def targets_for(capabilities: Iterable[str], known: list[str]) -> list[str]:
    """What to compile for these GPUs: each one's own target, or else the nearest older one that nvcc knows."""
    targets = set()
    for capability in capabilities:
        older = [target for target in known if at_least(capability, target)]
        targets.add(older[-1] if older else capability)
    return sorted(targets, key=version_key)
