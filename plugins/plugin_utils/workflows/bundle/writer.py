# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Filling a bundle's folder. Making it again keeps the files that are still right, and drops what is not needed."""

import json
import shutil
import tarfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from ....module_utils.core.deleting import remove_if_empty
from ....module_utils.core.files import write_atomically
from ....module_utils.core.findings import Problem
from ....module_utils.sources.registry import parse_image
from ...components import ALL
from ...core.catalog import Artifact
from ...core.settings import Settings
from ...sources import products
from ...sources.addresses import fetch_here, remembered_sha256, save_image_here
from ...sources.bundle import FORMAT, MANIFEST, SECTIONS, Bundle, image_key, public_url
from . import controller_files
from .needs import Needs


class Writer:
    def __init__(self, settings: Settings) -> None:
        if not (settings["gpufleet_bundle"] or "").strip():
            raise Problem("setting-invalid", "Name the folder to fill.", fix="Add -e gpufleet_bundle=FOLDER.")
        self.settings = settings
        self.folder = Path(settings["gpufleet_bundle"].strip()).expanduser().absolute()
        self.manifest: dict[str, Any] = {"format": FORMAT, **{section: {} for section in SECTIONS}}

    def open(self) -> None:
        """Files are deleted here later, so the folder must be new, empty or a bundle."""
        if self.folder.is_dir() and any(self.folder.iterdir()):
            Bundle(str(self.folder))
        else:
            self._write_manifest()

    def add_packages(self, key: str, archive: Path) -> None:
        target = self.folder / "packages" / key
        # A package repository with its index, which is made anew as a whole.
        shutil.rmtree(target, ignore_errors=True)
        with tarfile.open(archive) as tar:
            for member in tar:
                name, source = PurePosixPath(member.name), member.isfile() and tar.extractfile(member)
                if source and not name.is_absolute() and ".." not in name.parts:
                    (target / name).parent.mkdir(parents=True, exist_ok=True)
                    with open(target / name, "wb") as stream:
                        shutil.copyfileobj(source, stream)

    def complete(self, needs: Needs, resolved: Mapping[str, list[str]]) -> dict[str, Any]:
        before = Bundle(str(self.folder)).manifest
        paths = [self._add_artifact(artifact) for artifact in needs.artifacts]
        paths += [self._add_image(reference, architecture) for reference, architecture in needs.images]
        for key, names in resolved.items():
            self.manifest["packages"][key] = sorted(set(map(public_url, names)))
            paths += [path for path in (self.folder / "packages" / key).rglob("*") if path.is_file()]
        for draft in needs.drafts:
            paths += products.export(ALL.builds(draft.plan), draft.settings, self.folder)
            versions = {part: (draft.plan[part] or {}).get("version") for part in ("driver", "cuda")}
            self.manifest["nodes"][draft.node.name] = versions
        if self.settings["bundle_controller"]:
            paths += controller_files.collect(self.folder / "controller", self.settings)
        for path in set(paths):
            self.manifest["files"][self._name(path)] = {"sha256": remembered_sha256(path), "size": path.stat().st_size}
        self._write_manifest()
        self._prune(before["files"])
        size = sum(entry["size"] for entry in self.manifest["files"].values())
        counts = {"nodes": len(needs.drafts), "files": len(self.manifest["files"]), "mib": size >> 20}
        return {"changed": self.manifest != before, "folder": str(self.folder), **counts}

    def _add_artifact(self, artifact: Artifact) -> Path:
        path = self.folder / "files" / (artifact["sha256"] or "signed")[:12] / artifact["name"]
        if not path.is_file() or remembered_sha256(path) != artifact["sha256"]:
            fetch_here(artifact, path, self.settings)
        self.manifest["artifacts"][public_url(artifact["url"])] = self._name(path)
        return path

    def _add_image(self, reference: str, architecture: str) -> Path:
        path = self.folder / "images" / architecture / f"{quote(parse_image(reference).canonical, safe='')}.tar"
        path = path.with_name(path.name.replace("%", "_"))
        key, earlier = image_key(reference, architecture), Bundle(str(self.folder))
        if earlier.manifest["images"].get(key) != self._name(path) or earlier.fault(self._name(path)):
            save_image_here(reference, architecture, path, self.settings)
        self.manifest["images"][key] = self._name(path)
        return path

    def _prune(self, earlier: Mapping[str, Any]) -> None:
        """Only what the earlier manifest lists, and is still as it says."""
        for lock in self.folder.glob("*/downloads.lock"):
            lock.unlink()
        for name in earlier.keys() - self.manifest["files"].keys():
            path = self.folder / name
            inside = path.resolve() == self.folder.resolve() / name
            if inside and path.is_file() and remembered_sha256(path) == earlier[name]["sha256"]:
                path.unlink()
                remove_if_empty(str(parent) for parent in path.parents if self.folder in parent.parents)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _write_manifest(self) -> None:
        text = json.dumps(self.manifest, indent=1, sort_keys=True) + "\n"
        write_atomically(str(self.folder / MANIFEST), text.encode())
