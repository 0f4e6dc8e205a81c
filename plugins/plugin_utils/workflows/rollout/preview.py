# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The rollout as the terminal shows it before the first drain, and under --check."""

from collections.abc import Iterator, Mapping
from typing import Any

from ....module_utils.core.versions import at_least
from ....module_utils.upgrade.state import Work
from .order import DONE, Rollout, likely_canaries
from .waiting import listed


def lines(rollout: Rollout, runs: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    yield f"The rollout, with at most {rollout.batch} out of service. Busy nodes go as they empty."
    canaries = set(likely_canaries(rollout))
    for number, (name, place) in enumerate(rollout.places.items(), 1):
        if place.status == DONE:
            yield f"{number:>4}. {name}: out of service since an earlier run, and stopped in this one"
            continue
        upgrade, jobs = runs[name]["plan"]["upgrade"], runs[name]["jobs"]
        notes = ["canary"] * (name in canaries) + [f"was left {upgrade['phase']}"] * bool(upgrade["phase"])
        notes.append(f"busy with {listed(jobs)}" if jobs else "idle")
        yield f"{number:>4}. {name}: {'undo ' * upgrade['undoes']}{change(upgrade['work'])}, {', '.join(notes)}"


def change(work: Work) -> str:
    old, new, kernel = work["old"], work["new"]["version"], work["kernel"]
    if not old:
        return f"install or repair {new}, with no way back"
    parts = [f"kernel {kernel['old']} -> {kernel['new']}"] if kernel else []
    parts += work.get("settings", [])
    if work["swaps"] or not parts:
        parts.insert(0, f"{old['version']} -> {new}" + ("" if at_least(new, old["version"]) else " (a downgrade)"))
    return " and ".join(parts)
