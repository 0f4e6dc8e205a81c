# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Laying one document over another, and taking our edit out of a file that the site has edited since."""

import difflib
import json
from typing import Any, Dict, List, Mapping, Optional, Tuple

_ABSENT = object()


def merged(base: Mapping[str, Any], overlay: Mapping[str, Any]) -> Dict[str, Any]:
    result = dict(base)
    for key, value in overlay.items():
        both = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both else value
    return result


def without_our_edit(original: Optional[bytes], written: bytes, current: bytes) -> Optional[bytes]:
    """The original with the site's later edits, or None if they cannot be told from ours."""
    try:
        documents = [
            json.loads(text.decode("utf-8-sig").strip() or "{}") for text in (original or b"", written, current)
        ]
    except ValueError:
        # Of a file that we made, the site's lines alone would make no sense.
        return None if original is None else _merge_lines(original, written, current)
    values = _merge_values(*documents)
    return (json.dumps({} if values is _ABSENT else values, indent=2) + "\n").encode()


def _merge_values(original: Any, written: Any, current: Any) -> Any:
    if current == written:
        return original
    if not isinstance(written, dict) or not isinstance(current, dict):
        return current
    before = original if isinstance(original, dict) else {}
    keys = list(current) + [key for key in before if key not in current]
    values = {key: _merge_values(*(side.get(key, _ABSENT) for side in (before, written, current))) for key in keys}
    return {key: value for key, value in values.items() if value is not _ABSENT}


def _merge_lines(original: bytes, written: bytes, current: bytes) -> Optional[bytes]:
    lines = written.splitlines(True)
    undo, theirs = _edits(lines, original), _edits(lines, current)
    # Edits that touch may depend on each other, such as a key added to a table of ours.
    if any(start <= last and first <= end for start, end, _ours in undo for first, last, _lines in theirs):
        return None
    for start, end, replacement in sorted(undo + theirs, reverse=True):
        lines[start:end] = replacement
    return b"".join(lines)


def _edits(lines: List[bytes], text: bytes) -> List[Tuple[int, int, List[bytes]]]:
    other = text.splitlines(True)
    steps = difflib.SequenceMatcher(None, lines, other, autojunk=False).get_opcodes()
    return [(start, end, other[first:last]) for kind, start, end, first, last in steps if kind != "equal"]
