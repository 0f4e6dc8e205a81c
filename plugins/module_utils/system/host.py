# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The machine as fact collectors see it: files under a root, and commands with a time limit."""

import functools
import glob
import os
import stat
import threading
import time
from typing import Any, Callable, Dict, List, Mapping, Optional, Sequence, TypeVar

from ..core import commands, trust
from ..core.files import read_text

T = TypeVar("T")

DEFAULT_TIMEOUT = 30
COLLECTOR_PATIENCE = 5


class Host:
    def __init__(self, root: str = "/", timeout: float = DEFAULT_TIMEOUT) -> None:
        self.root = root.rstrip("/")
        self.timeout = timeout
        self.is_root = os.geteuid() == 0
        self.environment: Mapping[str, str] = os.environ
        self.unchecked: Dict[str, str] = {}
        self.failed_collectors: List[str] = []
        self.results: Dict[Any, Any] = {}
        self.locks: Dict[Any, threading.Lock] = {}

    def path(self, path: str) -> str:
        return self.root + path

    def read(self, path: str) -> Optional[str]:
        return read_text(self.path(path))

    def value(self, path: str) -> Optional[str]:
        """A one-line file, as in /sys and /proc. The kernel refuses a read of megabytes under /proc/sys."""
        return (read_text(self.path(path), 4096) or "").strip() or None

    def read_bytes(self, path: str, limit: int) -> Optional[bytes]:
        try:
            with open(self.path(path), "rb", buffering=0) as stream:
                return stream.read(limit)
        except OSError:
            return None

    def read_end(self, path: str, limit: int = 1 << 20) -> Optional[str]:
        """The end of a log, however large it is."""
        try:
            with open(self.path(path), "rb") as stream:
                stream.seek(max(os.fstat(stream.fileno()).st_size - limit, 0))
                return stream.read(limit).decode("utf-8", "replace")
        except OSError:
            return None

    def exists(self, path: str) -> bool:
        return os.path.exists(self.path(path))

    def device_major(self, path: str) -> Optional[int]:
        try:
            status = os.lstat(self.path(path))
        except OSError:
            return None
        return os.major(status.st_rdev) if stat.S_ISCHR(status.st_mode) else None

    def names_in(self, folder: str) -> List[str]:
        try:
            return sorted(os.listdir(self.path(folder)))
        except OSError:
            return []

    def link_target(self, path: str) -> Optional[str]:
        try:
            return os.readlink(self.path(path))
        except OSError:
            return None

    def glob(self, pattern: str) -> List[str]:
        return sorted(found[len(self.root) :] for found in glob.glob(glob.escape(self.root) + pattern))

    def resolve(self, path: str) -> str:
        return os.path.realpath(self.path(path))[len(self.root) :]

    def which(self, name: str) -> Optional[str]:
        return commands.which(name)

    def run(self, argv: Sequence[str], patience: float = 1) -> commands.Result:
        """`patience` stretches the time limit. It has to stay under COLLECTOR_PATIENCE."""
        return commands.run(argv, self.timeout * patience)

    def doubt(self, program: str) -> Optional[str]:
        """Why root may not run this program, if it may not."""
        return trust.doubt_about_program(self.path(program))

    def architecture(self) -> str:
        return os.uname().machine

    def glibc(self) -> Optional[str]:
        try:
            return (os.confstr("CS_GNU_LIBC_VERSION") or "").partition(" ")[2] or None
        except (ValueError, OSError):
            return None

    def disk(self, path: str) -> Dict[str, Any]:
        usage = os.statvfs(self.path(path))
        return {
            "device": os.stat(self.path(path)).st_dev,
            "free_mib": usage.f_bavail * usage.f_frsize >> 20,
            "noexec": bool(usage.f_flag & os.ST_NOEXEC),
        }

    def could_not_check(self, what: str, reason: str) -> None:
        """Say why a fact is null, so that the report shows it as not checked and never as healthy."""
        self.unchecked[what] = reason


def once(read: Callable[..., T]) -> Callable[..., T]:
    """Let collectors in several threads share one reading of a host. A new Host reads afresh."""

    @functools.wraps(read)
    def shared(host: Host, *arguments: str) -> T:
        key = (read, arguments)
        with host.locks.setdefault(key, threading.Lock()):
            if key not in host.results:
                host.results[key] = read(host, *arguments)
            return host.results[key]

    return shared


def gather(host: Host, collectors: Mapping[str, Callable[[Host], Any]]) -> Dict[str, Any]:
    """Run collectors side by side. One that crashes or never ends is left out and listed as unchecked."""
    results: Dict[str, Any] = {}
    crashes: Dict[str, str] = {}

    def collect(name: str) -> None:
        try:
            results[name] = collectors[name](host)
        except Exception as error:
            crashes[name] = "Reading it failed: {0!r}".format(error)

    threads = [threading.Thread(target=collect, args=(name,), daemon=True) for name in collectors]
    for thread in threads:
        thread.start()
    # Commands have their own limit. This one is for a read that blocks, as on a dead network file system.
    limit = COLLECTOR_PATIENCE * host.timeout
    deadline = time.monotonic() + limit
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    finished = dict(results)
    for name in collectors:
        if name not in finished:
            host.failed_collectors.append(name)
            host.could_not_check(name, crashes.get(name, "Reading it took more than {0:g} s.".format(limit)))
    return finished
