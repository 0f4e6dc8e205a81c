# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Files from the Python package index that the controller's pip is set up to use."""

import html
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from ...module_utils.core import commands
from ...module_utils.core.findings import Problem
from ...module_utils.sources import fetch

PYPI = "pypi:"
NO_PIP = "Give the Python that runs Ansible a pip that reaches an index, or set gpufleet_mirror."


def pip_download(arguments: list[str], folder: Path, what: str) -> None:
    _pip(["download", "--quiet", "--no-input", "--dest", str(folder), *arguments], what)


def fetch_from_index(artifact: dict[str, Any], path: Path) -> None:
    """An artifact whose url is pypi:NAME==VERSION."""
    requirement = artifact["url"].removeprefix(PYPI)
    if artifact["name"].endswith(".whl"):
        _fetch_wheel(requirement, artifact, path)
    else:
        _fetch_source(requirement, artifact, path)


def _fetch_wheel(requirement: str, artifact: dict[str, Any], path: Path) -> None:
    tags = _packaging().parse_wheel_filename(artifact["name"])[3]
    arguments = ["--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    arguments += sorted({f"--platform={tag.platform}" for tag in tags} | {f"--abi={tag.abi}" for tag in tags})
    arguments += sorted({f"--python-version={tag.interpreter[2:]}" for tag in tags if tag.interpreter[:2] == "cp"})
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pip-") as folder:
        pip_download([*arguments, "--", requirement], Path(folder), requirement)
        fetch.keep(str(next(Path(folder).iterdir())), str(path), artifact["sha256"], artifact["url"])


def _fetch_source(requirement: str, artifact: dict[str, Any], path: Path) -> None:
    """`pip download` would run the archive's setup.py, so the file is looked up on the index's page instead."""
    configured = _configuration(requirement)
    index = configured.get("index-url") or _default_index(requirement)
    page = f"{index.rstrip('/')}/{_packaging().canonicalize_name(requirement.partition('==')[0])}/"
    if "cert" in configured:
        os.environ["SSL_CERT_FILE"] = configured["cert"]
    text = fetch.fetch_bytes(page, {"Accept": "text/html"}).decode("utf-8", "replace")
    for link in re.findall(r"""href=["']([^"'#]+)""", text):
        url = urljoin(page, html.unescape(link))
        if unquote(urlsplit(url).path).endswith("/" + artifact["name"]) and url.startswith(("https://", "http://")):
            fetch.fetch_file(url, str(path), artifact["sha256"])
            return
    raise Problem("download-failed", f"The package index does not list {artifact['name']}.", [page])


def _packaging() -> Any:
    """ansible-core depends on it, yet `ansible-test sanity` wants every plugin to load without it."""
    from packaging import utils

    return utils


def _configuration(what: str) -> dict[str, str]:
    found = re.findall(r"^(\S+)\.([\w-]+)='(.*)'$", _pip(["config", "list"], what), re.MULTILINE)
    return {
        key: value for scope in ("global", "download", ":env:") for section, key, value in found if section == scope
    }


def _default_index(what: str) -> str:
    stated = re.search(r"--index-url.*?\(default\s+(\S+?)\)", _pip(["download", "--help"], what), re.DOTALL)
    if not stated:
        raise Problem("download-failed", "The controller's pip does not say which index it uses.", fix=NO_PIP)
    return stated.group(1)


def _pip(arguments: list[str], what: str) -> str:
    environment = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "COLUMNS": "500"}
    result = commands.run([sys.executable, "-m", "pip", *arguments], fetch.LOCK_SECONDS, environment)
    return commands.require(result, "download-failed", f"The controller's pip could not get {what}.", NO_PIP).stdout
