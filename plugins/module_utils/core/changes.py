# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to change a file on a node: atomic, entered in the ledger, with check mode and a diff."""

import os
import stat
from typing import Any, Dict, List, Optional

from .files import link_atomically, read_text, write_atomically
from .findings import Problem, redact
from .ledger import Ledger, read_bytes


class Changes:
    """With `replace` off, a file or link that the site made is refused. Otherwise the ledger keeps a copy of it."""

    def __init__(self, component: str, check_mode: bool, ledger: Optional[Ledger] = None, replace: bool = True) -> None:
        self.component = component
        self.check_mode = check_mode
        self.ledger = ledger or Ledger()
        self.replace = replace
        self.paths: List[str] = []
        self._diffs: List[Dict[str, str]] = []

    def write(self, path: str, content: str, mode: Optional[int] = None, secret: bool = False) -> bool:
        """For a file that is ours alone. If the site has masked, edited or linked it, the site's version stands."""
        if is_mask(path):
            return False
        folder, name = os.path.realpath(os.path.dirname(path)), os.path.basename(path)
        current = read_bytes(path) if os.path.isfile(path) else None
        written = self.ledger.written(self.component, os.path.join(folder, name))
        if os.path.islink(path) or (written is not None and current not in (None, written, content.encode())):
            if content.encode() in (written, current):
                return False
            raise _in_the_way(path, "was changed by the site, and gpufleet needs other content there")
        if current not in (None, content.encode()) and b"gpufleet" not in (current or b""):
            self._refuse_the_sites(path)
        return self.edit(path, content, mode, secret)

    def edit(self, path: str, content: str, mode: Optional[int] = None, secret: bool = False) -> bool:
        """For a file that others write too, so through any link. Without a mode it keeps its own, or gets 0644."""
        real = os.path.realpath(path)
        if os.path.exists(real) and not os.path.isfile(real):
            raise _in_the_way(path, "leads to {0}, which is not a plain file".format(real))
        # Taking a BOM out is a change too.
        before = read_text(real, encoding="utf-8")
        old_mode = None if before is None else stat.S_IMODE(os.stat(real).st_mode)
        if mode is None:
            mode = 0o644 if old_mode is None else old_mode
        if before == content and old_mode == mode:
            return False
        shown = ("(secret)\n", "(secret, changed)\n") if secret else (before or "", content)
        if self._begin(real, *shown):
            write_atomically(real, content.encode(), mode)
            if not secret:
                self.ledger.note_written(self.component, real, content.encode())
        return True

    def place(self, path: str, content: bytes, mode: int) -> bool:
        """For a program of ours, which is no text."""
        current = read_bytes(path)
        if current == content and stat.S_IMODE(os.stat(path).st_mode) == mode:
            return False
        if os.path.lexists(path):
            self._refuse_the_sites(path)
        if self._begin(path, "(a program)\n" * (current is not None), "(the program of this release)\n"):
            write_atomically(path, content, mode)
            self.ledger.note_written(self.component, path, content)
        return True

    def link(self, path: str, target: str) -> bool:
        before = os.readlink(path) if os.path.islink(path) else None
        if before is not None and os.path.realpath(path) == os.path.realpath(
            os.path.join(os.path.dirname(path), target)
        ):
            return False
        if is_mask(path):
            return False
        if before is None and os.path.isdir(path):
            raise Problem("file-unusable", "{0} is a folder, and a link to {1} belongs there.".format(path, target))
        if os.path.lexists(path):
            self._refuse_the_sites(path)
        shown = "-> {0}\n".format(before) if before else "(a file)\n" * os.path.exists(path)
        if self._begin(path, shown, "-> {0}\n".format(target)):
            self.ledger.note_link(self.component, path, target)
            link_atomically(path, target)
        return True

    def remove(self, path: str) -> bool:
        if not os.path.lexists(path) or is_mask(path):
            return False
        if self._begin(path, "(present)\n", ""):
            os.unlink(path)
        return True

    def claim(self, section: str, *names: str) -> None:
        """Enter trees, packages, units or runfiles as ours, before making them."""
        if not self.check_mode:
            self.ledger.add(self.component, section, names)

    def result(self) -> Dict[str, Any]:
        return {"changed": bool(self.paths), "paths": self.paths, "diff": self._diffs}

    def _refuse_the_sites(self, path: str) -> None:
        if not self.replace and path not in self.ledger.ours("files"):
            raise _in_the_way(path, "is the site's own, and gpufleet needs that place")

    def _begin(self, path: str, before: str, after: str) -> bool:
        self.paths.append(path)
        self._diffs.append(
            {"before_header": path, "after_header": path, "before": redact(before), "after": redact(after)}
        )
        if not self.check_mode:
            self.ledger.keep_original(self.component, path)
        return not self.check_mode


def is_mask(path: str) -> bool:
    """A link to /dev/null is how a site switches off a unit, or a file of modprobe or udev."""
    return os.path.islink(path) and os.path.realpath(path) == os.devnull


def _in_the_way(path: str, why: str) -> Problem:
    return Problem("site-file-in-the-way", "{0} {1}.".format(path, why))
