# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which nodes run PyTorch's all-reduce together, and each one's share of it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ....module_utils.components.environments.all_reduce import Job
from ....module_utils.core.findings import Problem

Interfaces = Iterable[Mapping[str, Any]]


def address_of(interfaces: Interfaces, wanted: str | None) -> str | None:
    """By default that of the default route, which the facts list first."""
    fitting = [item for item in interfaces if (item["name"] == wanted if wanted else not item["local_only"])]
    return fitting[0]["address"].partition("/")[0] if fitting else None


def require_interface(interfaces: list[dict[str, Any]] | None, wanted: str) -> None:
    if interfaces is not None and not address_of(interfaces, wanted):
        message = f"pytorch_interface is {wanted}, and the node has no such interface with an IPv4 address."
        raise Problem("setting-invalid", message, [f"{item['name']}: {item['address']}" for item in interfaces])


def team_of(node: str, members: Sequence[str]) -> list[str]:
    """In twos, so that a bad node fails one other and not the fleet. An odd one joins the last two."""
    if node not in members:
        return []
    last = max(len(members) // 2 - 1, 0)
    number = min(members.index(node) // 2, last)
    return list(members[2 * number : None if number == last else 2 * number + 2])


def jobs(environment: Mapping[str, Any], team: Mapping[str, Mapping[str, Any]], timeout: int) -> dict[str, Job]:
    names, sizes = list(team), [len(member["gpus"]) for member in team.values()]
    return {
        name: Job(
            environment=environment["name"],
            prefix=environment["path"],
            gpus=team[name]["gpus"],
            first_rank=sum(sizes[:index]),
            ranks=sum(sizes),
            nodes=names,
            address=team[names[0]]["address"] if len(names) > 1 else "127.0.0.1",
            port=None,
            timeout=timeout,
        )
        for index, name in enumerate(names)
    }
