# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An engine's configuration file as text: reading it strictly, and showing it without its secrets."""

import re
from typing import Any, Dict, Optional

from ...core.findings import Problem, redact
from ...system.host import Host

MAX_BYTES = 1 << 20
_SECRET = re.compile(
    r"""(?is)((?:password|secret|token|auth|key)[\w.-]*\\?["']?\s*[:=]\s*\[?\s*)"""
    r"""("{3}.*?"{3}|'{3}.*?'{3}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
)


class Malformed(Exception):
    """The reason never quotes a value, which may be a password."""

    def __init__(self, reason: str, line: Optional[int] = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line

    def at(self, path: str) -> Dict[str, Any]:
        return {"path": path, "line": self.line, "reason": self.reason}


def line_of(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def cleaned(raw: bytes) -> str:
    """The text without a BOM and with plain line ends."""
    try:
        return raw.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise Malformed("the text is not UTF-8", raw.count(b"\n", 0, error.start) + 1) from None


def read(host: Host, path: str) -> str:
    """A missing file is an empty one. Raises PermissionError without root."""
    try:
        with open(host.path(path), "rb") as stream:
            raw = stream.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return ""
    except IsADirectoryError:
        raise Malformed("it is a folder") from None
    if len(raw) > MAX_BYTES:
        raise Malformed("it is larger than 1 MiB")
    return cleaned(raw)


def refusal(error: Dict[str, Any]) -> Problem:
    where = ", line {0}".format(error["line"]) if error["line"] else ""
    return Problem("engine-config-invalid", "{0}{1}: {2}.".format(error["path"], where, error["reason"]))


def masked(text: str) -> str:
    return redact(_SECRET.sub(r'\1"***"', text))


def dig(table: Any, *keys: str) -> Any:
    """A nested value, or None where the path ends early."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def table_at(table: Any, *keys: str) -> Dict[str, Any]:
    found = dig(table, *keys)
    return found if isinstance(found, dict) else {}
