# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which folders go, and how much of each."""

import glob
import os
from typing import Any, Dict, List, Tuple

from ..core import deleting, trees
from ..core.files import read_text
from ..core.findings import Finding, finding
from ..core.ledger import CACHE_DIR, Ledger

CACHED = ("downloads", "downloads.lock", "inbox", "stage", "builds", "wheels", "bazel-downloads", "unpack-*")


class Folders:
    """`listed` are the ledger's trees, a few of which are single files that an installer made."""

    def __init__(self, listed: List[str], with_cache: bool, ledger: Ledger) -> None:
        self.ledger = ledger
        cached = [path for name in CACHED for path in glob.glob(os.path.join(CACHE_DIR, name))] if with_cache else []
        self.lived_in = [tree for tree in listed if trees.is_lived_in(tree)]
        self.whole = [path for path in dict.fromkeys(listed + cached) if path not in self.lived_in]
        # Names such as `downloads` may be the site's own in a folder that it has linked or mounted here.
        self.cache_is_elsewhere = os.path.islink(CACHE_DIR) or os.path.realpath(CACHE_DIR) in deleting.mount_points()
        if self.cache_is_elsewhere:
            self.whole = [path for path in self.whole if not deleting.is_within(path, CACHE_DIR)]

    def losing_files(self) -> List[str]:
        return [tree for tree in self.lived_in if trees.our_part(tree, self.ledger)] + self.whole

    def describe(self, restored: List[str]) -> List[str]:
        """A line for each folder. `restored` are the files that the ledger takes care of one by one."""
        lines = []
        for tree in filter(os.path.lexists, self.lived_in):
            theirs = [name for name in trees.others_part(tree, self.ledger) if os.path.join(tree, name) not in restored]
            if trees.our_part(tree, self.ledger):
                lines.append("trees: " + tree + (", except " + ", ".join(theirs) if theirs else ""))
        return lines + ["trees: " + path for path in self.whole if os.path.exists(path) and not os.path.islink(path)]

    def remove(self) -> List[Finding]:
        kept: List[Tuple[str, Any]] = []
        for tree in self.lived_in:
            trees.remove(tree, self.ledger)
            if os.path.lexists(tree):
                kept.append((tree, trees.others_part(tree, self.ledger)))
        for path in self.whole:
            if not _serves_what_stays(path, dict(kept)):
                deleting.delete(path)
            if os.path.lexists(path):
                kept.append((path, []))
        message = "{0} stays, with what gpufleet did not put there or the site has changed."
        found = [finding("uninstall-kept", message.format(path), names) for path, names in kept]
        if self.cache_is_elsewhere:
            found.append(finding("uninstall-kept", CACHE_DIR + " is a link or a mount, so nothing in it is deleted."))
        return found


def _serves_what_stays(path: str, kept: Dict[str, Any]) -> bool:
    """The CUDA installer's file for the loader belongs to whichever toolkit is in that folder now."""
    folders = (read_text(path) or "").split() if path.startswith("/etc/ld.so.conf.d/") else []
    return any(glob.glob(folder + "/libcudart.so*") for folder in folders if any(map(folder.startswith, kept)))
