# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""IMEX, which carries NVLink between the nodes of a rack and has to be of exactly the driver's version."""

from collections.abc import Iterator

from ....module_utils.core.findings import Finding, Problem, finding
from ....module_utils.gpu.models import model_of
from ...core.node import Node
from ...planner.draft import Draft


def is_needed(node: Node) -> bool:
    return any((model_of(gpu["pci_id"]) or {}).get("needs_imex") for gpu in node.usable_gpus)


def check(draft: Draft, version: str, method: str) -> None:
    """Only the package method brings IMEX."""
    found = draft.node.system.get("imex")
    if method == "package":
        return
    if found and found["version"] != version:
        message = f"The node has IMEX {found['version'] or 'of an unknown version'}, and the .run file brings none."
        raise Problem("imex", f"{message} It would not work with driver {version}.")
    if not found and is_needed(draft.node):
        message = "The .run file brings no IMEX, so the node will have no NVLink to the others in its rack."
        draft.findings.append(finding("imex", message, severity="warning"))


def findings(node: Node) -> Iterator[Finding]:
    found, driver = node.system.get("imex"), node.driver["loaded_version"]
    if found and driver and found["version"] not in (None, driver):
        yield finding("imex", f"IMEX is {found['version']} but the driver is {driver}.", severity="warning")
    elif not found and is_needed(node) and not node.driver.get("owner"):
        # Kubernetes runs it in a pod, and a single tray needs none.
        yield finding("imex", "IMEX is not installed on the host. NVLink between nodes needs it.", severity="info")
