# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The driver's sections of a plan."""

from typing import TypedDict

from ...core.catalog import Artifact
from ...planner.parts import ManagedFile, Repository, SigningFiles, Unavailable


class DriverPackages(TypedDict):
    names: list[str]
    repository: Repository | None
    # Patterns for apt's preferences.
    pin: list[str]
    missing: Unavailable


class Leftovers(TypedDict):
    files: list[ManagedFile]
    trees: list[str]


class DriverPlan(TypedDict, total=False):
    """While the component is off, it only says what is installed."""

    version: str
    reason: str
    flavor: str | None
    flavor_reason: str
    method: str | None
    # keep, load, rebuild or install
    action: str
    # The version that is there, and its method if that has to be removed first.
    previous: str | None
    remove: str | None
    force: bool
    artifact: Artifact | None
    # Where that file lies once it is downloaded.
    installer: str
    packages: DriverPackages | None
    staged_packages: str
    # Whether gpufleet installed it, whether the ledger is to say so, and whether the role has anything to do.
    owned: bool
    claims: bool
    managed: bool
    evict: list[str]
    stale_dkms: bool
    builds_modules: bool
    holds_packages: bool
    boot_files: list[ManagedFile]
    own_units: list[str]
    runfile_leftovers: Leftovers
    services: list[str]
    companions: list[str]


class Vault(TypedDict):
    # By package, the address to try if the repositories lack it.
    files: dict[str, str]
    # A pattern for the distribution's key on the node.
    keys: str


class KernelSwitch(TypedDict):
    packages: list[str]
    # Installed if the repositories have them.
    optional_packages: list[str]
    missing: Unavailable


class Signing(SigningFiles):
    enforced: bool


class KernelPlan(TypedDict, total=False):
    release: str
    build: bool
    switch: KernelSwitch | None
    make_default: bool
    compiler: str | None
    compiler_version: str | None
    compiler_is_default: bool
    compiler_packages: list[str]
    compiler_missing: Unavailable
    ignore_mismatch: bool
    reason: str
    signing: Signing | None
    header_packages: list[str]
    future_header_packages: list[str]
    headers_missing: Unavailable
    tool_packages: list[str]
    vault: Vault | None
    installer_flags: list[str]
    dkms_overrides: list[ManagedFile]


class FabricPlan(TypedDict):
    version: str
    path: str
    artifact: Artifact | None
    nvlsm: Artifact | None
    packages: list[str]
    optional_packages: list[str]
    nvlink5: bool
