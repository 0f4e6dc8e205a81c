# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Files from the Python package index that the controller's pip is set up to use."""

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from ...module_utils.core import commands
from ...module_utils.core.findings import Problem
from ...module_utils.sources import fetch
from ..core.catalog import Artifact

PYPI = "pypi:"
# pip has no command that prints its settings with their defaults, so its own option parser is asked.
PIP_SETTINGS = """
import json
from pip._internal.commands import create_command
options, _rest = create_command("download").parse_args([])
print(json.dumps([options.index_url, options.cert]))
"""
NO_PIP = "Give the Python that runs Ansible a pip that reaches an index, or set gpufleet_mirror."


def pip_download(arguments: list[str], folder: Path, what: str) -> None:
    _python(["-m", "pip", "download", "--quiet", "--no-input", "--dest", str(folder), *arguments], what)


def fetch_from_index(artifact: Artifact, path: Path) -> None:
    """An artifact whose url is pypi:NAME==VERSION."""
    requirement = artifact["url"].removeprefix(PYPI)
    if artifact["name"].endswith(".whl"):
        _fetch_wheel(requirement, artifact, path)
    else:
        _fetch_source(requirement, artifact, path)


def _fetch_wheel(requirement: str, artifact: Artifact, path: Path) -> None:
    tags = _packaging().parse_wheel_filename(artifact["name"])[3]
    arguments = ["--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    arguments += sorted({f"--platform={tag.platform}" for tag in tags} | {f"--abi={tag.abi}" for tag in tags})
    arguments += sorted({f"--python-version={tag.interpreter[2:]}" for tag in tags if tag.interpreter[:2] == "cp"})
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pip-") as folder:
        pip_download([*arguments, "--", requirement], Path(folder), requirement)
        fetch.keep(str(next(Path(folder).iterdir())), str(path), artifact["sha256"], artifact["url"])


def _fetch_source(requirement: str, artifact: Artifact, path: Path) -> None:
    """`pip download` would run the archive's setup.py, so the file is looked up on the index's page instead."""
    index, certificates = json.loads(_python(["-c", PIP_SETTINGS], requirement))
    page = f"{index.rstrip('/')}/{_packaging().canonicalize_name(requirement.partition('==')[0])}/"
    with _trusting(certificates):
        links = _Links()
        links.feed(fetch.fetch_bytes(page, {"Accept": "text/html"}).decode("utf-8", "replace"))
        for url in (urljoin(page, urldefrag(link).url) for link in links.found):
            if unquote(urlsplit(url).path).endswith("/" + artifact["name"]) and url.startswith(("https://", "http://")):
                fetch.fetch_file(url, str(path), artifact["sha256"])
                return
    raise Problem("download-failed", f"The package index does not list {artifact['name']}.", [page])


def _packaging() -> Any:
    """ansible-core depends on it, yet `ansible-test sanity` wants every plugin to load without it."""
    from packaging import utils

    return utils


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += [value for name, value in attrs if tag == "a" and name == "href" and value]


@contextlib.contextmanager
def _trusting(certificates: str | None) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update({"SSL_CERT_FILE": certificates} if certificates else {})
    try:
        yield
    finally:
        os.environ.pop("SSL_CERT_FILE", None)
        os.environ.update(before)


def _python(arguments: list[str], what: str) -> str:
    result = commands.run([sys.executable, *arguments], fetch.LOCK_SECONDS, {"PIP_DISABLE_PIP_VERSION_CHECK": "1"})
    return commands.require(result, "download-failed", f"The controller's pip could not get {what}.", NO_PIP).stdout
