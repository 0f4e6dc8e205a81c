# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a node's state shows about its TensorFlow environments."""

from collections.abc import Iterator
from typing import Any

from ....module_utils.components.environments.facts import FoundEnvironment
from ....module_utils.core.findings import Finding, finding
from ....module_utils.core.versions import at_least, leading
from ...core.catalog import Catalog
from ...core.node import Node
from ...planner.draft import Draft
from . import tensorflow_releases, usability


def findings(draft: Draft) -> Iterator[Finding]:
    for environment in usability.environments(draft.node):
        yield from _environment(draft.node, environment, draft.catalog)


def _environment(node: Node, environment: FoundEnvironment, catalog: Catalog) -> Iterator[Finding]:
    """The first cause only. Someone else's environment may be old and unused, so its faults are warnings."""
    packages = environment["packages"]
    name = next((name for name in ("nvidia_tensorflow", "tensorflow_gpu", "tensorflow") if name in packages), None)
    if not name:
        return
    version = packages[name]
    release = _release(catalog, version)
    found = _drift(environment, version, release) or _horovod(environment, version)
    found = found or _on_cpu(node, environment, name, version, release)
    if found:
        yield {**found, "severity": "error" if environment["ours"] else "warning"}


def _release(catalog: Catalog, version: str) -> dict[str, Any]:
    """NVIDIA's fork writes its own release in several ways, or not at all."""
    forks = [
        name
        for name in catalog.versions("tensorflow")
        if "+nv" in version and name.startswith(version.split("+")[0] + "+")
    ]
    return tensorflow_releases.release_of(catalog, forks[0] if forks else leading(version, 2)) or {}


def _drift(environment: FoundEnvironment, version: str, release: dict[str, Any]) -> Finding | None:
    packages, limits = environment["packages"], release.get("below") or {}
    too_new = [name for name, limit in sorted(limits.items()) if name in packages and at_least(packages[name], limit)]
    if not too_new:
        return None
    pins = " ".join(f"'{name}<{limits[name]}'" for name in too_new)
    return finding(
        "python-dependency-drift",
        f"TensorFlow {version} in {environment['path']} cannot be imported with its {' and '.join(too_new)}.",
        [f"{name} {packages[name]} is installed; it must be below {limits[name]}" for name in too_new],
        f"Run: {environment['path']}/bin/python -m pip install {pins}",
    )


def _horovod(environment: FoundEnvironment, version: str) -> Finding | None:
    built_for = environment["horovod_built_for"]
    if built_for and not environment["horovod_extension"]:
        return finding("horovod-not-loadable", f"Horovod in {environment['path']} lacks its TensorFlow extension.")
    if built_for and built_for.split("+")[0] != version.split("+")[0]:
        message = f"Horovod in {environment['path']} was built for TensorFlow {built_for}, and {version} is installed."
        return finding("horovod-not-loadable", message)
    return None


def _on_cpu(
    node: Node, environment: FoundEnvironment, name: str, version: str, release: dict[str, Any]
) -> Finding | None:
    subject = f"TensorFlow {version} in {environment['path']} runs on the CPU"
    if environment["ours"]:
        # Not every toolkit has the profiler's folder.
        gone = [folder for folder in environment["missing_folders"] if "CUPTI" not in folder]
        fix = "Run site.yml with the component tensorflow, which puts them back."
        return finding("framework-on-cpu", f"{subject}: its libraries are gone.", gone, fix) if gone else None
    if not node.usable_gpus or not release or environment["own_cuda"] or name == "nvidia_tensorflow":
        return None
    if release.get("package") and name != "tensorflow_gpu":
        return finding("framework-on-cpu", f"{subject}: before 2.1, only the package tensorflow-gpu uses a GPU.")
    toolkits = [toolkit["version"] for toolkit in (node.cuda or {}).get("toolkits") or () if toolkit["version"]]
    if any(tensorflow_releases.cuda_fits(release, toolkit) for toolkit in toolkits):
        return None
    evidence = ["The node's toolkits: " + (", ".join(toolkits) or "none")]
    return finding("framework-on-cpu", f"{subject}: it needs CUDA {release['cuda']}, which the node lacks.", evidence)
