# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Rules about the device plugin that a node's own files can show."""

from collections.abc import Iterator

from ....module_utils.core.findings import Finding, finding
from ...core.evidence import driver_answers
from ...kubernetes.topology import state
from ...planner.draft import Draft


def findings(draft: Draft) -> Iterator[Finding]:
    node = draft.node
    plugin = state(node).get("device_plugin")
    # The plugin logs the same where the host has no working driver, and then the driver is the cause.
    if plugin and plugin["runtime_errors"] and driver_answers(node):
        yield finding(
            "device-plugin-wrong-runtime",
            "The driver works on the host, but the device plugin's pod cannot load its library.",
            [f"Pod {plugin['pod']}", *plugin["runtime_errors"]],
        )
