# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The section `kubernetes` of a plan."""

from typing import Any, TypedDict

from ...core.catalog import Artifact
from ...planner.parts import Repository


class PodNetwork(TypedDict):
    kind: str | None
    manifest: Artifact | None


class MemberPlan(TypedDict, total=False):
    version: str
    # first, control_plane or worker
    role: str
    node_name: str
    # The kubeadm command that is still to run: init or join.
    step: str | None
    managed: bool
    repository: Repository | None
    packages: list[str]
    kernel_packages: list[str]
    preload: list[str]
    network: PodNetwork
    # Only with a step.
    documents: list[dict[str, Any]]
    patches: dict[str, Any]
    resume: bool
