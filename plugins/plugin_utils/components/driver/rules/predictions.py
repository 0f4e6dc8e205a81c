# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What will break a node that works today."""

import datetime
import re
from collections.abc import Iterator

from .....module_utils.core.findings import Finding, finding
from .....module_utils.core.versions import leading
from ....core.catalog import Catalog
from ....core.node import Node


def findings(node: Node, catalog: Catalog, today: datetime.date) -> Iterator[Finding]:
    # Under WSL the driver belongs to Windows.
    if node.driver["loaded_version"] and not node.kernel["wsl"]:
        yield from _next_boot(node)
        yield from _unattended_upgrade(node)
        yield from _end_of_life(node, catalog, today)


def _next_boot(node: Node) -> Iterator[Finding]:
    driver, release = node.driver, node.kernel["next"]
    kernel = next((kernel for kernel in node.kernel["installed"] if kernel["release"] == release), None)
    # A driver that came some other way, such as from a container, is loaded that way again.
    if not kernel or (driver["install_method"] == "other" and not driver["module_path"]):
        return
    same_kernel = release == node.kernel["release"]
    version, library, fix = kernel["driver_version"], driver["library_version"], None
    if not kernel["has_module"]:
        why = "has no NVIDIA module"
        if not driver["dkms"]:
            fix = "Before rebooting, install the driver again with DKMS, and that kernel's headers."
    elif version and library and version != library:
        why = f"has module {version}, while the libraries are {library}"
    elif same_kernel and node.kernel["signature_enforced"] and driver["signed"] is False:
        why = "enforces signatures, and the module on disk has none"
        fix = "Before rebooting, sign the module with an enrolled key."
    else:
        return
    evidence = [] if kernel["headers"] else ["Its headers are not installed."]
    fix = fix or f"Before rebooting, install that kernel's headers and run: dkms autoinstall -k {release}"
    yield finding("reboot-loses-driver", f"The next reboot loses the driver: kernel {release} {why}.", evidence, fix)


def _unattended_upgrade(node: Node) -> Iterator[Finding]:
    updates = node.system["auto_updates"]
    if not updates:
        return
    free = [
        name
        for name in node.driver["packages"]
        if name not in node.system["held_packages"] and not any(_matches(rule, name) for rule in updates["exempt"])
    ]
    if free:
        message = f"{updates['tool']} is on, and will replace the driver's packages under the loaded module."
        yield finding("unattended-driver-upgrade", message, ["Not held: " + ", ".join(free)])


def _matches(pattern: str, name: str) -> bool:
    try:
        return bool(re.match(pattern, name))
    except re.error:
        return False


def _end_of_life(node: Node, catalog: Catalog, today: datetime.date) -> Iterator[Finding]:
    branch = leading(node.driver["loaded_version"], 1)
    last_month = catalog.entry("driver_branches", branch).get("end_of_life")
    if last_month and str(last_month)[:7] < today.strftime("%Y-%m"):
        yield finding("driver-end-of-life", f"Driver branch {branch} reached its end of life in {last_month}.")
