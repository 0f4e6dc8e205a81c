# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Other people's environments, found by patterns on file systems that may be slow, dead or closed to root."""

import fnmatch
import glob
import os
import queue
import threading
import time
from typing import Dict, List, Sequence, Set, Tuple

from ...system.host import Host
from . import facts, installed
from .facts import FoundEnvironment

MAX_ENVIRONMENTS = 500
# For each pattern, so that a dead file system holds up only its own.
READERS = 8
MOST_NAMED = 10

# A folder, and the parts of the pattern that are left.
Place = Tuple[str, Tuple[str, ...]]


class Search:
    """Its threads are daemons: a read that never returns cannot be ended, only left behind."""

    def __init__(self, host: Host, pattern: str) -> None:
        self.host, self.pattern = host, pattern
        self.found: Dict[str, FoundEnvironment] = {}
        self.gaps: Dict[str, str] = {}
        self.unfinished: Set[Place] = set()
        self._taken = threading.Semaphore(MAX_ENVIRONMENTS)
        self._waiting: "queue.Queue[Place]" = queue.Queue()
        self._add("", tuple(filter(None, pattern.split("/"))))
        for _reader in range(READERS):
            threading.Thread(target=self._work, daemon=True).start()

    def _add(self, folder: str, parts: Tuple[str, ...]) -> None:
        while parts and not glob.has_magic(parts[0]):
            folder, parts = folder + "/" + parts[0], parts[1:]
        self.unfinished.add((folder, parts))
        self._waiting.put((folder, parts))

    def _work(self) -> None:
        while True:
            folder, parts = self._waiting.get()
            try:
                self._visit(folder, parts)
            except Exception as error:
                self.gaps[folder] = facts.why_unread(error)
            self.unfinished.remove((folder, parts))

    def _visit(self, folder: str, parts: Tuple[str, ...]) -> None:
        """What was typed has to exist. What a wildcard has matched may be anything."""
        typed, path = (self.pattern + "/").startswith(folder + "/"), self.host.path(folder + "/")
        try:
            names = os.listdir(path)
        except (FileNotFoundError, NotADirectoryError):
            if typed:
                raise
            return
        if parts:
            for name in fnmatch.filter(names, parts[0]):
                if parts[0].startswith(".") or not name.startswith("."):
                    self._add(folder + "/" + name, parts[1:])
        elif typed or {"pyvenv.cfg", "conda-meta"} & set(names) or installed.sites(path):
            if not self._taken.acquire(blocking=False):
                self.gaps[self.pattern] = "only {0} of its environments were read".format(MAX_ENVIRONMENTS)
                return
            builds = installed.builds(path)
            if builds:
                self.found[folder] = facts.described(self.host, folder, builds)


def collect(host: Host, patterns: Sequence[str], seconds: float) -> List[FoundEnvironment]:
    """Those that hold a framework. Whatever could not be read in time is noted as not checked."""
    searches, deadline = [Search(host, pattern) for pattern in patterns], time.monotonic() + seconds
    while any(search.unfinished for search in searches) and time.monotonic() < deadline:
        time.sleep(0.01)
    found: Dict[str, FoundEnvironment] = {}
    for search in searches:
        late = sorted(folder for folder, _parts in search.unfinished.copy())
        found.update(search.found.copy())
        for path, reason in search.gaps.copy().items():
            host.could_not_check(facts.subject(path), reason)
        if late:
            more = " and {0} more".format(len(late) - MOST_NAMED) if len(late) > MOST_NAMED else ""
            reason = "{0}{1} did not answer within {2:g} s".format(", ".join(late[:MOST_NAMED]), more, seconds)
            host.could_not_check(facts.subject(search.pattern), reason)
    return [found[path] for path in sorted(found)]
