# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What is wrong with the GPUs and their driver: the cause, and not its consequences."""

import datetime
from collections.abc import Callable, Iterator

from .....module_utils.core.findings import Finding, Problem, finding
from .....module_utils.gpu.rules import board, started, xids
from .....module_utils.gpu.signals import Gpu
from ....core.catalog import Catalog
from ....core.evidence import driver_answers, scene_of
from ....core.finding_catalog import completed, kinds
from ....core.node import Node
from ....core.purpose import Purpose
from ....planner.draft import Draft
from ....planner.gpu_limits import check_any_release_serves, model
from .. import imex, owners
from . import building, driver, gpus, predictions

CATALOG_LIFE = datetime.timedelta(days=183)


def findings(draft: Draft) -> Iterator[Finding]:
    node = draft.node
    yield from gpus.missing(node, draft.settings)
    yield from gpus.left_out(node)
    yield from xids.of_switches(scene_of(node))
    yield from _stale_catalog(draft)
    if node.watched_gpus or node.driver["smi"]["status"] in ("hung", "failed"):
        faults = list(_faults(node, draft.catalog))
        named = {item["id"] for item in faults}
        yield from faults
        yield from (item for item in _risks(node, draft.catalog, draft.today, faults) if item["id"] not in named)


def hardware_faults(node: Node) -> list[Finding]:
    """What needs no setting, no catalog and no other fact, and so is reported whatever else has gone wrong."""
    scene = scene_of(node)
    found = [*gpus.missing(node, {}), *xids.of_switches(scene)]
    for gpu in node.watched_gpus:
        cause = gpus.unreachable(node, gpu)
        found += [cause] if cause else started.findings(scene, gpu)
    return [item for item in completed(found) if kinds()[item["id"]].get("hardware") and item["severity"] == "error"]


def _faults(node: Node, catalog: Catalog) -> Iterator[Finding]:
    """Walk up from the bus. A GPU drops out at its first cause, and a cause in the driver covers all that are left."""
    found, left = _sift(node, node.watched_gpus, lambda gpu: gpus.unreachable(node, gpu))
    yield from found
    if node.gpus and not node.usable_gpus:
        return
    if too_old := _unsupported(left, catalog):
        yield too_old
        return
    if no_module := driver.owners_is_down(node) or driver.absent(node) or driver.module_unavailable(node):
        yield no_module
        return
    found, left = _sift(node, left, lambda gpu: gpus.misfit(node, gpu, catalog))
    yield from found
    if bad_libraries := driver.libraries_unusable(node):
        yield bad_libraries
    found, left = _sift(node, left, lambda gpu: gpus.not_started(node, gpu, could_be_asked=not bad_libraries))
    yield from found
    scene = scene_of(node)
    for gpu in left:
        yield from started.findings(scene, gpu)
    if not bad_libraries and left == node.usable_gpus and (symptom := driver.unexplained(node)):
        yield symptom


def _unsupported(candidates: list[Gpu], catalog: Catalog) -> Finding | None:
    try:
        check_any_release_serves([model(gpu, catalog) for gpu in candidates if not gpu["answers"]], catalog)
    except Problem as problem:
        return problem.finding
    return None


def _stale_catalog(draft: Draft) -> Iterator[Finding]:
    updated = datetime.date.fromisoformat(str(draft.catalog["catalog"]["updated"]))
    if draft.purpose is Purpose.DOCTOR and draft.today - updated > CATALOG_LIFE:
        yield finding("catalog-stale", f"The catalog is of {updated}, so it lacks the releases and fixes since then.")


def _sift(node: Node, candidates: list[Gpu], check: Callable[[Gpu], Finding | None]) -> tuple[list[Finding], list[Gpu]]:
    """The findings of a check, and the GPUs that passed it."""
    results = [(gpu, check(gpu)) for gpu in candidates]
    scene = scene_of(node)
    found = [cause if "gpu" in cause else scene.named(cause, gpu["pci_address"]) for gpu, cause in results if cause]
    return found, [gpu for gpu, cause in results if not cause]


def _risks(node: Node, catalog: Catalog, today: datetime.date, faults: list[Finding]) -> Iterator[Finding]:
    yield from imex.findings(node)
    if node.driver.get("owner") and not owners.of(node).computes:
        return
    yield from driver.leftovers(node)
    yield from driver.uvm(node)
    yield from building.findings(node)
    if driver_answers(node):
        system, version = node.system, node.driver["loaded_version"]
        switches, service = system["nvswitch"]["present"], system["fabric_manager"]
        yield from board.fabric_manager(node.usable_gpus, switches, service, version, system["systemd"])
        yield from board.compat_library(node.usable_gpus, node.driver["cuda_library_path"], version)
    # With two installations mixed, what the next boot brings is part of that finding.
    mixed = any(item["id"] == "driver-installs-mixed" for item in faults)
    for item in predictions.findings(node, catalog, today):
        if not (mixed and item["id"] == "reboot-loses-driver"):
            yield item
