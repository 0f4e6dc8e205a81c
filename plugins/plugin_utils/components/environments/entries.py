# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""gpufleet_environments: which entries there are, and whose they are."""

import re
from typing import Any

from ....module_utils.components.environments.frameworks import FRAMEWORKS
from ....module_utils.core.findings import Problem, finding
from ...planner.draft import Draft

Entry = dict[str, Any]

DEFAULTS: dict[str, Entry] = {
    "tensorflow": {"name": "tf1", "tensorflow": "1.15.5+nv23.03"},
    "pytorch": {"name": "pytorch", "pytorch": "auto"},
    "jax": {"name": "jax", "jax": "auto"},
}
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}")


def of(draft: Draft, framework: str) -> list[Entry]:
    given = draft.settings["gpufleet_environments"]
    return [DEFAULTS[framework]] if given is None else [entry for entry in given if framework in _named(entry)]


def gets_horovod(draft: Draft, name: str) -> bool:
    wanted = [entry["name"] for entry in of(draft, "tensorflow") if entry.get("horovod") is not False]
    return draft.wants("horovod") and name in wanted


def check(draft: Draft, framework: str) -> None:
    given = draft.settings["gpufleet_environments"] or []
    for entry in given:
        if len(_named(entry)) != 1:
            has = " and ".join(_named(entry)) or "no framework"
            message = f"The environment {entry['name']} has {has}; give it one of {', '.join(FRAMEWORKS)}."
            raise Problem("setting-invalid", message)
    for name in (entry["name"] for entry in of(draft, framework)):
        if not NAME.fullmatch(name or ""):
            message = f"An environment is called {name!r}; use up to 40 letters, digits, _ . and -."
            raise Problem("setting-invalid", message)
        if [entry["name"] for entry in given].count(name) > 1:
            raise Problem("setting-invalid", f"gpufleet_environments has {name} twice.")
        _check_place(draft, name)
    if given and not of(draft, framework):
        message = f"The component {framework} makes nothing: no entry of gpufleet_environments has it."
        draft.findings.append(finding("variable-ignored", message, fix="Add one.", severity="info"))


def note_unmade(draft: Draft, framework: str) -> None:
    is_on = draft.wants(framework) or {framework, *["horovod"] * (framework == "tensorflow")}.intersection(
        draft.settings["gpufleet_components"]
    )
    if draft.settings["gpufleet_environments"] and not is_on:
        for entry in of(draft, framework):
            message = f"The environment {entry['name']} is not made while the component {framework} is off."
            fix = f"Add {framework} to gpufleet_components."
            draft.findings.append(finding("variable-ignored", message, fix=fix, severity="info"))


def _named(entry: Entry) -> list[str]:
    return [framework for framework in FRAMEWORKS if entry.get(framework) not in (None, "")]


def _check_place(draft: Draft, name: str) -> None:
    for found in draft.node.system["training"]["environments"]:
        if found["name"] == name and not found["ours"]:
            raise Problem(
                "installation-not-ours",
                f"The node has an environment called {name}, which gpufleet did not make.",
                [found["path"]],
                "Give the entry in gpufleet_environments another name, or move that environment away.",
            )
