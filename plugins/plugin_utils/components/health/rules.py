# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the node's watch knows and one look cannot show, and whether it still runs."""

from collections.abc import Iterator

from ....module_utils.components.health.settings import STALE_SECONDS
from ....module_utils.core.findings import Finding, Problem, finding
from ...core.node import Node
from ...core.purpose import Purpose
from ...planner.draft import Draft
from ..driver.rules.walk import hardware_faults

# Only the watch can find these.
ITS_OWN = ("health-cannot-act", "health-limit-reached", "pcie-replays", "nvlink-errors")


def findings(draft: Draft) -> Iterator[Finding]:
    watch = draft.node.system.get("health")
    if not watch or not watch["program"]:
        return
    last = watch["last_check"]
    if (last["age"] > STALE_SECONDS) if last else not watch["running"]:
        when = f"for {last['age'] // 60} minutes" if last else "since the boot"
        yield finding("health-not-running", f"gpufleet-health has not checked the GPUs {when}.")
    if not last:
        return
    seen = [(item["id"], item.get("gpu")) for item in hardware_faults(draft.node)]
    # site and verify are how such a fault is mended and disproved, so it stops neither.
    severity = "error" if draft.purpose is Purpose.DOCTOR else "warning"
    for fault in last["faults"]:
        if (fault["id"], fault.get("gpu")) not in seen:
            message = f"The node's watch holds a fault open since {fault['since'][:10]}: {fault['message']}"
            item = finding("health-fault-open", message, fault["evidence"], fault["fix"], severity)
            yield {**item, "gpu": fault["gpu"]} if "gpu" in fault else item
    yield from (item for item in last["findings"] if item["id"] in ITS_OWN and item["severity"] == "warning")


def refuse_under_its_drain(node: Node) -> None:
    watch = node.system.get("health")
    last = watch["last_check"] if watch else None
    if last and "drained" in last["schedulers"].values():
        fix = "Mend the fault and let the node return, or drain it under a reason of your own; then run again."
        message = "The watch holds the node out of service, and nothing would bring it back."
        raise Problem("scheduler-member", message, [item["message"] for item in last["faults"]], fix)
