# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Sets one value in a TOML text and leaves every other character that it can."""

import contextlib
import copy
from collections.abc import Sequence
from typing import Any

from ....module_utils.components.containers import toml_reader
from ....module_utils.components.containers.config_text import Malformed, dig
from ....module_utils.core.findings import Problem


def with_value(text: str, keys: Sequence[str], value: Any) -> str:
    """Each way of writing the value is read back, and counts only if nothing else has changed."""
    before = toml_reader.loads(text)
    expected = copy.deepcopy(before)
    table = expected
    for key in keys[:-1]:
        table = table.setdefault(key, {})
        if not isinstance(table, dict):
            raise Malformed(f"{key} must be a table")
    table[keys[-1]] = value
    if expected == before:
        return text
    ways = (_appended, _in_place, _beside_dotted_key)
    for way in ways if dig(before, *keys[:-1]) is None else ways[1:] + ways[:1]:
        with contextlib.suppress(Malformed, ValueError, KeyError, TypeError, _tomlkit().exceptions.TOMLKitError):
            candidate = way(text, keys, value)
            if toml_reader.loads(candidate) == expected and _comments(candidate, expected) == _comments(text, before):
                return candidate
    raise Malformed(f"{_dotted(keys)} cannot be added without rewriting the file; write that table with a header")


def _comments(text: str, data: dict[str, Any]) -> int:
    """tomlkit repeats a header's comment when it has to write out a table that was only implied."""
    return text.count("#") - repr(data).count("#")


def _tomlkit() -> Any:
    """Imported late, so that fleets without containerd do not need it."""
    try:
        import tomlkit
    except ImportError:
        fix = "Install it beside Ansible: pip install tomlkit"
        raise Problem("command-failed", "Editing containerd's file needs tomlkit on the controller.", fix=fix) from None
    return tomlkit


def _dotted(keys: Sequence[str]) -> str:
    return ".".join(_tomlkit().key(key).as_string() for key in keys)


def _pair(keys: Sequence[str], value: Any) -> str:
    return f"{_dotted(keys)} = {_tomlkit().item(value).as_string()}"


def _appended(text: str, keys: Sequence[str], value: Any) -> str:
    return (text.rstrip("\n") + f"\n\n[{_dotted(keys[:-1])}]\n{_pair(keys[-1:], value)}\n").lstrip("\n")


def _in_place(text: str, keys: Sequence[str], value: Any) -> str:
    document = table = _tomlkit().parse(text if text.endswith("\n") or not text else text + "\n")
    for key in keys[:-1]:
        if key not in table:
            table[key] = _tomlkit().inline_table()
        table = table[key]
    table[keys[-1]] = value
    return str(document.as_string())


def _beside_dotted_key(text: str, keys: Sequence[str], value: Any) -> str:
    """tomlkit cannot extend every table made of dotted keys. One more dotted key under the right header does."""
    lines = text.split("\n")
    headers = [-1] + [number for number, line in enumerate(lines) if line.lstrip().startswith("[")]
    for number in reversed(headers):
        for depth in range(len(keys)):
            candidate = "\n".join([*lines[: number + 1], _pair(keys[depth:], value), *lines[number + 1 :]])
            with contextlib.suppress(Malformed):
                if dig(toml_reader.loads(candidate), *keys) == value:
                    return candidate
    return text
