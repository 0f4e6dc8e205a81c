# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What apt, dnf and yum have in common: how packages are asked for, the lock, and what their failures mean."""

import fcntl
import fnmatch
import re
import struct
import time
from typing import Dict, Iterable, List, NamedTuple, Optional, Set

from ..core.commands import Result
from ..core.files import read_text
from ..core.findings import Problem
from .fetch import Transient
from .inbox import Inbox

# A driver package compiles its module for every installed kernel.
TRANSACTION_SECONDS = 3 * 3600
QUERY_SECONDS = 900

_FULL = re.compile(
    r"No space left|enough free space|needs \S+ (more space )?on the|Insufficient space|more space needed"
)
_LOCKED = re.compile(r"Could not get lock|Unable to acquire the dpkg|lock was locked by another|holding the yum lock")
_UNTRUSTED = re.compile(
    r"NO_PUBKEY|EXPKEYSIG|is not signed|signatures? (were|was) invalid|Missing key|GPG check FAILED"
    r"|Public key for \S+ is not installed|Bad GPG signature|signature could not be verified|signature verification"
)
_UNREACHED = re.compile(
    r"Failed to fetch|Unable to fetch|Failed to download|Error downloading packages|Curl error|Cannot download"
    r"|No more mirrors to try|Cannot find a valid baseurl"
)


class Transaction(NamedTuple):
    """The names of the packages that a request would add or change, and of those that it would take away."""

    install: List[str]
    remove: List[str]


class Unavailable(Problem):
    """The repositories cannot satisfy a request; the caller may have a better name for that."""

    def __init__(self, names: Iterable[str], evidence: Iterable[str]) -> None:
        super().__init__("package-unavailable", "{0} cannot be had.".format(", ".join(names)), evidence)


class Manager:
    """With an inbox, the only repository is the one that the controller sends."""

    LOCK_FILES: Iterable[str] = ()

    def __init__(self, inbox: Optional[Inbox] = None) -> None:
        self.inbox = inbox

    def installed(self) -> Dict[str, str]:
        raise NotImplementedError

    def known(self) -> Set[str]:
        """The packages of which anything is on the node."""
        return set(self.installed())

    def providers(self, request: str) -> List[str]:
        """The installed packages that satisfy a request."""
        raise NotImplementedError

    def held(self) -> Set[str]:
        raise NotImplementedError

    def set_held(self, names: List[str], held: bool) -> None:
        raise NotImplementedError

    def hold_requirements(self) -> List[str]:
        """The packages that holding needs first."""
        return []

    def finish_interrupted(self) -> bool:
        return False

    def prepare(self, requests: List[str], may_remove: bool, recommends: bool) -> Transaction:
        """Resolve and download, so that nothing is changed until all is at hand."""
        raise NotImplementedError

    def downloaded(self, planned: Transaction) -> List[str]:
        """The checked files of what was last prepared. Other versions of those packages may be among them."""
        raise NotImplementedError

    def fetch_again(self, requests: List[str]) -> None:
        """Have installed packages at hand for after they are replaced, if the manager keeps what it has fetched."""

    def require_offered(self, requests: List[str]) -> None:
        """Raise Unavailable unless the repositories have these, whether or not they are installed."""
        raise NotImplementedError

    def commit(self, start_services: bool) -> None:
        """Carry out what was last prepared."""
        raise NotImplementedError

    def dependants(self, names: List[str]) -> List[str]:
        """The other installed packages that removing these would take away or break."""
        raise NotImplementedError

    def remove(self, names: List[str], purge: bool = False) -> None:
        raise NotImplementedError

    def lock_holder(self) -> Optional[str]:
        for path in self.LOCK_FILES:
            pid = posix_lock_holder(path)
            if pid is not None:
                return describe_holder(pid, path)
        return None

    def wait_for_lock(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while True:
            holder = self.lock_holder()
            if holder is None:
                return
            if time.monotonic() >= deadline:
                message = "Another program has held the package manager's lock for {0:g} s.".format(seconds)
                raise Problem("package-lock-held", message, [holder])
            time.sleep(0.5)


def posix_lock_holder(path: str) -> Optional[int]:
    layout = "hhqqi"
    try:
        with open(path, "rb") as stream:
            answer = fcntl.fcntl(stream, fcntl.F_GETLK, struct.pack(layout + "4x", fcntl.F_WRLCK, 0, 0, 0, 0))
    except OSError:
        return None
    kind, _whence, _start, _length, pid = struct.unpack_from(layout, answer)
    return None if kind == fcntl.F_UNLCK else int(pid)


def describe_holder(pid: int, path: str) -> str:
    name = (read_text("/proc/{0}/comm".format(pid)) or "unknown").strip()
    return "{0} is held by process {1} ({2})".format(path, pid, name)


def is_file(request: str) -> bool:
    return request.startswith("/") and request.endswith((".deb", ".rpm"))


def version_matches(have: str, wanted: str) -> bool:
    """Whether a package's full version is the wanted one, under any epoch and revision."""
    have, wanted = have.split(":", 1)[-1], wanted.split(":", 1)[-1]
    return not wanted or fnmatch.fnmatchcase(have, wanted) or fnmatch.fnmatchcase(have, wanted + "-*")


def diagnosed(result: Result) -> Optional[Problem]:
    """The problem behind a package manager's failure, if it is not about the packages themselves."""
    output, evidence = result.output, result.tail()
    if _FULL.search(output):
        return Problem("disk-space", "The disk is too full for these packages.", evidence)
    if _LOCKED.search(output):
        return Transient("package-lock-held", "Another program took the package manager's lock.", evidence)
    if "Conflicting values set for option" in output:
        return Problem("repository-conflict", "A repository is listed twice with different keys.", evidence)
    if _UNTRUSTED.search(output):
        return Problem("repository-untrusted", "A repository or package is not signed by a trusted key.", evidence)
    if _UNREACHED.search(output):
        return Transient("download-failed", "A repository did not deliver its files.", evidence)
    return None


def checked(result: Result, message: str) -> Result:
    if not result.ok:
        raise diagnosed(result) or Problem("package-failed", message, result.tail(25))
    return result
