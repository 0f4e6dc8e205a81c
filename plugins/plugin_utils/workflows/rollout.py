# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The order in which nodes are upgraded, and when the rollout stops."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from ...module_utils.core.findings import Problem

Rollout = dict[str, Any]


def batch_size(wanted: Any, fleet: int) -> int:
    """A number, or a percentage of the fleet rounded down; at least one."""
    found = re.fullmatch(r"\s*([1-9]\d*)\s*(%?)\s*", str(wanted))
    if not found or (found[2] and int(found[1]) > 100):
        raise Problem("setting-invalid", f"gpufleet_upgrade_batch is {wanted!r}, not a number or a percentage.")
    return max(fleet * int(found[1]) // 100, 1) if found[2] else int(found[1])


def arrange(upgrades: Mapping[str, Mapping[str, Any]], size: int, max_failures: int) -> Rollout:
    """Nodes left unfinished, then one canary of each kind, each on its own; then the rest in batches."""
    unfinished = [name for name, upgrade in upgrades.items() if upgrade["phase"]]
    canaries = {upgrades[name]["kind"]: name for name in unfinished}
    for name, upgrade in upgrades.items():
        canaries.setdefault(upgrade["kind"], name)
    first = list(dict.fromkeys([*unfinished, *canaries.values()]))
    rest = [name for name in upgrades if name not in set(first)]
    batches = [[name] for name in first] + [rest[at : at + size] for at in range(0, len(rest), size)]
    return {
        "hosts": first + rest,
        "sizes": [len(batch) for batch in batches] or [1],
        "canaries": first,
        "unfinished": unfinished,
        "max_failures": max_failures,
        "position": 0,
        "batch": 0,
        "failed": [],
        "halted": False,
    }


def current_batch(rollout: Rollout) -> list[str]:
    return list(rollout["hosts"][rollout["position"] : rollout["position"] + rollout["sizes"][rollout["batch"]]])


def after_batch(rollout: Rollout, succeeded: Collection[str]) -> Rollout:
    """A canary's failure always halts: its kind would otherwise go on untested."""
    batch = current_batch(rollout)
    failed = rollout["failed"] + ([] if rollout["halted"] else [name for name in batch if name not in succeeded])
    halted = len(failed) > rollout["max_failures"] or any(name in rollout["canaries"] for name in failed)
    return dict(
        rollout, position=rollout["position"] + len(batch), batch=rollout["batch"] + 1, failed=failed, halted=halted
    )
