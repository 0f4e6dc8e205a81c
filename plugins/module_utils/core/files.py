# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reading, replacing and locking files."""

import contextlib
import fcntl
import hashlib
import os
import tempfile
import time
from typing import Iterator, Optional

from .findings import Problem


def read_text(path: str, limit: int = 8 << 20, encoding: str = "utf-8-sig") -> Optional[str]:
    """The start of a file, or None if it cannot be read."""
    try:
        with open(path, "rb") as stream:
            # In blocks, since files under /proc/sys refuse a large read.
            data = bytearray()
            for block in iter(lambda: stream.read(min(limit, 1 << 16)), b""):
                data += block
                if len(data) >= limit:
                    break
            return data[:limit].decode(encoding, "replace")
    except OSError:
        return None


def without_bom(text: str) -> str:
    """For a file's text that Ansible has read: its `file` lookup leaves the mark in."""
    return text.encode().decode("utf-8-sig")


def sha256_of(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as stream:
        for block in iter(lambda: stream.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


def write_atomically(path: str, content: bytes, mode: int = 0o644) -> None:
    """Replace a file so that a reader, or a crash, sees the old content or the new. The owner stays."""
    folder = os.path.dirname(path) or "."
    os.makedirs(folder, 0o755, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=folder, prefix=".gpufleet-")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            with contextlib.suppress(FileNotFoundError, PermissionError):
                old = os.stat(path)
                os.fchown(descriptor, old.st_uid, old.st_gid)
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)


def link_atomically(path: str, target: str) -> None:
    os.makedirs(os.path.dirname(path), 0o755, exist_ok=True)
    temporary = path + ".gpufleet-new"
    with contextlib.suppress(FileNotFoundError):
        os.unlink(temporary)
    os.symlink(target, temporary)
    os.replace(temporary, path)


@contextlib.contextmanager
def locked(path: str, wait: float) -> Iterator[int]:
    """Hold a lock that dies with its holders. A child that is given the descriptor holds it too."""
    os.makedirs(os.path.dirname(path), 0o755, exist_ok=True)
    deadline = time.monotonic() + wait
    with open(path, "a", encoding="utf-8") as stream:
        while True:
            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise Problem("node-locked", "Another run still holds {0}.".format(path)) from None
                time.sleep(0.1)
        yield stream.fileno()
