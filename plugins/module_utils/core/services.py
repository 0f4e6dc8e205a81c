# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""systemd's services: which run, and which others stop with them."""

from typing import Iterable, List

from .commands import run

TIES = ("RequiredBy", "BoundBy", "ConsistsOf", "RequisiteOf", "PropagatesStopTo")
RUNNING = ("active", "reloading", "activating")


def is_active(unit: str) -> bool:
    return run(["systemctl", "is-active", "--quiet", unit]).ok


def dependants(units: Iterable[str]) -> List[str]:
    """The running units that systemd would stop along with these, however indirectly. Services go without suffix."""
    asked = [_short(unit) for unit in units]
    found = list(asked)
    for unit in found:
        shown = run(["systemctl", "show", "--property=" + ",".join(TIES), "--", unit]).stdout
        for name in (_short(name) for line in shown.splitlines() for name in line.partition("=")[2].split()):
            if name not in found and run(["systemctl", "is-active", "--", name]).stdout.strip() in RUNNING:
                found.append(name)
    return found[len(asked) :]


def _short(unit: str) -> str:
    return unit[: -len(".service")] if unit.endswith(".service") else unit
