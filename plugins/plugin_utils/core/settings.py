# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The user's variables, checked against the roles' argument specs and brought into one form."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ...module_utils.core.findings import Problem
from .collection import ROOT, load_yaml
from .spelling import refuse_misspelt

Settings = dict[str, Any]
Resolve = Callable[[Any], Any]


def as_it_is(value: Any) -> Any:
    return value


@functools.cache
def specs() -> dict[str, dict[str, Any]]:
    files = sorted(ROOT.glob("roles/*/meta/argument_specs.yml"))
    return {
        name: option
        for path in files
        for name, option in (load_yaml(path)["argument_specs"]["main"].get("options") or {}).items()
    }


def read(variables: Mapping[str, Any], resolve: Resolve, in_use: set[str]) -> Settings:
    """Every setting, with defaults. `resolve` templates a value, and only ours are given to it.

    Only a variable that is `in_use` can stop the run.
    """
    refuse_misspelt(variables, specs(), in_use)
    given = {name: _tidy(resolve(variables[name]), specs()[name]) for name in in_use if name in variables}
    for name in specs().keys() & variables.keys() - in_use:
        # Whatever is wrong with it, it is not ours to stop for.
        with contextlib.suppress(Exception):
            value = _tidy(resolve(variables[name]), specs()[name])
            if value != specs()[name].get("default"):
                given[name] = _validated({name: value}, {name: specs()[name]})[name]
    if "uninstall_components" in given:
        given["uninstall_components"] = given["uninstall_components"] or []
    return _validated(given, specs())


def _validated(given: Mapping[str, Any], known: Mapping[str, Any]) -> Settings:
    checked = ArgumentSpecValidator(known).validate({name: value for name, value in given.items() if value is not None})
    if checked.error_messages:
        raise Problem("setting-invalid", "A variable has a value that cannot be used.", checked.error_messages)
    return dict(checked.validated_parameters)


def listed(name: str, variables: Mapping[str, Any], resolve: Resolve) -> list[str] | None:
    """One list, before anything is checked."""
    value = _tidy(resolve(variables[name]), specs()[name]) if name in variables else None
    return [str(item) for item in value] if isinstance(value, list) else specs()[name].get("default")


def version_text(name: str, value: Any, known: Iterable[str]) -> str:
    """A version as it was typed. YAML reads an unquoted 2.10 as 2.1, so a number must mean exactly one known one."""
    if not isinstance(value, float):
        return str(value).strip()
    prefixes = {".".join(version.split(".")[:2]) for version in known}
    meant = sorted(text for text in prefixes if text.replace(".", "", 1).isdigit() and float(text) == value)
    if len(meant) > 1:
        raise Problem(
            "setting-invalid",
            f"{name} is the number {value}, which could have been typed as {' or '.join(meant)}.",
            fix="Put the version in quotes: " + " or ".join(f'"{text}"' for text in meant) + ".",
        )
    return meant[0] if meant else str(value)


def _tidy(value: Any, spec: Mapping[str, Any]) -> Any:
    """An empty value means the default, and `driver, cuda` is a list."""
    if isinstance(value, str) and spec.get("type") == "list":
        return [item.strip(" '\"\r") for item in value.strip().strip("[]").split(",") if item.strip()]
    if isinstance(value, str) and (spec.get("type", "str") != "str" or "choices" in spec):
        return value.strip() or None
    return value
