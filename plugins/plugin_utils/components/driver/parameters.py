# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""nvidia_driver_module_params."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ....module_utils.components.driver import parameters
from ....module_utils.core.findings import Problem
from ...planner import idle
from ...planner.draft import Draft

NAME = "nvidia_driver_module_params"


def plan_parameters(draft: Draft) -> None:
    wanted, found = _wanted(draft), draft.node.system.get("module_parameters")
    if not found or not (wanted or parameters.written(found)):
        return
    if draft.node.driver.get("owner") == "gpu-operator":
        raise Problem("setting-invalid", f"The GPU Operator loads this node's driver, and {NAME} would not reach it.")
    # Only the module that is to come can tell which names it has.
    replaced = draft.plan["driver"]["action"] == "install"
    parameters.check({**found, "known": []} if replaced else found, wanted)
    reloads = bool(parameters.not_loaded(found, wanted))
    if reloads or replaced or wanted != parameters.written(found):
        draft.plan["module_params"] = wanted
        draft.will("set the module's parameters")
    if reloads:
        idle.require(draft, "load the driver with other parameters")


def differences(draft: Draft) -> Iterator[str]:
    found = draft.node.system.get("module_parameters")
    yield from parameters.not_loaded(found, _wanted(draft)) if found else ()


def _wanted(draft: Draft) -> dict[str, str]:
    wanted = {}
    for typed, value in _by_name(draft.settings[NAME]).items():
        name = parameters.PREFIX + re.sub(f"(?i)^{parameters.PREFIX}", "", str(typed).strip())
        text = str(int(value) if isinstance(value, bool) else value).strip().strip('"')
        if not re.fullmatch(r"\w+", name, re.ASCII):
            raise Problem("setting-invalid", f"{NAME} has the key {typed!r}, which is no parameter's name.")
        if not isinstance(value, int | str) or not re.fullmatch(r"[\w.,:;=/+ -]{1,1000}", text, re.ASCII):
            message = f"{NAME} gives {name} the value {value!r}; it takes a whole number, or one line of plain text."
            raise Problem("setting-invalid", message)
        wanted[name] = text
    return wanted


def _by_name(given: Any) -> Mapping[Any, Any]:
    """NVIDIA's role has a variable of this name, which holds lines for modprobe."""
    if isinstance(given, Mapping):
        return given
    text = re.sub(r"(?m)^\s*(#.*|options\s+nvidia\s)", " ", str(given))
    words = re.findall(r'(?:[^\s"]|"[^"]*")+', text)
    if not isinstance(given, str) or not all("=" in word for word in words):
        raise Problem("setting-invalid", f"{NAME} takes values by name, or lines that start with `options nvidia`.")
    return dict(word.split("=", 1) for word in words)
