# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""CUDA's sections of a plan."""

from typing import TypedDict

from ...core.catalog import Artifact


class Toolkit(TypedDict):
    version: str
    path: str
    reason: str
    install: bool
    artifact: Artifact | None
    packages: list[str]


class HostCompiler(TypedDict):
    toolkit: str
    packages: list[str]
    # None if the node's default will do.
    gcc: str | None


class Library(TypedDict):
    name: str
    version: str
    path: str
    install: bool


class PlannedLibrary(Library):
    artifact: Artifact | None
    packages: list[str]


class CudaPlan(TypedDict):
    """The default toolkit."""

    version: str
    path: str
    reason: str
    managed: bool
    cudnn: Library | None
    nccl: Library | None
    library_paths: list[str]
