# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The watch's files. Each carries a checksum, so that damage is told from data before anything is believed."""

import contextlib
import copy
import json
import os
import zlib
from typing import Any, Dict, Iterable, List, Optional, cast

from ...core.files import read_text, write_atomically
from ...gpu import cards
from ...gpu.cards import CardRecord

FORMAT = 1
MAX_CARDS = 64
# The record of what belongs to no one card, such as the NVSwitches.
BOARD = "board"


class Unusable(Exception):
    pass


class NewerFormat(Unusable):
    pass


def read(path: str) -> Optional[Dict[str, Any]]:
    """None if there is no such file."""
    if not os.path.lexists(path):
        return None
    try:
        content = dict(json.loads(read_text(path) or ""))
        if content.get("format", 0) > FORMAT:
            raise NewerFormat(f"{path} has format {content['format']}, and this release reads {FORMAT}.")
        if content.pop("crc32", None) != _checksum(content):
            raise ValueError("its checksum is wrong")
    except (ValueError, TypeError, RecursionError) as error:
        raise Unusable(f"{path} is damaged: {error}.") from None
    return content


def write(path: str, content: Any) -> None:
    write_atomically(path, json.dumps(dict(content, crc32=_checksum(content)), sort_keys=True).encode() + b"\n")


class Store:
    """A damaged file is set aside and counts as empty, and `trouble` says so."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.trouble: List[str] = []
        self._cards: Dict[str, CardRecord] = {}
        self._saved: Dict[str, Any] = {}

    def state(self) -> Optional[Dict[str, Any]]:
        return self._read(self.folder + "/state.json")

    def card(self, uuid: str) -> CardRecord:
        if uuid not in self._cards:
            self._saved[uuid] = self._read(self._card_file(uuid)) or cards.new(uuid)
            self._cards[uuid] = cast(CardRecord, copy.deepcopy(self._saved[uuid]))
        return self._cards[uuid]

    def save(self, state: Any) -> None:
        """The cards go last: were they alone saved, the next check would count their faults again."""
        write(self.folder + "/state.json", state)
        self.save_cards()

    def save_cards(self) -> None:
        changed = [uuid for uuid, record in self._cards.items() if record != self._saved[uuid]]
        for uuid in changed:
            write(self._card_file(uuid), self._cards[uuid])
            self._saved[uuid] = copy.deepcopy(self._cards[uuid])
        if changed:
            self._forget_the_longest_gone(map(self._card_file, self._cards))

    def _card_file(self, uuid: str) -> str:
        return f"{self.folder}/cards/{uuid}.json"

    def _read(self, path: str) -> Optional[Dict[str, Any]]:
        try:
            return read(path)
        except NewerFormat:
            raise
        except Unusable as error:
            self.trouble.append(f"{error} It is kept as {os.path.basename(path)}.damaged.")
            with contextlib.suppress(OSError):
                os.replace(path, path + ".damaged")
            return None

    def _forget_the_longest_gone(self, present: Iterable[str]) -> None:
        files = {f"{self.folder}/cards/{name}" for name in os.listdir(self.folder + "/cards")}
        for path in sorted(files - set(present), key=os.path.getmtime)[: max(len(files) - MAX_CARDS, 0)]:
            os.unlink(path)


def _checksum(content: Any) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())
