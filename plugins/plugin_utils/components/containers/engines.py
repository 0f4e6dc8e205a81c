# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which engines a node is to have, and where the missing ones come from."""

from typing import Any, cast

from ....module_utils.components.containers.config_text import dig
from ....module_utils.components.containers.wants import EMBEDDED
from ....module_utils.core.findings import Problem
from ....module_utils.core.merge import merged
from ...planner.draft import Draft
from ...planner.parts import Repository
from .rules import cri_engine, engines_of
from .sections import EngineInstall

# In the order in which one of several becomes the node's main engine.
ENGINES = ("docker", "podman", *EMBEDDED, "crio", "containerd")
WITH_CLI = ("docker", "podman")
# What a later component may ask for: one of those two, or containerd for a cluster that kubeadm builds.
CLI, FOR_KUBEADM = "an engine with a command line", "containerd for kubeadm"


def platform_data(draft: Draft) -> dict[str, Any]:
    platform = draft.plan["platform"]
    return merged(*(draft.catalog.entry("container_platforms", platform[key]) for key in ("family", "name")))


def repository(draft: Draft, name: str) -> Repository:
    data, platform = platform_data(draft), draft.plan["platform"]
    architecture = data.get("architectures", {}).get(platform["architecture"], platform["architecture"])
    words = dict(platform, architecture=architecture)
    filled = {key: value.format(**words) if isinstance(value, str) else value for key, value in data[name].items()}
    return cast(Repository, filled)


def builds_cluster(draft: Draft) -> bool:
    """Whether kubeadm will use containerd here. A member that runs another engine keeps it."""
    name, _facts = cri_engine(draft.node)
    other = name in EMBEDDED or (name not in (None, "containerd") and "kubernetes" in draft.node.schedulers)
    return FOR_KUBEADM in draft.asked and not other


def present(draft: Draft) -> list[str]:
    """The engines that are there, running ones first. A containerd that only works for Docker is not one."""
    engines = engines_of(draft.node, draft.settings)
    names = [name for name in ENGINES if name in engines and (name != "containerd" or _stands_alone(draft))]
    return sorted(names, key=lambda name: not engines[name]["active"])


def required(draft: Draft) -> list[str]:
    """The engines that must run afterwards. The first is the main one."""
    names = ["containerd"] if builds_cluster(draft) else []
    if draft.node.is_control_plane_only:
        return names
    named, there, data = draft.settings["container_engine_name"], present(draft), platform_data(draft)
    if named != "auto":
        names.insert(0, named)
    names = names or there[:1] or [data["default"]]
    if CLI in draft.asked and not set(WITH_CLI) & set(names):
        names.append(next((name for name in there if name in WITH_CLI), data["beside_containerd"]))
    for name in set(names) & set(draft.settings["container_engine_ignore"]):
        raise Problem("setting-invalid", f"This node needs {name}, but container_engine_ignore lists it.")
    return list(dict.fromkeys(names))


def plan_install(draft: Draft, names: list[str]) -> EngineInstall:
    """The repository and packages for those of the engines that are not there."""
    data, source = platform_data(draft), draft.settings["container_engine_source"]
    missing = [name for name in names if name not in draft.node.system["containers"]["engines"]]
    # Docker's packages and the distribution's conflict, so a node stays with the kind that it has.
    prefers_docker = source == "docker" or (source == "auto" and "containerd.io" in draft.node.packages)
    packages, from_docker = [], False
    for name in missing:
        own = data["distribution"].get(name)
        upstream = data["docker"].get(name) if prefers_docker or (not own and source == "auto") else None
        if not own and not upstream:
            raise Problem(
                "engine-unusable",
                f"{draft.plan['platform']['name']} has no usable package of {name}.",
                fix="Choose another container_engine_name or container_engine_source, or install the engine yourself.",
            )
        packages += upstream or own
        from_docker = from_docker or bool(upstream)
        draft.will(f"install {name}")
    with_podman = "podman" in names and draft.plan["platform"]["name"] == "rhel8"
    if (
        "containerd.io" in packages
        and draft.plan["platform"]["family"] == "el"
        and (with_podman or "runc" in draft.node.packages)
    ):
        fix = "Remove podman and runc, and use Docker for plain containers."
        raise Problem("engine-unusable", "containerd.io conflicts with the package runc, which podman uses.", fix=fix)
    return {
        "engines": missing,
        "repository": draft.need_repository(repository(draft, "docker_repository")) if from_docker else None,
        "packages": draft.need_packages(dict.fromkeys(packages)),
    }


def _stands_alone(draft: Draft) -> bool:
    engines = draft.node.system["containers"]["engines"]
    containerd = engines["containerd"]
    return bool(
        ("kubernetes" in draft.node.schedulers and cri_engine(draft.node)[0] == "containerd")
        or ("docker" not in engines and (containerd["active"] or len(engines) == 1))
        or any("moby" not in namespace for namespace in containerd["namespaces"])
        or any(file["nvidia_in"] for file in containerd["files"])
        or containerd["unimported"]
        or dig(containerd, "live", "runtimes", "nvidia")
    )
