# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Putting files back as they were."""

import contextlib
import os
import stat
from typing import Any, Dict, Iterable, List, Optional

from ..core.deleting import is_within
from ..core.files import link_atomically, write_atomically
from ..core.findings import Finding, Problem, finding
from ..core.ledger import Ledger, backup_place, copy_with_owner, read_bytes
from ..core.merge import without_our_edit


class Restorer:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.findings: List[Finding] = []

    def is_replaced(self, component: str, entry: Dict[str, Any], path: str) -> bool:
        """Whether the site has put something of its own where we had a file or a link."""
        if not os.path.lexists(path):
            return False
        before, written = entry["files"][path] or {}, self.ledger.written(component, path)
        linked = entry.get("links", {}).get(path)
        if os.path.islink(path):
            target = os.readlink(path)
            if linked is None and written is None:
                return target != before.get("link") and not self._may_be_our_link(path)
            return target not in (linked, before.get("link"))
        current, original = read_bytes(path), read_bytes(before.get("backup", ""))
        if current is None or current == original:
            return current is None
        if written is None:
            return linked is not None
        ours = set(written.split(b"\n")) - {b""}
        return bool(ours) and not written.startswith(b"{") and ours.isdisjoint(current.split(b"\n"))

    def _may_be_our_link(self, path: str) -> bool:
        """Release 1.0 did not note where its links lead: into its trees, or to a unit of the same name."""
        target = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
        places = self.ledger.ours("trees") | self.ledger.ours("files")
        enables = ".wants/" in path and os.path.basename(target) == os.path.basename(path)
        return enables or any(is_within(target, place) for place in places)

    def restore(self, component: str, entry: Dict[str, Any], path: str) -> None:
        """Safe to repeat. What the site has changed since stays, or is saved aside with a warning."""
        before = entry["files"][path] or {}
        original = read_bytes(before["backup"]) if "backup" in before else None
        if "backup" in before and original is None:
            self._warn("The saved original of {0} is gone, so the file stays as it is.".format(path))
        elif self.is_replaced(component, entry, path):
            self.findings.append(finding("uninstall-kept", "{0} stays, because the site has replaced it.".format(path)))
        elif not self._keeps_site_edits(component, path, original, path in entry.get("entangled", ())):
            _put_back(path, before)

    def _keeps_site_edits(self, component: str, path: str, original: Optional[bytes], entangled: bool) -> bool:
        if os.path.islink(path) or not os.path.exists(path):
            return False
        current, written = read_bytes(path) or b"", self.ledger.written(component, path)
        made_by_a_tool = written is None and original is None
        if current == original or ((current == written or made_by_a_tool) and not entangled):
            return False
        merged = None if written is None or entangled else without_our_edit(original, written, current)
        if merged is not None:
            write_atomically(path, merged, stat.S_IMODE(os.stat(path).st_mode))
            message = "{0} was edited after gpufleet wrote it; those edits stay.".format(path)
            self.findings.append(finding("uninstall-kept", message))
            return True
        copy = backup_place(path)
        copy_with_owner(path, copy)
        fate = "removed" if original is None else "restored"
        self._warn("{0} is {1}. It may hold edits that are not gpufleet's; a copy is {2}.".format(path, fate, copy))
        return False

    def _warn(self, message: str) -> None:
        self.findings.append(finding("uninstall-edits-saved", message))


def _put_back(path: str, before: Dict[str, str]) -> None:
    if "link" in before:
        link_atomically(path, before["link"])
    elif "backup" in before:
        copy_with_owner(before["backup"], path + ".gpufleet-new")
        # The copy brings the backup's SELinux label with it, which is the original's.
        os.replace(path + ".gpufleet-new", path)
    else:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(path)


def check_trees(trees: Iterable[str]) -> None:
    for tree in trees:
        if not os.path.isabs(tree) or os.path.normpath(tree) != tree or tree.count("/") < 2 or tree == "/usr/local":
            raise Problem("file-unusable", "The ledger lists {0}, which cannot be a folder of ours.".format(tree))
