# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reading apt's sources, and switching off entries: a second one with another Signed-By would break apt."""

import re
from typing import Callable, List, NamedTuple, Optional, Tuple

NOTE = "# gpufleet lists this repository with its checked key, and restores this entry when it is uninstalled.\n"
_ONE_LINE = re.compile(r"\s*deb(?:-src)?\s+(?:\[([^\]]*)\]\s*)?(\S+)\s+(\S+)")
_FIELD = r"(?im)^({0}:)(.*(?:(?:\n#.*)*\n[ \t].*)*)"

# Given the address and suite of an entry, whether it is the repository in question.
Matcher = Callable[[str, str], bool]


class Entry(NamedTuple):
    url: str
    suite: str
    signed_by: str


def entries(text: str, deb822: bool) -> List[Entry]:
    """The entries that are switched on."""
    return [entry for part in _parts(text, deb822) for entry in _entries_of(part, deb822)]


def matcher(url: str, suite: str, architecture: str) -> Matcher:
    def place(address: str, name: str) -> str:
        joined = "{0}/{1}".format(address.partition(":")[2], name).replace("$(ARCH)", architecture)
        return "/".join(part for part in joined.rpartition("@")[2].split("/") if part not in ("", "."))

    return lambda address, name: place(address, name) == place(url, suite)


def without(text: str, deb822: bool, matches: Matcher) -> Tuple[str, List[Optional[str]]]:
    """A sources file with the matching entries switched off, and the Signed-By of each."""
    signers: List[Optional[str]] = []
    parts = _parts(text, deb822)
    for index, part in enumerate(parts):
        hits = [entry for entry in _entries_of(part, deb822) if matches(entry.url, entry.suite)]
        if hits:
            signers.append(hits[0].signed_by or None)
            rest = _rest_of_stanza(part, hits) if deb822 else ""
            parts[index] = rest or NOTE + "".join("# " + line for line in part.splitlines(True))
    return "".join(parts), signers


def _parts(text: str, deb822: bool) -> List[str]:
    return re.split(r"(\n[ \t\r]*\n)", text) if deb822 else text.splitlines(True)


def _entries_of(part: str, deb822: bool) -> List[Entry]:
    if not deb822:
        line = _ONE_LINE.match(part)
        return [Entry(line[2], line[3], "".join(re.findall(r"signed-by=(\S+)", line[1] or "")))] if line else []
    if _field(part, "Enabled").lower() in ("no", "false"):
        return []
    urls, suites = _field(part, "URIs").split(), _field(part, "Suites").split()
    return [Entry(url, suite, _field(part, "Signed-By")) for url in urls for suite in suites]


def _field(stanza: str, name: str) -> str:
    found = re.search(_FIELD.format(name), re.sub(r"(?m)^#.*\n?", "", stanza))
    return found[2].strip() if found else ""


def _with_field(stanza: str, name: str, values: List[str]) -> str:
    return re.sub(_FIELD.format(name), lambda found: " ".join([found[1]] + values), stanza)


def _rest_of_stanza(stanza: str, hits: List[Entry]) -> str:
    """Stanzas for the other pairs of address and suite, if it has any."""
    hit_urls = sorted({hit.url for hit in hits})
    other_urls = [url for url in _field(stanza, "URIs").split() if url not in hit_urls]
    other_suites = [suite for suite in _field(stanza, "Suites").split() if suite not in {hit.suite for hit in hits}]
    pieces = [_with_field(stanza, "URIs", other_urls)] if other_urls else []
    if other_suites:
        pieces.append(_with_field(_with_field(stanza, "URIs", hit_urls), "Suites", other_suites))
    return "\n\n".join(piece.strip("\n") for piece in pieces) + ("\n" if pieces and stanza.endswith("\n") else "")
