# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""PyTorch and JAX come in variants, each with a CUDA of its own inside. Which of them fit a machine, and why not."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ....module_utils.components.environments.frameworks import FRAMEWORKS
from ....module_utils.components.environments.gpu_code import reaches
from ....module_utils.core.findings import redact
from ....module_utils.core.versions import at_least, belongs_to, leading, version_key
from ...core.catalog import Catalog
from ...core.node import Node
from ...planner import gpu_limits

NOT_COVERED, OLD_DRIVER, INCOMPATIBLE = (
    "framework-gpu-not-covered",
    "framework-driver-too-old",
    "framework-incompatible",
)
# The kind of finding, and a clause.
Objection = tuple[str, str]


@dataclass(frozen=True)
class Machine:
    """What is not known counts against nothing."""

    # The name of a GPU for each compute capability.
    gpus: Mapping[str, str]
    driver: str | None
    glibc: str | None
    architecture: str

    @classmethod
    def of(cls, node: Node, catalog: Catalog, driver: str | None) -> "Machine":
        models = [gpu_limits.model(gpu, catalog) for gpu in node.usable_gpus]
        gpus = {model.capability: model.name for model in models if model.capability}
        return cls(gpus, driver, node.os["glibc"], node.architecture)


@dataclass(frozen=True)
class Variant:
    framework: str
    series: str
    name: str
    # The catalog's entry for the series, under that for the variant.
    facts: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{FRAMEWORKS[self.framework].title} {self.series} ({self.name})"

    @property
    def has_own_index(self) -> bool:
        return self.framework == "pytorch" and self.name != self.facts.get("default")

    def pin(self, version: str | None = None) -> str:
        version = version or self.series
        return f"=={version}{'.*' if version.count('.') == 1 else ''}"

    def requirement(self, version: str | None = None) -> str:
        return ("torch" if self.framework == "pytorch" else f"jax[{self.name}]") + self.pin(version)

    def limits(self, catalog: Catalog, machine: Machine) -> list[str]:
        """JAX takes any later cuDNN, and the later ones have dropped GPUs that JAX still has code for."""
        limits = [f"{name}<{limit}" for name, limit in sorted(self.facts.get("below", {}).items())]
        if self.framework == "jax":
            for needed, last in catalog["last_cudnn_below"].items():
                if not all(at_least(capability, needed) for capability in machine.gpus):
                    limits.append(f"nvidia-cudnn-cu{self.facts['cuda']}<={last}")
        return limits


def known(catalog: Catalog, framework: str) -> Iterator[Variant]:
    """The newest series first. Within one, the variant on the usual index, which most people run, then the newest."""
    for series in catalog.versions(framework):
        release = catalog.entry(framework, series)
        own = [Variant(framework, series, name, release | facts) for name, facts in release["variants"].items()]
        yield from sorted(own, key=lambda item: (not item.has_own_index, version_key(item.facts["cuda"])), reverse=True)


def objection(catalog: Catalog, variant: Variant, machine: Machine, python: str | None) -> Objection | None:
    facts = variant.facts
    oldest, newest = facts["python"]
    if machine.architecture not in facts:
        return INCOMPATIBLE, f"is not built for {machine.architecture}"
    if found := uncovered(facts[machine.architecture].split(), machine) or old_driver(catalog, facts["cuda"], machine):
        return found
    if machine.glibc and not at_least(machine.glibc, facts["glibc"]):
        return INCOMPATIBLE, f"needs glibc {facts['glibc']}, and the node has {machine.glibc}"
    if python and not (at_least(python, oldest) and at_least(newest, leading(python, 2))):
        return INCOMPATIBLE, f"needs Python {oldest} to {newest}, not {python}"
    return None


def uncovered(targets: list[str], machine: Machine) -> Objection | None:
    for capability, name in machine.gpus.items():
        if not reaches(targets, capability):
            return NOT_COVERED, f"has no code for {name} (compute capability {capability})"
    return None


def old_driver(catalog: Catalog, cuda: str, machine: Machine) -> Objection | None:
    """From CUDA 11 on, programs run on the first driver of their major version."""
    family = leading(cuda, 1 if at_least(cuda, "11") else 2)
    entries = [entry for name, entry in catalog["cuda"].items() if belongs_to(name, family)]
    own = [entry for name, entry in catalog["cuda"].items() if "." in cuda and belongs_to(name, leading(cuda, 2))]
    floors = filter(None, (entry.get("min_driver_compatible") or entry.get("min_driver") for entry in own or entries))
    floor = min(floors, key=version_key, default=None)
    if floor and machine.driver and not at_least(machine.driver, floor):
        return OLD_DRIVER, f"is built for CUDA {cuda}, which needs driver {floor}, not {machine.driver}"
    return None


def fitting(catalog: Catalog, framework: str, machine: Machine, python: str | None) -> list[Variant]:
    return [variant for variant in known(catalog, framework) if not objection(catalog, variant, machine, python)]


def remedy(catalog: Catalog, machine: Machine, build: Mapping[str, Any], prefix: str | None, index: str) -> str:
    """The command that puts a build which fits into an environment, or without a prefix into an image."""
    framework, python = build["framework"], build["python"]
    options = fitting(catalog, framework, machine, python)
    if not options:
        others = fitting(catalog, framework, machine, None)
        if not others:
            return f"No {FRAMEWORKS[framework].title} in the catalog fits this node's GPUs, driver and glibc."
        return f"Make a new environment with Python {others[0].facts['python'][0]} or later, for {others[0]}."
    best = next((item for item in options if belongs_to(build.get("version") or "", item.series)), options[0])
    program = shlex.quote(f"{prefix}/bin/python") if prefix else "python3"

    def pip(verb: str, *words: str) -> str:
        command = f"{program} -m pip {verb}" if build["has_pip"] else f"uv pip {verb} --python {program}"
        return f"{command} {shlex.join(words)}"

    # To pip, the variant that is there already meets the requirement.
    words = ["--force-reinstall", best.requirement(), *best.limits(catalog, machine)]
    commands = [pip("install", *words, *["--index-url", redact(index_of(best, index))] * best.has_own_index)]
    if framework == "jax" and build.get("cuda") and build["cuda"] != best.facts["cuda"]:
        commands.insert(0, pip("uninstall", *(f"jax-cuda{build['cuda']}-{part}" for part in ("plugin", "pjrt"))))
    return f"{'Run' if prefix else 'Build the image with'}: {' && '.join(commands)}"


def index_of(variant: Variant, indexes: str) -> str:
    return f"{indexes.rstrip('/')}/{variant.name}"
