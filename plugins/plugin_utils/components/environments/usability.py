# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which builds in the node's environments cannot use its GPUs, now and with the driver that the plan installs."""

from collections.abc import Iterator
from typing import Any

from ....module_utils.components.environments.facts import FoundEnvironment
from ....module_utils.components.environments.frameworks import FRAMEWORKS
from ....module_utils.components.environments.installed import Build
from ....module_utils.core.findings import Finding, Problem, finding
from ....module_utils.core.versions import belongs_to, leading
from ...core.catalog import Catalog
from ...core.node import Node
from ...core.purpose import READ_ONLY, Purpose
from ...planner.draft import Draft
from . import tensorflow_releases, variants
from .variants import Machine, Objection

MAX_PATTERNS = 32


def patterns(settings: dict[str, Any]) -> list[str]:
    given = [str(pattern).strip() for pattern in settings["gpufleet_python_paths"]]
    for pattern in filter(None, given):
        if not pattern.startswith("/") or "**" in pattern:
            message = f"gpufleet_python_paths has {pattern!r}; give absolute paths, with a * for each level."
            raise Problem("setting-invalid", message, fix="For users' homes, write /home/*/.conda/envs/*.")
    if len(given) > MAX_PATTERNS:
        raise Problem("setting-invalid", f"gpufleet_python_paths has over {MAX_PATTERNS} entries; use wildcards.")
    return list(dict.fromkeys("/" + "/".join(filter(None, pattern.split("/"))) for pattern in given if pattern))


def environments(node: Node) -> list[FoundEnvironment]:
    """Each once. A pattern may reach one that gpufleet knows anyway, and then has read more of it."""
    usual = (node.system.get("training") or {"environments": []})["environments"]
    ours = {item["tree"] for item in usual if item["ours"]}
    asked = {item["tree"]: item for item in node.system.get("python_paths") or () if item["tree"] not in ours}
    return [item for item in usual if item["tree"] not in asked] + list(asked.values())


def findings(draft: Draft, framework: str) -> Iterator[Finding]:
    machine = _machine(draft, _present_driver(draft.node))
    for environment, build in _builds(draft.node):
        if build["framework"] != framework or not draft.node.usable_gpus:
            continue
        if why := _objection(draft.catalog, build, machine):
            matters = environment["ours"] and framework in draft.settings["gpufleet_components"]
            message, fix = f"{_title(environment, build)} {why[1]}.", _fix(draft, environment, build, machine)
            evidence = ["It has code for " + " ".join(build["targets"])] if build["targets"] else []
            yield finding(why[0], message, evidence, fix, "error" if matters else "warning")
        elif framework == "pytorch" and not build["targets"]:
            message = f"Which GPUs {_title(environment, build)} has code for could not be read."
            yield finding("not-checked", message, fix="Run the module pytorch_check on it.", severity="info")


def foresee_driver_change(draft: Draft) -> None:
    """`site` builds our own environments anew for the driver. `upgrade` does not, so it must not break them."""
    old, new = _present_driver(draft.node), (draft.plan["driver"] or {}).get("version")
    if draft.purpose in READ_ONLY or not old or not new or old == new or draft.resumes:
        return
    before, after = _machine(draft, old), _machine(draft, new)
    for environment, build in _builds(draft.node):
        was, will_be = (_objection(draft.catalog, build, machine) for machine in (before, after))
        rebuilt = environment["ours"] and any(
            item["path"] == environment["path"] for item in draft.plan["environments"]
        )
        if was and not will_be:
            message = f"With driver {new}, {_title(environment, build)} will be able to use the GPUs."
            draft.findings.append(finding("driver-change-mends", message))
        elif will_be and not was and not (rebuilt and draft.purpose is Purpose.SITE):
            message = f"Driver {new} breaks {_title(environment, build)}: it {will_be[1]}."
            fix = f"Keep the newer driver, or change the build first. {_fix(draft, environment, build, after)}"
            if rebuilt:
                fix = (
                    f"Keep the newer driver, or first have site give {environment['name']} an older release or variant."
                )
            draft.findings.append(finding("driver-change-breaks", message, (), fix, "error" if rebuilt else "warning"))


def _builds(node: Node) -> Iterator[tuple[FoundEnvironment, Build]]:
    return ((item, build) for item in environments(node) for build in item.get("builds", ()))


def _present_driver(node: Node) -> str | None:
    return node.driver["loaded_version"] or node.driver["library_version"]


def _machine(draft: Draft, driver: str | None) -> Machine:
    return Machine.of(draft.node, draft.catalog, driver)


def _title(environment: FoundEnvironment, build: Build) -> str:
    return f"{FRAMEWORKS[build['framework']].title} {build['version']} in {environment['path']}"


def _objection(catalog: Catalog, build: Build, machine: Machine) -> Objection | None:
    if build["cpu_only"]:
        return "framework-cpu-build", f"can use no GPU: {build['cpu_only']}"
    cuda, targets = _with_the_catalog(catalog, build, machine)
    uncovered = variants.uncovered(targets, machine) if targets else None
    return uncovered or (variants.old_driver(catalog, cuda, machine) if cuda else None)


def _with_the_catalog(catalog: Catalog, build: Build, machine: Machine) -> tuple[str | None, list[str] | None]:
    """Only PyTorch's files say all. The others are taken to be their makers' own builds."""
    if build["framework"] == "tensorflow":
        release = tensorflow_releases.release_of(catalog, leading(build["version"], 2)) or {}
        if "+" in build["version"]:
            release = {}
        return build["cuda"] or release.get("cuda"), release.get("gpu_targets")
    if build["framework"] == "jax":
        same = [item for item in variants.known(catalog, "jax") if item.facts["cuda"] == build["cuda"]]
        own = [item for item in same if belongs_to(build["version"], item.series)] or same
        return build["cuda"], own[0].facts.get(machine.architecture, "").split() if own else None
    return build["cuda"], build["targets"]


def _fix(draft: Draft, environment: FoundEnvironment, build: Build, machine: Machine) -> str:
    if build["framework"] == "tensorflow":
        return "Install a TensorFlow that fits; the lookup gpufleet.stack.fits says whether one does."
    remedy = variants.remedy(draft.catalog, machine, build, environment["path"], draft.settings["pytorch_index_url"])
    if environment["ours"]:
        return f"Run site.yml, which makes one that fits. For a build that was put there by hand: {remedy}"
    return remedy
