# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads TOML on nodes, whose Python may be older than tomllib. Dates stay text.

Of TOML 1.1 it takes the escape \\e and the looser inline tables, so as not to refuse what an engine may read.
Parsing here keeps the registry passwords in containerd's file out of the facts.
"""

import datetime
import re
from typing import Any, Dict, List, Optional, Set

from .config_text import Malformed, line_of

Table = Dict[str, Any]

_BLANK = re.compile(r"(?:[ \t\n]|#[^\n]*)*")
_SPACE = re.compile(r"[ \t]*")
_LINE_END = re.compile(r"[ \t]*(?:#[^\n]*)?(?:\n|\Z)")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_LONG_BASIC = re.compile(r'"""\n?((?:[^\\"]|\\.|"(?!""))*"{0,2})"""', re.DOTALL)
_LONG_LITERAL = re.compile(r"'''\n?((?:[^']|'(?!''))*'{0,2})'''")
_BASIC = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
_LITERAL = re.compile(r"'([^'\n]*)'")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[ \t]*\n[ \t\n]*|.)")
_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "e": "\x1b", '"': '"', "\\": "\\"}
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?"
_OFFSET = r"(?:[Zz]|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9])?"
_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})(?:[Tt ]" + _TIME + _OFFSET + ")?|" + _TIME)
_WORD = re.compile(r"[A-Za-z0-9_.+-]+")
_DECIMAL = r"[+-]?(?:0|[1-9](?:_?[0-9])*)"
_INTEGER = re.compile(_DECIMAL + r"|0x[0-9A-Fa-f](?:_?[0-9A-Fa-f])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*")
_FLOAT = re.compile(_DECIMAL + r"(?:\.[0-9](?:_?[0-9])*)?(?:[eE][+-]?[0-9](?:_?[0-9])*)?|[+-]?(?:inf|nan)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def loads(text: str) -> Table:
    control = _CONTROL.search(text)
    if control:
        raise Malformed("it holds a control character", line_of(text, control.start()))
    try:
        return _Reader(text).document()
    except RecursionError:
        raise Malformed("it is nested too deeply") from None


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        # The ids of the tables that no header may open again, and of those that nothing may be added to.
        self.defined: Set[int] = set()
        self.inline: Set[int] = set()
        # Those that were defined above the latest header, which a dotted key may not extend.
        self.closed: Set[int] = set()

    def document(self) -> Table:
        root: Table = {}
        current = root
        while True:
            self._match(_BLANK)
            if self.position == len(self.text):
                return root
            if self._take("[["):
                current = self._array_header(root)
            elif self._take("["):
                current = self._header(root)
            else:
                self._pair(current)
            if not self._match(_LINE_END):
                raise self._error("the line should end here")

    def _header(self, root: Table) -> Table:
        table = self._descend(root, self._key("]"))
        if id(table) in self.defined:
            raise self._error("this table is defined twice")
        self.defined.add(id(table))
        self.closed = set(self.defined)
        return table

    def _array_header(self, root: Table) -> Table:
        self.closed = set(self.defined)
        key = self._key("]]")
        array = self._descend(root, key[:-1]).setdefault(key[-1], [])
        if not isinstance(array, list) or id(array) in self.inline:
            raise self._error("this key is defined twice")
        table: Table = {}
        array.append(table)
        self.defined.add(id(table))
        return table

    def _pair(self, table: Table) -> None:
        key = self._key("=")
        for part in key[:-1]:
            if isinstance(table.get(part), list) or id(table.get(part)) in self.closed:
                raise self._error("this table is defined twice")
            table = self._descend(table, [part])
            self.defined.add(id(table))
        if key[-1] in table:
            raise self._error("this key is defined twice")
        table[key[-1]] = self._value()

    def _descend(self, table: Table, key: List[str]) -> Table:
        for part in key:
            below = table.setdefault(part, {})
            table = below[-1] if isinstance(below, list) and below else below
            if not isinstance(table, dict):
                raise self._error("this key is a value and a table at once")
            if id(table) in self.inline or id(below) in self.inline:
                raise self._error("this table is defined twice")
        return table

    def _key(self, closer: str) -> List[str]:
        parts = []
        while True:
            self._match(_SPACE)
            bare = self._match(_BARE_KEY)
            part = bare.group() if bare else self._short_string()
            if part is None:
                raise self._error("a key is missing")
            parts.append(part)
            self._match(_SPACE)
            if self._take(closer):
                return parts
            if not self._take("."):
                raise self._error("{0} is missing".format(closer))

    def _value(self) -> Any:
        self._match(_SPACE)
        if self._take("["):
            return self._array()
        if self._take("{"):
            return self._inline_table()
        text = self._string()
        return self._scalar() if text is None else text

    def _array(self) -> List[Any]:
        items: List[Any] = []
        while not self._closes("]", bool(items)):
            items.append(self._value())
        self.inline.add(id(items))
        return items

    def _inline_table(self) -> Table:
        table: Table = {}
        while not self._closes("}", bool(table)):
            self._pair(table)
        self.inline.add(id(table))
        return table

    def _closes(self, closer: str, after_item: bool) -> bool:
        self._match(_BLANK)
        separated = not after_item or self._take(",")
        self._match(_BLANK)
        if self._take(closer):
            return True
        if not separated:
            raise self._error("a comma or {0} is missing".format(closer))
        return False

    def _string(self) -> Optional[str]:
        found = self._match(_LONG_BASIC)
        if found:
            return _ESCAPE.sub(self._unescaped, found.group(1))
        found = self._match(_LONG_LITERAL)
        return found.group(1) if found else self._short_string()

    def _short_string(self) -> Optional[str]:
        found = self._match(_BASIC)
        if found:
            return _ESCAPE.sub(self._unescaped, found.group(1))
        found = self._match(_LITERAL)
        return found.group(1) if found else None

    def _unescaped(self, found: Any) -> str:
        code = found.group(1)
        if "\n" in code:
            return ""
        if len(code) > 1 and int(code[1:], 16) <= 0x10FFFF and not 0xD800 <= int(code[1:], 16) <= 0xDFFF:
            return chr(int(code[1:], 16))
        if code not in _ESCAPES:
            raise self._error("a string has an unknown escape")
        return _ESCAPES[code]

    def _scalar(self) -> Any:
        date = self._match(_DATE)
        if date:
            try:
                if date.group(1):
                    datetime.date(*map(int, date.groups()))
            except ValueError:
                raise self._error("there is no such date") from None
            return date.group()
        found = self._match(_WORD)
        word = found.group() if found else ""
        if word in ("true", "false"):
            return word == "true"
        if _INTEGER.fullmatch(word):
            return int(word, 0)
        if _FLOAT.fullmatch(word):
            return float(word)
        raise self._error("a value is missing, unquoted or has no closing quote")

    def _match(self, pattern: Any) -> Any:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def _take(self, token: str) -> bool:
        found = self.text.startswith(token, self.position)
        self.position += len(token) if found else 0
        return found

    def _error(self, reason: str) -> Malformed:
        return Malformed(reason, line_of(self.text, self.position))
