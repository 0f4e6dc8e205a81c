# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where a file really comes from, given the site's mirror and proxy; and the controller's own downloads."""

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from ...module_utils.core.files import locked, read_text, sha256_of, write_atomically
from ...module_utils.core.findings import Problem
from ...module_utils.sources import fetch, mirror
from ...module_utils.sources.registry import parse_image, save_image
from ..core.catalog import Artifact
from ..core.settings import Settings
from .python_index import PYPI, fetch_from_index


def mirrored(url: str, settings: Settings) -> str:
    return mirror.mirrored(url, mirror_of(settings))


def source_arguments(settings: Settings) -> dict[str, Any]:
    """The values for a module's SOURCE_OPTIONS."""
    address, login = mirror.split_login(mirror_of(settings) or "")
    return {
        "proxy": _proxy(settings),
        "no_proxy": settings["gpufleet_proxy_exceptions"],
        "mirror": address or None,
        "mirror_login": login,
    }


def through_proxy(settings: Settings) -> Any:
    return fetch.through(_proxy(settings), settings["gpufleet_proxy_exceptions"])


def checked_artifact(artifact: Mapping[str, Any]) -> Artifact:
    name, url, sha256 = (str(artifact.get(key) or "").strip() for key in ("name", "url", "sha256"))
    if not url or not name or "/" in name or name.startswith("."):
        raise Problem("setting-invalid", "A download needs a url, and a name that is a plain file name.", [name, url])
    if not re.fullmatch(r"[0-9a-f]{64}", sha256.lower()):
        raise Problem("checksum-missing", f"{name} has no SHA-256.", [url])
    return {"name": name, "url": url, "sha256": sha256.lower()}


def package_artifact(name: str) -> Artifact | None:
    """The file behind a package that is given as URL or URL#sha256=SUM."""
    if "://" not in name:
        return None
    url, has_sum, sha256 = name.partition("#sha256=")
    artifact = {"name": unquote(urlsplit(url).path).rsplit("/", 1)[-1], "url": url, "sha256": sha256}
    if has_sum or not artifact["name"].endswith(".rpm"):
        return checked_artifact(artifact)
    return Artifact(name=artifact["name"], url=url, sha256=None)


def address_of(artifact: Artifact, settings: Settings) -> str | None:
    """Where to fetch an artifact, before the mirror is applied; None if only pip can find it."""
    if not artifact["url"].startswith(PYPI):
        return str(artifact["url"])
    return f"https://pypi/{artifact['name']}" if settings["gpufleet_mirror"] else None


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gpufleet"


def remembered_sha256(path: Path) -> str:
    """A file's SHA-256, computed once for all forks and runs, and again when the file has been written to."""
    memo = cache_folder() / "sums" / _key(str(path.resolve()))
    status = path.stat()
    stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    if status.st_size < fetch.MIB:
        return sha256_of(str(path))
    with locked(f"{memo}.lock", fetch.LOCK_SECONDS):
        text = read_text(str(memo)) or ""
        if not text.startswith(stamp):
            text = stamp + sha256_of(str(path))
            write_atomically(str(memo), text.encode())
    return text.removeprefix(stamp)


def fetch_here(artifact: Artifact, path: Path, settings: Settings) -> None:
    """Download an artifact to a path on the controller."""
    url = address_of(artifact, settings)
    with through_proxy(settings):
        if url:
            fetch.fetch_file(mirrored(url, settings), str(path), artifact["sha256"])
        else:
            fetch_from_index(artifact, path)


def save_image_here(reference: str, architecture: str, path: Path, settings: Settings) -> None:
    with through_proxy(settings):
        save_image(parse_image(reference), architecture, str(path), mirror_of(settings))


def cached_here(artifact: Artifact, settings: Settings, run_folder: Path) -> Path:
    """The controller's copy of an artifact."""
    key = artifact["sha256"] or _key(artifact["url"])
    path = cache_folder() / "downloads" / key / "file" / artifact["name"]
    with _once_for_all_forks(key, run_folder):
        if not path.is_file() or artifact["sha256"] not in (None, remembered_sha256(path)):
            fetch_here(artifact, path, settings)
    return path


def image_here(reference: str, architecture: str, settings: Settings, run_folder: Path) -> Path:
    """The controller's archive of an image. A tag can move, so it is kept only for this run."""
    key = _key(f"{reference} {architecture}")
    path = run_folder / f"gpufleet-{key}.tar"
    with _once_for_all_forks(key, run_folder):
        if not path.is_file():
            save_image_here(reference, architecture, path, settings)
    return path


@contextlib.contextmanager
def _once_for_all_forks(key: str, run_folder: Path) -> Iterator[None]:
    """One fork at a time; when one fails, the others share its failure and do not try again."""
    failure = run_folder / f"gpufleet-{key}.failed"
    with locked(str(run_folder / f"gpufleet-{key}.lock"), fetch.LOCK_SECONDS):
        if failure.exists():
            earlier = json.loads(failure.read_text())
            raise Problem(earlier["id"], earlier["message"], earlier["evidence"], earlier["fix"])
        try:
            yield
        except Problem as problem:
            failure.write_text(json.dumps(problem.finding))
            raise


def _key(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()


def mirror_of(settings: Settings) -> str | None:
    return _address("gpufleet_mirror", settings, ("http", "https", "file"))


def _proxy(settings: Settings) -> str | None:
    return _address("gpufleet_proxy", settings, ("http", "https"))


def _address(name: str, settings: Settings, schemes: tuple[str, ...]) -> str | None:
    """The value is never quoted back: a malformed one would hide its password from redact()."""
    url = (settings[name] or "").strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in schemes and parts.port != 0 and not re.search(r"\s|[#?]|://[^/]*/.*@", url)
    except ValueError:
        usable = False
    if url and not usable:
        raise Problem(
            "setting-invalid",
            f"{name} is not an address of the form http://[USER:PASSWORD@]HOST[:PORT].",
            fix="Start it with its scheme, and percent-encode special characters of the password.",
        )
    return url or None
