# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Holds all that the nodes' plans would fetch against the sources themselves. It keeps nothing of what it downloads."""

import functools
import hashlib
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...module_utils.builds.order import Order
from ...module_utils.core import commands
from ...module_utils.core.findings import Problem, redact
from ...module_utils.sources import fetch
from ...module_utils.sources.openpgp import Key
from ...module_utils.sources.registry import parse_image, require_image
from ...module_utils.sources.repositories import Repository
from ..components import ALL
from ..core.catalog import Artifact
from ..core.settings import Settings
from ..sources.addresses import address_of, fetch_here, mirror_of, mirrored
from .bundle.needs import Needs

GIT_SECONDS = 120


class Check(NamedTuple):
    subject: str
    # Returns what has been seen to hold, or raises a Problem.
    run: Callable[[], str]


def checks(needs: Needs, settings: Settings) -> list[Check]:
    """Each once, however many nodes need it."""
    found = [_check(artifact["url"], _file, artifact, settings) for artifact in needs.artifacts]
    found += [_check(f"{name} for {kind}", _image, name, kind, settings) for name, kind in needs.images]
    for draft in needs.drafts:
        for given in draft.plan["repositories"]:
            is_apt = draft.plan["platform"]["package_manager"] == "apt"
            found.append(_check(f"{given['url']} {given.get('suite', '')}", _repository, given, is_apt, settings))
        for order in ALL.builds(draft.plan):
            found += _of_a_build(order, settings)
    return list({check.subject: check for check in found}.values())


def _check(subject: str, work: Callable[..., str], *arguments: Any) -> Check:
    return Check(redact(subject.removesuffix(" /").strip()), functools.partial(work, *arguments))


def _of_a_build(order: Order, settings: Settings) -> Iterator[Check]:
    """A bundle carries these builds ready made, so it does not list what goes into them."""
    if index := order["options"].get("variant_index"):
        yield _check(f"{index} {order['options']['of_variant'][0]}", _variant, order, settings)
    if wheel := order.get("needs"):
        image, architecture = wheel["inputs"]["image"], wheel["inputs"]["architecture"]
        yield _check(f"{image} for {architecture}", _image, image, architecture, settings)
        yield from (_check(file["url"], _file, file, settings) for file in wheel["files"].values())
        yield from (
            _check(f"{item['url']} {item['ref']}", _commit, item, settings) for item in wheel["options"]["sources"]
        )


def _file(artifact: Artifact, settings: Settings) -> str:
    url = address_of(artifact, settings)
    if not url:
        with tempfile.TemporaryDirectory() as folder:
            fetch_here(artifact, Path(folder, "file", artifact["name"]), settings)
        return "the SHA-256 is right"
    found = fetch.retried(lambda: _sha256_at(mirrored(url, settings)))
    if artifact["sha256"] not in (None, found):
        evidence = [f"expected {artifact['sha256']}", f"received {found}"]
        fix = "Do not install it. Ask its publisher for the checksum, and correct gpufleet_catalog or the mirror."
        raise Problem("checksum-mismatch", f"{artifact['name']} does not have the expected SHA-256.", evidence, fix)
    return "the SHA-256 is right" if artifact["sha256"] else "it is there; the node's rpm checks its signature"


def _sha256_at(url: str) -> str:
    digest = hashlib.sha256()
    for block in fetch.blocks_of(url):
        digest.update(block)
    return digest.hexdigest()


def _image(reference: str, architecture: str, settings: Settings) -> str:
    require_image(parse_image(reference), architecture, mirror_of(settings))
    return "the registry has it"


def _repository(given: dict[str, Any], is_apt: bool, settings: Settings) -> str:
    repository = Repository(given, mirror_of(settings))
    keys, base = repository.fetch_keys(), mirrored(given["url"], settings).rstrip("/")
    if is_apt:
        suite = repository.fields["suite"]
        _require_signed(
            keys, *_apt_index(f"{base}/{suite}".rstrip("/") if suite.endswith("/") else f"{base}/dists/{suite}")
        )
    elif repository.fields["repo_gpgcheck"]:
        _require_signed(keys, *(fetch.fetch_bytes(f"{base}/repodata/repomd.xml{end}") for end in (".asc", "")))
    else:
        if b"<repomd" not in fetch.fetch_bytes(f"{base}/repodata/repomd.xml"):
            raise Problem("download-not-a-file", "The repository's repomd.xml is something else.")
        return "the key is the pinned one and the index is there; the node's rpm checks each package"
    return "the key is the pinned one, and has signed the index"


def _apt_index(folder: str) -> list[bytes]:
    """As apt does, the older pair of files is tried if there is no InRelease."""
    try:
        return [fetch.fetch_bytes(f"{folder}/InRelease")]
    except Problem as problem:
        if getattr(fetch.http_error(problem), "code", None) != 404:
            raise
    return [fetch.fetch_bytes(f"{folder}/{name}") for name in ("Release.gpg", "Release")]


def _require_signed(keys: list[Key], *signature_and_text: bytes) -> None:
    if not commands.which("gpgv"):
        raise Problem(
            "command-failed", "The index's signature cannot be checked.", fix="Install gpgv on the controller."
        )
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.gpg") for number in range(1 + len(signature_and_text))]
        for path, data in zip(paths, (b"".join(key.packets for key in keys), *signature_and_text), strict=True):
            path.write_bytes(data)
        said = commands.run(["gpgv", "--homedir", folder, "--status-fd=1", "--keyring", *map(str, paths)])
    # It also fails over a second signature from a key that it does not have.
    if "[GNUPG:] GOODSIG " not in said.stdout:
        raise Problem("repository-untrusted", "The pinned key has not signed the index.", said.stderr.splitlines())


def _variant(order: Order, settings: Settings) -> str:
    version, variant = order["options"]["of_variant"][0].removeprefix("torch=="), order["inputs"]["variant"]
    page = fetch.fetch_bytes(mirrored(order["options"]["variant_index"], settings) + "/torch/").decode(errors="replace")
    pattern = re.escape(version).replace(r"\*", r"\d+") + rf"(\+|%2B){variant}-"
    if not re.search("torch-" + pattern, page):
        raise Problem("download-failed", f"The index lists no torch {version} for {variant}.")
    return "the index lists it"


def _commit(source: Mapping[str, str], settings: Settings) -> str:
    argv = ["git", "ls-remote", "--", mirrored(source["url"], settings), source["ref"], source["ref"] + "^{}"]
    said = commands.require(commands.run(argv, GIT_SECONDS, {"GIT_TERMINAL_PROMPT": "0"}), "download-failed")
    if source["commit"] not in said.stdout:
        raise Problem("checksum-mismatch", f"{source['ref']} is not at the commit {source['commit']}.", said.tail())
    return "it is at the pinned commit"
