# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Facts, settings and the catalog in; exact versions and findings out. Nothing here touches a node."""

from collections.abc import Iterable, Mapping
from typing import Any, get_origin

from ...module_utils.core.findings import finding
from ..core.secrets import without_secrets
from .component import Component, Components
from .draft import Draft, Step
from .parts import Common


def shape(components: Components, more: Mapping[str, Any]) -> dict[str, Any]:
    """Every key of a plan, with its type."""
    sections = {key: kind for component in components for key, kind in component.sections.items()}
    return {**Common.__annotations__, **sections, **more}


def begin(draft: Draft, keys: Mapping[str, Any], components: Components, only: Iterable[str] | None) -> None:
    """An empty plan, which knows its components. `only` takes the place of gpufleet_components."""
    draft.plan.update({key: [] if get_origin(kind) is list else None for key, kind in keys.items()})
    wanted = list(draft.settings["gpufleet_components"] if only is None else only)
    if draft.node.is_control_plane_only:
        wanted = [component.name for component in components.among(wanted) if component.without_gpus]
    draft.plan["components"] = components.with_implied(wanted)
    draft.plan.update(settings=without_secrets(draft.settings), schedulers=draft.node.schedulers, host_computes=True)


def fill(draft: Draft, components: Components, before: Iterable[Step], after: Iterable[Step]) -> None:
    """Nothing is planned if a step `before` refuses. Any other refusal stops only what builds on it."""
    if not draft.attempt(*before, *(component.gate for component in components if component.gate)):
        return
    wanted = components.among(draft.plan["components"])
    draft.asked = {wish for component in wanted for wish in component.asks(draft)}
    for component in wanted:
        ready = draft.refused.isdisjoint(component.after) and _has_facts(draft, component)
        if not (ready and draft.attempt(component.plan)):
            draft.refused.add(component.name)
    for step in after:
        draft.attempt(step)
    for component in components:
        usual = component.roles if component in wanted else ()
        draft.plan["roles"] += component.at_work(draft) if component.at_work else usual


def _has_facts(draft: Draft, component: Component) -> bool:
    unread = [name for name in component.facts if not draft.node.system.get(name)]
    for name in unread:
        message = f"The plan needs the node's {name} facts, and they could not be read."
        # A node file of an earlier release lacks the facts that came later.
        failed = name in (draft.node.system.get("failed_collectors") or ())
        fix = "See facts-incomplete for the cause." if failed else "Run doctor on the node, which reads them."
        draft.findings.append(finding("node-unreadable", message, fix=fix, severity="error"))
    return not unread
