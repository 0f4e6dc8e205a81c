# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fetching over HTTP with bounded retries, on a node or on the controller. A file is kept only if its sum is right."""

import contextlib
import glob
import http.client
import os
import shutil
import ssl
import time
import urllib.error
from typing import Any, Callable, Dict, Iterable, Iterator, Optional, TypeVar

from ansible.module_utils.urls import open_url

from ..core.files import locked, sha256_of
from ..core.findings import Problem

PAUSES = (1, 3, 9)
SILENCE_SECONDS = 60
LOCK_SECONDS = 3600
MAX_SMALL_BYTES = 4 << 20
BLOCK = 1 << 20
MIB = 1 << 20

Value = TypeVar("Value")


class Transient(Problem):
    """A failure that another attempt may not meet."""


def retried(attempt: Callable[[], Value]) -> Value:
    for pause in PAUSES:
        try:
            return attempt()
        except Transient:
            time.sleep(pause)
    return attempt()


def proxy_variables(proxy: Optional[str], exceptions: Iterable[str]) -> Dict[str, str]:
    if not proxy:
        return {}
    variables = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": ",".join(exceptions)}
    return dict(variables, **{name.upper(): value for name, value in variables.items()})


@contextlib.contextmanager
def through(proxy: Optional[str], exceptions: Iterable[str]) -> Iterator[None]:
    """Give the proxy to this process and its children. A task's `environment` would show it on the command line."""
    before = dict(os.environ)
    os.environ.update(proxy_variables(proxy, exceptions))
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def free_bytes(folder: str) -> int:
    return shutil.disk_usage(folder).free


def require_room(free: int, size: int, folder: str, what: str) -> None:
    if size > free:
        raise Problem(
            "disk-space",
            "The file system of {0} has {1} MiB free, and {2} needs {3} MiB.".format(
                folder, free // MIB, what, -(-size // MIB)
            ),
        )


def make_readable_folder(path: str) -> None:
    """Whatever the umask: apt's sandbox user and the login user pass through the cache."""
    if not os.path.isdir(path):
        make_readable_folder(os.path.dirname(path))
        os.makedirs(path, exist_ok=True)
        os.chmod(path, 0o755)


def is_good(path: str, sha256: str) -> bool:
    return os.path.isfile(path) and sha256_of(path) == sha256


def is_web_page(start: bytes) -> bool:
    text = start[:1024].decode("utf-8-sig", "replace").lstrip().lower()
    return text.startswith("<") and any(tag in text for tag in ("<!doctype html", "<html", "<head", "<body"))


def fetch_bytes(url: str, headers: Optional[Dict[str, str]] = None) -> bytes:
    """A small document, such as a key, of at most 4 MiB."""

    def attempt() -> bytes:
        with _network(url), open_stream(url, headers) as response:
            body = response.read(MAX_SMALL_BYTES + 1)
            if len(body) > MAX_SMALL_BYTES:
                raise Problem("download-failed", "{0} is larger than 4 MiB, so it is the wrong file.".format(url))
            _require_whole(url, len(body), _length(response))
            return bytes(body)

    return retried(attempt)


def blocks_of(url: str) -> Iterator[bytes]:
    """A large file, for a reader that keeps none of it."""
    with _network(url), open_stream(url) as response:
        received = 0
        for block in iter(lambda: response.read(MIB), b""):
            received += len(block)
            yield block
        _require_whole(url, received, _length(response))


def fetch_file(url: str, path: str, sha256: Optional[str], headers: Optional[Dict[str, str]] = None) -> None:
    """Download to a path. Only a package that its signature protects may come without a sum."""
    folder = os.path.dirname(path)
    make_readable_folder(folder)
    partial = os.path.join(folder, ".partial-" + os.path.basename(path))
    with locked(os.path.join(os.path.dirname(folder), "downloads.lock"), LOCK_SECONDS):
        if sha256 and is_good(path, sha256):
            return
        for leftover in glob.glob(os.path.join(glob.escape(folder), ".partial-*")):
            os.unlink(leftover)
        try:
            retried(lambda: _continue(url, partial, headers))
            keep(partial, path, sha256, url)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(partial)


def keep(candidate: str, path: str, sha256: Optional[str], origin: str) -> None:
    """Move a file into place if it is the expected one."""
    name, found = os.path.basename(path), sha256_of(candidate)
    if found != sha256:
        with open(candidate, "rb") as stream:
            start = stream.read(1024)
        if is_web_page(start):
            excerpt = " ".join(start.decode("utf-8", "replace").split())[:200]
            raise Problem("download-not-a-file", "A web page was served in place of " + name + ".", [origin, excerpt])
        if sha256:
            size = "{0} bytes".format(os.path.getsize(candidate))
            evidence = [origin, "expected " + sha256, "received " + found, size]
            raise Problem("checksum-mismatch", name + " does not have the expected SHA-256.", evidence)
    os.chmod(candidate, 0o644)
    os.replace(candidate, path)


def http_error(problem: Problem) -> Optional[urllib.error.HTTPError]:
    """The server's answer, if that is what a problem is about."""
    return problem.__cause__ if isinstance(problem.__cause__, urllib.error.HTTPError) else None


def open_stream(url: str, headers: Optional[Dict[str, str]] = None) -> Any:
    return open_url(
        url,
        headers=headers,
        timeout=SILENCE_SECONDS,
        http_agent="gpufleet",
        decompress=False,
        unredirected_headers=["Authorization"],
    )


def _continue(url: str, partial: str, headers: Optional[Dict[str, str]]) -> None:
    """One attempt, which goes on where the last one broke off if the server allows that."""
    have = os.path.getsize(partial) if os.path.exists(partial) else 0
    with _network(url):
        response = open_stream(url, dict(headers or {}, Range="bytes={0}-".format(have)) if have else headers)
    with response:
        have = have if response.getcode() == 206 else 0
        length = _length(response)
        folder = os.path.dirname(partial)
        require_room(free_bytes(folder), length or 0, folder, url.rsplit("/", 1)[-1])
        with open(partial, "ab" if have else "wb") as stream:
            while True:
                with _network(url):
                    block = response.read(BLOCK)
                if not block:
                    break
                stream.write(block)
    _require_whole(url, os.path.getsize(partial), None if length is None else have + length)


def _length(response: Any) -> Optional[int]:
    text = response.headers.get("Content-Length") or ""
    return int(text) if text.isdigit() else None


def _require_whole(url: str, received: int, announced: Optional[int]) -> None:
    if announced is not None and received < announced:
        message = "The download of {0} broke off after {1} of {2} bytes.".format(url, received, announced)
        raise Transient("download-incomplete", message)


@contextlib.contextmanager
def _network(url: str) -> Iterator[None]:
    """Tell the network's errors from the disk's, and those worth another attempt from the rest."""
    try:
        yield
    except urllib.error.HTTPError as error:
        kind = Transient if error.code >= 500 or error.code in (408, 429) else Problem
        raise kind("download-failed", "{0} answered HTTP {1} {2}.".format(url, error.code, error.reason)) from error
    except http.client.IncompleteRead:
        raise Transient("download-incomplete", "The download of {0} broke off.".format(url)) from None
    except (ValueError, http.client.InvalidURL) as error:
        # The text of such an error can quote a password without the scheme by which redact() knows it.
        said = str(error) if isinstance(error, ssl.SSLError) else "The address, or the proxy's, is malformed."
        raise Problem("download-failed", "{0} could not be fetched.".format(url), [said]) from None
    except (OSError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        lasting = isinstance(reason, FileNotFoundError) or "CERTIFICATE_VERIFY_FAILED" in str(reason)
        kind = Problem if lasting else Transient
        raise kind("download-failed", "{0} could not be fetched.".format(url), [str(reason)]) from None
