# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The driver as packages, from NVIDIA's repository or the distribution's."""

import re
from typing import Any

from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import at_least, belongs_to, leading
from ...planner.draft import Draft
from ...planner.parts import Repository
from . import fabric_manager, imex
from .sections import DriverPackages

IMEX = "nvidia-imex"
# Each with the first branch that has it.
COMPANIONS = {IMEX: "550", "libnvidia-nscq": "450", "libnvsdm": "570"}
PLAIN_NAMES_FROM = "580"


def only_version(draft: Draft, wanted: str) -> str | None:
    """A distribution that ships one release leaves nothing to choose."""
    version = _source(draft).get("version")
    return version if version and (wanted == "auto" or belongs_to(version, wanted)) else None


def plan_packages(draft: Draft, version: str, flavor: str) -> DriverPackages:
    source, branch = _source(draft), leading(version, 1)
    names: dict[str, Any] = next((entry for entry in source["sets"] if at_least(branch, str(entry.get("from", 0)))), {})
    wanted = draft.settings["nvidia_driver_packages"] or names.get(flavor)
    if not wanted:
        raise _not_offered(draft, f"{flavor} modules of branch {branch}")
    if not draft.settings["nvidia_driver_packages"]:
        wanted = wanted + names.get("common", [])
    if fabric_manager.is_needed(draft):
        if "fabric_manager" not in names:
            raise _not_offered(draft, "Fabric Manager, which this node's NVSwitch needs")
        wanted = wanted + names["fabric_manager"]
    packages = [name.format(branch=branch, version=version) for name in wanted + _companions(draft, branch)]
    draft.need_packages(packages)
    return {
        "names": packages,
        "repository": _repository(draft, source),
        "pin": source.get("pin", []),
        "missing": {"fix": source.get("fix", "Name a release that the repository offers in nvidia_driver_version.")},
    }


def _companions(draft: Draft, branch: str) -> list[str]:
    """Those that the node has or needs. A change of branch renames them, so the package manager cannot move them."""
    has = {re.sub(r"-\d+$", "", name) for name in draft.node.packages} | (
        {IMEX} if imex.is_needed(draft.node) else set()
    )
    plain = draft.settings["nvidia_driver_package_source"] == "nvidia" and at_least(branch, PLAIN_NAMES_FROM)
    suffix = "" if plain else "-{branch}"
    return [
        f"{name}{suffix}={{version}}" for name, first in COMPANIONS.items() if name in has and at_least(branch, first)
    ]


def _source(draft: Draft) -> dict[str, Any]:
    platform = draft.plan["platform"]
    sources = draft.catalog.entry("driver_packages", draft.settings["nvidia_driver_package_source"])
    for key in (platform["name"], platform["id"], platform["family"]):
        if key in sources:
            return dict(sources[key])
    raise _not_offered(draft, "a driver")


def _repository(draft: Draft, source: dict[str, Any]) -> Repository | None:
    if draft.settings["nvidia_driver_package_source"] != "nvidia":
        return None
    platform = draft.plan["platform"]
    entry = draft.catalog.entry("driver_repositories", "cuda")
    key = entry["keys"][platform["name"]]
    url = entry["url"].format(platform=platform["name"], architecture=entry["architectures"][platform["architecture"]])
    repository: Repository = {
        "name": "cuda",
        "url": url,
        "key_url": url + key["file"],
        "fingerprint": key["fingerprint"],
    }
    return draft.need_repository({**repository, **source.get("repository", {})})


def _not_offered(draft: Draft, what: str) -> Problem:
    source = draft.settings["nvidia_driver_package_source"]
    return Problem(
        "driver-package-unknown", f"The package source '{source}' on {draft.plan['platform']['name']} offers no {what}."
    )
