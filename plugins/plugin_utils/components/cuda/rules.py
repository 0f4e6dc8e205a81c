# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether the default toolkit and cuDNN fit the GPUs and the driver. Other toolkits are their users' choice."""

from collections.abc import Iterator

from ....module_utils.core.findings import Finding, Problem, finding
from ....module_utils.core.versions import at_least, belongs_to, leading, version_key
from ....module_utils.gpu.rules.board import uses_compat
from ...core.catalog import Catalog
from ...core.evidence import driver_answers
from ...core.node import Node
from ...planner.draft import Draft
from ...planner.gpu_limits import check_toolkit, model

# The first cuDNN without Maxwell, Pascal and Volta, and the oldest capability that it keeps.
CUDNN_CUT, CUDNN_OLDEST_CAPABILITY = "9.11", "7.5"


def findings(draft: Draft) -> Iterator[Finding]:
    node, catalog = draft.node, draft.catalog
    if not node.gpus:
        return
    if failed := node.cuda["failed_install"]:
        yield {**failed, "severity": "warning", "evidence": ["/var/log/cuda-installer.log", *failed["evidence"]]}
    if node.cuda["default"]:
        yield from _toolkit_for_gpus(node, node.cuda["default"], catalog)
    yield from _cudnn_for_gpus(node)
    if driver_answers(node):
        yield from _driver_for_toolkit(node, catalog)


def _toolkit_for_gpus(node: Node, version: str, catalog: Catalog) -> Iterator[Finding]:
    targets = str(catalog["cuda_targets"].get(leading(version, 2), "")).split()
    for gpu in dict.fromkeys(model(gpu, catalog) for gpu in node.usable_gpus):
        try:
            check_toolkit([gpu], version, catalog)
        except Problem as problem:
            # Code for an older GPU still runs on a newer one, as PTX; nothing runs on a GPU that was dropped.
            dropped = version_key(gpu.capability or "") < min(map(version_key, targets))
            yield {**problem.finding, "severity": "error" if dropped else "warning"}


def _cudnn_for_gpus(node: Node) -> Iterator[Finding]:
    version = node.cuda["cudnn"]
    if not version or not at_least(version, CUDNN_CUT):
        return
    for gpu in node.usable_gpus:
        if gpu["compute_capability"] and not at_least(gpu["compute_capability"], CUDNN_OLDEST_CAPABILITY):
            message = f"cuDNN {version} no longer supports {gpu['name']}."
            yield finding("cuda-unsupported-gpu", message, (), f"Use a cuDNN before {CUDNN_CUT}.", "warning")


def _driver_for_toolkit(node: Node, catalog: Catalog) -> Iterator[Finding]:
    driver, toolkit = node.driver["loaded_version"], node.cuda["default"]
    if uses_compat(node.driver["cuda_library_path"], driver):
        return
    if not toolkit or not driver or at_least(node.driver["max_cuda"] or "0", leading(toolkit, 2)):
        return
    updates = [version for version in catalog.versions("cuda") if belongs_to(version, leading(toolkit, 2))]
    entry = catalog.entry("cuda", updates[-1]) if updates else {}
    # From CUDA 11, a toolkit also runs on the older drivers of its major version.
    floor = entry.get("min_driver_compatible") or entry.get("min_driver")
    newer_major = version_key(toolkit)[:1] > version_key(node.driver["max_cuda"] or toolkit)[:1]
    if not at_least(driver, floor) if floor else newer_major:
        needs = f"driver {floor} or newer" if floor else "a newer driver"
        yield finding("driver-too-old-for-cuda", f"CUDA {toolkit} needs {needs}, and the node runs {driver}.")
