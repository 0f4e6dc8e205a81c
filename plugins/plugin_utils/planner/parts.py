# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The types of what several sections of a plan hold, and of the part that belongs to no component."""

from typing import Any, TypedDict

from ..core.catalog import Artifact


class Repository(TypedDict, total=False):
    """As the catalog gives it, with a name. apt's have a suite."""

    name: str
    url: str
    key_url: str
    fingerprint: str
    suite: str
    components: str


class ManagedFile(TypedDict, total=False):
    """With neither content nor link, the path is removed."""

    path: str
    content: str
    link: str


class Unavailable(TypedDict, total=False):
    """How the finding is to read if packages cannot be had."""

    id: str
    message: str
    fix: str


class SigningFiles(TypedDict):
    key: str
    certificate: str


class Platform(TypedDict, total=False):
    """An entry of catalog/platforms.yml over that of its family, with the node's own id, codename and processor."""

    name: str
    family: str
    id: str
    ids: list[str]
    version: str
    codename: str | None
    architecture: str
    package_manager: str
    default_gcc: int
    packaged_gcc: list[int]
    compiler_path: str
    compiler_packages: list[str]
    cxx_packages: list[str]
    extra_modules: str
    build_packages: list[str]
    toolkit_packages: list[str]
    kernel_packages: list[str]
    archive_packages: list[str]
    nvlink5_packages: list[str]
    rdma_packages: list[str]
    matched_headers: dict[str, str]
    signing: SigningFiles


class Common(TypedDict):
    """A whole plan has these keys, and the sections of the components and of the workflows."""

    components: list[str]
    # The roles that have something to do, in order. Even a task that is skipped costs the controller a process.
    roles: list[str]
    # The variables of the roles' argument specs.
    settings: dict[str, Any]
    platform: Platform | None
    schedulers: list[str]
    changes: list[str]
    # Those of them that need idle GPUs, beside a change of driver.
    needs_idle: list[str]
    # False where the driver serves only pods or virtual machines.
    host_computes: bool
    # All that is needed from outside.
    artifacts: list[Artifact]
    packages: list[str]
    optional_packages: list[str]
    repositories: list[Repository]
    images: list[str]
