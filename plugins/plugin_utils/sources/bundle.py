# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A bundle as its users see it: a folder on the controller, and the manifest that says what is in it.

{"format": 1, "files": {path: {"sha256", "size"}}, "artifacts": {url: path}, "images": {"REFERENCE ARCH": path},
 "packages": {"PLATFORM-ARCH": [the names that were resolved]}, "nodes": {host: {"driver", "cuda"}}}
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.findings import Problem, redact
from ...module_utils.sources.registry import parse_image
from ..core.catalog import Artifact
from .addresses import remembered_sha256

FORMAT = 1
MANIFEST = "manifest.json"
SECTIONS = ("files", "artifacts", "images", "packages", "nodes")


def platform_key(platform: Mapping[str, Any]) -> str:
    """Rebuilds of RHEL share a platform's name, but not its packages."""
    return f"{platform['id']}-{platform['version']}-{platform['architecture']}"


def public_url(url: str) -> str:
    """A bundle changes hands, so its manifest holds no password and no signed link's token."""
    return re.sub(r"\?[^#]*", "", redact(url))


def image_key(reference: str, architecture: str) -> str:
    return f"{parse_image(reference).canonical} {architecture}"


class Bundle:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder.strip()).expanduser().absolute()
        try:
            self.manifest = json.loads((self.folder / MANIFEST).read_text(encoding="utf-8-sig"))
            if self.manifest["format"] != FORMAT:
                raise ValueError(f"it has format {self.manifest['format']}, and this release reads format {FORMAT}")
            if not all(isinstance(self.manifest[section], dict) for section in SECTIONS):
                raise ValueError(f"{MANIFEST} does not have the form of a manifest")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Problem("bundle-unusable", f"{self.folder} is not a usable bundle.", [str(error)]) from None

    def fault(self, name: str) -> str | None:
        """What is wrong with one of the manifest's files, if anything."""
        path, entry = self.folder / name, self.manifest["files"].get(name)
        if not entry or not path.is_file():
            return "missing"
        same = path.stat().st_size == entry["size"] and remembered_sha256(path) == entry["sha256"]
        return None if same else "changed"

    def file(self, name: str) -> Path:
        fault = self.fault(name)
        if fault:
            kind = "bundle-changed" if fault == "changed" else "bundle-incomplete"
            raise Problem(kind, f"The bundle's file {name} is {fault}.", [str(self.folder / name)])
        return self.folder / name

    def under(self, folder: str) -> list[str]:
        return [name for name in self.manifest["files"] if name.startswith(folder + "/")]

    def artifact_name(self, artifact: Artifact) -> str | None:
        if not artifact["sha256"]:
            return self.manifest["artifacts"].get(public_url(artifact["url"]))
        files = self.manifest["files"]
        return next((name for name in self.under("files") if files[name]["sha256"] == artifact["sha256"]), None)

    def artifact(self, artifact: Artifact) -> Path:
        return self._listed(self.artifact_name(artifact), artifact["name"])

    def image(self, reference: str, architecture: str) -> Path:
        return self._listed(self.image_name(reference, architecture), f"the image {reference}")

    def image_name(self, reference: str, architecture: str) -> str | None:
        return self.manifest["images"].get(image_key(reference, architecture))

    def _listed(self, name: str | None, what: str) -> Path:
        if not name:
            raise Problem("bundle-incomplete", f"The bundle does not hold {what}.", [str(self.folder)])
        return self.file(name)
