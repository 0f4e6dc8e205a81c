# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The section `containers` of a plan. docs/plan.md shows some of its fields to users."""

from typing import TypedDict

from ....module_utils.components.containers.cdi import Readers
from ....module_utils.components.containers.wants import Want
from ...planner.parts import ManagedFile, Repository


class CliEngine(TypedDict):
    name: str
    gpu_arguments: list[str]


class CriEngine(TypedDict):
    engine: str | None
    socket: str
    version: str | None


class EngineInstall(TypedDict):
    engines: list[str]
    repository: Repository | None
    packages: list[str]


class EngineStep(TypedDict):
    engine: str
    want: Want
    restart: bool


class ToolkitPlan(TypedDict, total=False):
    """A run that installs nothing has only the version."""

    version: str
    installs: bool
    repository: Repository | None
    packages: list[str]
    obsolete_files: list[ManagedFile]
    leaves_nvidia_docker2: bool
    # Whether the runtime is yet to be told to take a container's GPUs from its mounts.
    mount_requests: bool


class CdiPlan(TypedDict):
    readers: Readers
    renew: bool


class ProofPlan(TypedDict):
    image: str
    engines: list[str]


class ContainersPlan(TypedDict):
    engine: str | None
    engines: list[str]
    cli: CliEngine | None
    cri: CriEngine | None
    install: EngineInstall
    start: list[str]
    wants: dict[str, Want]
    configure: list[EngineStep]
    toolkit: ToolkitPlan | None
    cdi: CdiPlan | None
    proof: ProofPlan
