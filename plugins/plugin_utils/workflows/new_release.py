# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The catalog's entries for a new release, from the files that NVIDIA publishes for it."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

from ...module_utils.core.findings import Problem
from ...module_utils.core.versions import at_least, belongs_to, leading
from ...module_utils.sources import fetch
from ...module_utils.sources.mirror import mirrored
from ..core.catalog import Catalog

# Section, name and fields.
Entry = tuple[str, str, dict[str, Any]]

DESKTOP = "https://download.nvidia.com/XFree86/Linux-{arch}/{version}/NVIDIA-Linux-{arch}-{version}.run"
DATA_CENTRE = "https://us.download.nvidia.com/tesla/{version}/NVIDIA-Linux-{arch}-{version}.run"
COMPUTE = "https://developer.download.nvidia.com/compute/"
PLATFORMS = {"linux-x86_64": "x86_64", "linux-sbsa": "aarch64"}
PUBLISHED, DOWNLOADED = "nvidia-manifest", "downloaded"


class Publisher:
    """Each answer is None or empty for a file that is not there."""

    def __init__(self, mirror: str | None) -> None:
        self.mirror = mirror

    def text(self, url: str) -> str:
        try:
            return fetch.fetch_bytes(mirrored(url, self.mirror)).decode("utf-8", "replace")
        except Problem as problem:
            if _is_absent(problem):
                return ""
            raise

    def manifest(self, url: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.text(url) or "{}"))
        except (TypeError, ValueError):
            raise Problem("download-not-a-file", "Something else was served in place of a manifest.", [url]) from None

    def sums(self, url: str) -> tuple[str, str] | None:
        """The SHA-256 and MD5 of an installer, which is read and not kept."""
        sha256, md5 = hashlib.sha256(), hashlib.md5(usedforsecurity=False)
        try:
            for index, block in enumerate(fetch.blocks_of(mirrored(url, self.mirror))):
                if not index and fetch.is_web_page(block):
                    raise Problem("download-not-a-file", "A web page was served in place of an installer.", [url])
                sha256.update(block)
                md5.update(block)
        except Problem as problem:
            if _is_absent(problem):
                return None
            raise
        return sha256.hexdigest(), md5.hexdigest()


def entries_for(product: str, version: str, publisher: Publisher, catalog: Catalog) -> list[Entry]:
    """`product` is driver, cuda or cudnn."""
    if not re.fullmatch(r"\d+(\.\d+)+", version):
        raise Problem("setting-invalid", f"'{version}' is not a whole release of {product}, such as 580.178.04.")
    found = list({"driver": _driver, "cuda": _cuda, "cudnn": _cudnn}[product](version, publisher, catalog))
    if not found or not found[0][2]["files"]:
        fix = "Check the number, with any leading and trailing zeros, and put it in quotes."
        raise Problem("version-unknown", f"NVIDIA has no {product} {version} at the usual place.", fix=fix)
    return found


def _is_absent(problem: Problem) -> bool:
    answer = fetch.http_error(problem)
    return answer is not None and answer.code == 404


def _driver(version: str, publisher: Publisher, _catalog: Catalog) -> Iterator[Entry]:
    """Releases for data centres alone have no checksum file, so their installers are read."""
    files = {}
    for arch in PLATFORMS.values():
        desktop, data_centre = (url.format(arch=arch, version=version) for url in (DESKTOP, DATA_CENTRE))
        if digest := re.match(r"[0-9a-f]{64}\b", publisher.text(desktop + ".sha256sum")):
            files[arch] = {"url": desktop, "sha256": digest[0], "trust": PUBLISHED}
        elif sums := publisher.sums(data_centre):
            files[arch] = {"url": data_centre, "sha256": sums[0], "trust": DOWNLOADED}
    yield "drivers", version, {"files": files}
    base = COMPUTE + "nvidia-driver/redist/"
    if component := publisher.manifest(f"{base}redistrib_{version}.json").get("fabricmanager"):
        yield "fabric_manager", version, {"files": _manifest_files(base, component)}


def _cuda(version: str, publisher: Publisher, catalog: Catalog) -> Iterator[Entry]:
    """Limits are those of the release's previous update; the bundled driver, if any, is the least that it needs."""
    release = leading(version, 2)
    earlier = [name for name in catalog.versions("cuda") if belongs_to(name, release)]
    if not earlier:
        fix = f"Put {release} under cuda_targets, and {release}.0 with its limits under cuda, from the release notes."
        raise Problem("version-unknown", f"The catalog does not know what CUDA {release} needs.", fix=fix)
    like = next((name for name in earlier if at_least(version, name)), earlier[-1])
    entry = {**catalog.entry("cuda", like), "files": {}}
    listing = publisher.text(f"{COMPUTE}cuda/{version}/docs/sidebar/md5sum.txt")
    for md5, name, bundled, arm in re.findall(r"(\w{32})\s+(cuda_[\d.]+(?:_([\d.]+))?_linux(_sbsa)?\.run)", listing):
        url = f"{COMPUTE}cuda/{version}/local_installers/{name}"
        sums = publisher.sums(url)
        if not sums or sums[1] != md5:
            raise Problem("checksum-mismatch", f"{name} does not have the MD5 that NVIDIA publishes.", [url])
        entry["files"]["aarch64" if arm else "x86_64"] = {"url": url, "sha256": sums[0], "trust": DOWNLOADED}
        entry["min_driver"] = bundled or entry["min_driver"]
    yield "cuda", version, entry


def _cudnn(version: str, publisher: Publisher, catalog: Catalog) -> Iterator[Entry]:
    base = COMPUTE + "cudnn/redist/"
    component = publisher.manifest(f"{base}redistrib_{version}.json").get("cudnn", {})
    builds = catalog.versions("cudnn")
    like = catalog.entry("cudnn", next((name for name in builds if at_least(version, name)), builds[-1]))
    for major in component.get("cuda_variant", ()):
        variant = {platform: component.get(platform, {}).get(f"cuda{major}") for platform in PLATFORMS}
        entry = {**like, "cuda": [major], "files": _manifest_files(base, variant)}
        yield "cudnn", f"{component['version']}+cuda{major}", entry


def _manifest_files(base: str, component: dict[str, Any]) -> dict[str, Any]:
    return {
        arch: {"url": base + component[name]["relative_path"], "sha256": component[name]["sha256"], "trust": PUBLISHED}
        for name, arch in PLATFORMS.items()
        if component.get(name)
    }
