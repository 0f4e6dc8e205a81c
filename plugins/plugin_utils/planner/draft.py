# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A plan in the making: what each planning step reads, and where it writes."""

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...module_utils.core.findings import Finding, Problem
from ..core.catalog import Artifact, Catalog
from ..core.node import Node
from ..core.purpose import Purpose
from ..core.settings import Settings
from .parts import Repository

Step = Callable[["Draft"], None]


@dataclass(kw_only=True)
class Draft:
    node: Node
    settings: Settings
    catalog: Catalog
    purpose: Purpose = Purpose.SITE
    # Versions that this node's peers got: driver, flavor, cuda.
    pins: Mapping[str, str] = field(default_factory=dict)
    # The hosts of the groups all, gpu_nodes and kubernetes_control_plane.
    inventory: Mapping[str, Sequence[str]] = field(default_factory=dict)
    today: datetime.date = field(default_factory=datetime.date.today)
    plan: dict[str, Any] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    space: dict[str, int] = field(default_factory=dict)
    # What the wanted components ask of earlier ones, and the components that could not be planned.
    asked: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)
    # Findings that this plan mends, beyond those that their kind says a component always does.
    repairs: set[str] = field(default_factory=set)

    # Whether the plan finishes an upgrade that was cut short, so that the node's faults are expected.
    resumes: bool = False
    # Whether it is an upgrade that examines the node again, for its proof.
    during_upgrade: bool = False
    # Another run that is alive and holds the node.
    lease_holder: Mapping[str, Any] | None = None
    # Whether the node's schedulers have it out of service, with no job left.
    drained: bool = False
    # Whether the user has set gpufleet_components. The default says nothing of what a node should have.
    components_named: bool = False
    # What --tags and --skip-tags leave of a list of components.
    select: Callable[[Iterable[str]], list[str]] = list

    @property
    def target_kernel(self) -> str:
        return self.settings["kernel_headers_release"] or self.node.kernel["release"]

    def wants(self, *components: str) -> bool:
        return any(component in self.plan["components"] for component in components)

    def attempt(self, *steps: Step) -> bool:
        """Take the steps in turn. The first that refuses ends them, and its problem becomes a finding."""
        try:
            for step in steps:
                step(self)
        except Problem as problem:
            self.findings.append(problem.finding)
            return False
        return True

    def need_file(self, section: str, version: str) -> Artifact:
        """The catalog's file for this node's processor, listed in the plan so that a bundle can hold it."""
        artifact = self.catalog.artifact(section, version, self.node.architecture)
        self._list("artifacts", artifact)
        return artifact

    def need_packages(self, names: Iterable[str]) -> list[str]:
        """Those of the packages that the node lacks, listed in the plan."""
        missing = self.missing_packages(names)
        for name in missing:
            self._list("packages", name)
        return missing

    def may_need_packages(self, names: Iterable[str]) -> list[str]:
        """The same, for packages that only some releases of a distribution have."""
        missing = self.missing_packages(names)
        for name in missing:
            self._list("optional_packages", name)
        return missing

    def missing_packages(self, names: Iterable[str]) -> list[str]:
        """`name=version` also matches any revision of that version."""
        return [name for name in names if not self._installed(name)]

    def need_repository(self, repository: Repository) -> Repository:
        self._list("repositories", repository)
        return repository

    def need_image(self, reference: str) -> str:
        self._list("images", reference)
        return reference

    def need_space(self, folder: str, mib: int) -> None:
        """`folder` is one of those in the fact gpu_node.disks."""
        self.space[folder] = self.space.get(folder, 0) + mib

    def need_download_space(self, artifact: Artifact | None, mib: int) -> None:
        if not artifact or artifact["name"] not in (self.node.system.get("downloads") or ()):
            self.need_space("/var/cache", mib)

    def will(self, change: str) -> None:
        """Say in a few words what applying the plan changes."""
        self._list("changes", change)

    def _list(self, key: str, item: Any) -> None:
        if item not in self.plan[key]:
            self.plan[key].append(item)

    def _installed(self, package: str) -> bool:
        name, _equals, version = package.partition("=")
        have = self.node.packages.get(name)
        if have is None or not version:
            return have is not None
        have, version = have.split(":")[-1], version.split(":")[-1].rstrip("*").rstrip("-")
        return have == version or have.startswith(version + "-")
