# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a component tells the rest of the collection about itself, and what follows from a list of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils.builds.order import Order
from ...module_utils.core.findings import Finding
from ..core import settings
from .draft import Draft, Step


def nothing(_given: object) -> tuple[()]:
    return ()


def always(*names: str) -> Callable[[Draft], Iterable[str]]:
    return lambda _draft: names


@dataclass(frozen=True, kw_only=True)
class Component:
    name: str
    # In the order in which they are applied. Variables that start with their names are the component's.
    roles: tuple[str, ...]
    # Other components' roles, whose variables it reads too.
    borrows: tuple[str, ...] = ()
    # The keys that it adds to every plan, with their types. Until it is planned, a list is empty and all else None.
    sections: Mapping[str, Any] = field(default_factory=dict)
    # Components that are switched on with it.
    implies: tuple[str, ...] = ()
    # Components that may not be removed under it, however indirect the need.
    needs: Callable[[Draft], Iterable[str]] = nothing
    # It is not planned if one of these was refused.
    after: tuple[str, ...] = ()
    # What it wants of earlier components, which look in `draft.asked`.
    asks: Callable[[Draft], Iterable[str]] = nothing
    # Collectors of gpu_node without which it is neither planned nor diagnosed. The other components go on.
    facts: tuple[str, ...] = ()
    # Whether a control plane with no GPU gets it.
    without_gpus: bool = False
    # Runs before any component is planned, also while this one is off. If it refuses, nothing is planned.
    gate: Step | None = None
    plan: Step
    # Those of its roles that have something to do. By default all of them, if it is on.
    at_work: Callable[[Draft], Iterable[str]] | None = None
    # What is wrong with the node as it stands. They run whether or not the component is on.
    rules: Callable[[Draft], Iterable[Finding]] = nothing
    # Whether its plan mends a fault whose kind has it under `repaired_by`.
    mends: Callable[[Draft, Finding], bool] = lambda _draft, _fault: True
    # What the inventory names and the node lacks, a clause for each.
    drift: Callable[[Draft], Iterable[str]] = nothing
    # The products that a node of a plan ends up with, for a bundle.
    builds: Callable[[Mapping[str, Any]], Iterable[Order]] = nothing


class Components:
    """In the order of installation."""

    def __init__(self, *components: Component) -> None:
        self.by_name = {component.name: component for component in components}

    def __iter__(self) -> Iterator[Component]:
        return iter(self.by_name.values())

    def among(self, names: Iterable[str]) -> list[Component]:
        wanted = set(names)
        return [component for component in self if component.name in wanted]

    def with_implied(self, names: Iterable[str]) -> list[str]:
        """A name that is no component's stays, for the check of the settings to refuse."""
        wanted = list(names)
        implied = [other for name in wanted if name in self.by_name for other in self.by_name[name].implies]
        return list(dict.fromkeys(wanted + implied))

    def switched_on(self, variables: Mapping[str, Any], resolve: settings.Resolve) -> list[str]:
        return self.with_implied(settings.listed("gpufleet_components", variables, resolve) or ())

    def variables_in_use(self, on: Iterable[str]) -> set[str]:
        """While its component is off, a variable with a role's name may well belong to some other role."""
        used = {role for component in self.among(on) for role in component.roles + component.borrows}
        idle = tuple(f"{role}_" for component in self for role in component.roles if role not in used)
        return {name for name in settings.specs() if not name.startswith(idle)}

    def read_settings(
        self,
        variables: Mapping[str, Any],
        resolve: settings.Resolve = settings.as_it_is,
        on: Iterable[str] | None = None,
    ) -> settings.Settings:
        """`on` names the components, if they are not those of gpufleet_components."""
        names = self.with_implied(on) if on else self.switched_on(variables, resolve)
        return settings.read(variables, resolve, self.variables_in_use(names))

    def builds(self, plan: Mapping[str, Any]) -> list[Order]:
        return [order for component in self for order in component.builds(plan)]
