# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Telling the operator of nodes whose adopted pin hides the version that their group asks for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ansible.inventory.host import Host

from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import belongs_to
from ...core.action import Action
from .. import adopt
from ..inventory_update import inventory_of

NAME = "nvidia_driver_version"


def lines(action: Action, runs: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    manager, held = action._task.get_variable_manager(), defaultdict(list)
    of_groups: dict[tuple[str, ...], str] = {}
    for name, run in runs.items():
        settings = (run.get("plan") or {}).get("settings")
        pin = settings and _pin(action, name, settings)
        if not settings or not pin or pin != str(settings[NAME]):
            continue
        groups = manager._inventory.get_host(name).get_groups()
        key = tuple(sorted(group.name for group in groups))
        if key not in of_groups:
            # A host of the same groups that has no variables of its own.
            twin = Host("gpufleet-twin")
            twin.groups = groups
            of_groups[key] = str(action.resolve(manager.get_vars(host=twin, include_hostvars=False).get(NAME, "auto")))
        if of_groups[key] != "auto" and not belongs_to(pin, of_groups[key]):
            held[pin, of_groups[key]].append(name)
    for (pin, asked), names in held.items():
        yield (
            f"WARNING Adoption pinned {pin} in host_vars, which overrides the group's {asked}, for {', '.join(names)}. "
            f"To move them, add -e {NAME}={asked}; the pins then follow."
        )


def _pin(action: Action, name: str, settings: Mapping[str, Any]) -> str | None:
    try:
        return adopt.pinned(adopt.folder_of(settings, inventory_of(action.variables["hostvars"].raw_get(name))), name)
    except (OSError, Problem):
        return None
