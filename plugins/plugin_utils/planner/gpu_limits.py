# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a node's GPUs allow: which driver releases, which module flavour, which CUDA."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils.core.findings import Problem
from ...module_utils.core.versions import at_least, leading, version_key
from ...module_utils.gpu.models import model_of
from ..core.catalog import Catalog
from .draft import Draft

# NVIDIA's installer prefers the open modules from this branch on.
OPEN_BY_DEFAULT = "560"
# Lists of boards by release begin with the open modules.
FIRST_PUBLIC_LIST = "515"


@dataclass(frozen=True)
class Model:
    name: str
    capability: str | None
    first_branch: str | None
    last_branch: str | None
    first_listed: tuple[str, ...]
    modules: str

    def needs(self, version: str) -> str | None:
        """What this GPU needs, if the release cannot drive it."""
        if self.last_branch and not at_least(self.last_branch, leading(version, 1)):
            return f"branch {self.last_branch} or older"
        if self.first_branch and not at_least(version, self.first_branch):
            return f"branch {self.first_branch} or newer"
        # A higher number is not always enough: a board can be in a late 535 and in no 545.
        later = [first for first in self.first_listed if not at_least(version, first)]
        in_branch = [first for first in self.first_listed if leading(first, 1) == leading(version, 1)]
        if later and (not in_branch or in_branch[0] in later) and at_least(version, FIRST_PUBLIC_LIST):
            return f"{later[0]} or newer"
        return None


def model(gpu: Mapping[str, Any], catalog: Catalog) -> Model:
    """A GPU that is newer than the tables is taken to need the open modules."""
    known = {**(model_of(gpu["pci_id"] or "") or {}), **catalog.entry("gpus", gpu["pci_id"] or "")}
    first, last = (str(known[key]) if known.get(key) else None for key in ("first_branch", "last_branch"))
    return Model(
        name=gpu["name"] or known.get("name") or gpu["pci_id"],
        capability=gpu["compute_capability"] or known.get("compute_capability"),
        first_branch=first,
        last_branch=last,
        first_listed=tuple(known.get("first_listed") or ()),
        modules=known.get("kernel_modules") or ("either" if known else "open"),
    )


def models(draft: Draft) -> list[Model]:
    """Each kind of GPU once."""
    return list(dict.fromkeys(model(gpu, draft.catalog) for gpu in draft.node.usable_gpus))


def check_one_flavor_serves(gpus: Iterable[Model]) -> None:
    by_need = {gpu.modules: gpu.name for gpu in gpus}
    if "open" in by_need and "proprietary" in by_need:
        raise Problem(
            "gpus-incompatible",
            f"{by_need['proprietary']} needs the proprietary kernel modules and {by_need['open']} the open ones.",
        )


def check_any_release_serves(gpus: Iterable[Model], catalog: Catalog) -> None:
    oldest = catalog.versions("drivers")[-1]
    for gpu in gpus:
        if gpu.last_branch and not at_least(gpu.last_branch, leading(oldest, 1)):
            message = f"{gpu.name} needs branch {gpu.last_branch} or older, and the catalog begins at {oldest}."
            raise Problem("gpu-unsupported", message)


def check_release(gpus: Iterable[Model], version: str) -> None:
    for gpu in gpus:
        needed = gpu.needs(version)
        if needed:
            raise Problem(
                "driver-unsupported-gpu",
                f"Driver {version} cannot drive {gpu.name}, which needs {needed}.",
                fix=f"Set nvidia_driver_version to auto, or to {needed}.",
            )


def flavor_for(gpus: Iterable[Model], version: str, wanted: str, catalog: Catalog) -> tuple[str, str]:
    """The module flavour and the reason for it."""
    branch = leading(version, 1)
    offered = catalog.entry("driver_branches", branch).get("open_modules", "only" if int(branch) > 620 else "optional")
    available = {"none": ["proprietary"], "only": ["open"]}.get(offered, ["open", "proprietary"])
    for gpu in gpus:
        if gpu.modules != "either":
            if wanted not in ("auto", gpu.modules) or gpu.modules not in available:
                raise Problem(
                    f"{gpu.modules}-modules-required",
                    f"{gpu.name} works only with the {gpu.modules} kernel modules"
                    + (f", but {wanted} was asked for." if gpu.modules in available else f", which {version} lacks."),
                    fix="Set nvidia_driver_flavor and nvidia_driver_version to auto.",
                )
            return gpu.modules, f"{gpu.name} works only with the {gpu.modules} modules"
    if wanted not in ("auto", *available):
        raise Problem(f"{available[0]}-modules-required", f"Driver {version} has no {wanted} kernel modules.")
    if wanted != "auto":
        return wanted, "asked for"
    default = "open" if at_least(version, OPEN_BY_DEFAULT) else "proprietary"
    return default, f"NVIDIA's default in branch {branch}"


def check_toolkit(gpus: Iterable[Model], version: str, catalog: Catalog, through_ptx: bool = False) -> None:
    """The lists of targets have gaps, so a GPU is looked up. Through PTX, built programs also run on newer GPUs."""
    targets = catalog["cuda_targets"]
    known = str(targets.get(leading(version, 2), "")).split()
    for gpu in gpus:
        if known and gpu.capability and gpu.capability not in known:
            if through_ptx and at_least(gpu.capability, known[0]):
                continue
            fitting = sorted((name for name in targets if gpu.capability in targets[name].split()), key=version_key)
            raise Problem(
                "cuda-unsupported-gpu",
                f"CUDA {version} cannot target {gpu.name} (compute capability {gpu.capability}).",
                fix=f"Choose a CUDA from {fitting[0]} to {fitting[-1]}." if fitting else None,
            )
