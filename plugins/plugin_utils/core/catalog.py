# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Version facts from catalog/*.yml, with the user's gpufleet_catalog merged over them."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from ...module_utils.core.findings import Problem
from ...module_utils.core.merge import merged
from ...module_utils.core.versions import at_least, version_key
from .collection import ROOT, load_yaml

# A checksum seen in only one public file may be asked for by name, but `auto` never picks it.
UNCONFIRMED = "third-party"


class Artifact(TypedDict):
    name: str
    url: str
    # Only a signed rpm may come without one.
    sha256: str | None


@functools.cache
def shipped() -> dict[str, Any]:
    files = sorted((ROOT / "catalog").glob("*.yml"))
    return {section: entries for path in files for section, entries in load_yaml(path).items()}


def nearest_release(wanted: str, known: Iterable[str]) -> str:
    """A clause for an error. An older release is never offered in place of a newer one, which may hold a fix."""
    ordered = sorted(known, key=version_key, reverse=not version_key(wanted))
    later = [version for version in ordered if at_least(version, wanted)]
    return f"the nearest is {later[0]}" if later else "it is newer than all that are, so add it with add_release"


class Catalog:
    def __init__(self, overlay: Mapping[str, Any] | None = None) -> None:
        for section, entries in (overlay or {}).items():
            if section not in shipped():
                raise Problem("setting-invalid", f"gpufleet_catalog has no section {section}.", sorted(shipped()))
            if not isinstance(entries, Mapping):
                raise Problem("setting-invalid", f"gpufleet_catalog.{section} must be a mapping.")
        self._sections = merged(shipped(), overlay or {})
        self._sorted: dict[str, list[str]] = {}

    def __getitem__(self, section: str) -> dict[str, Any]:
        return dict(self._sections[section])

    def entry(self, section: str, name: str) -> dict[str, Any]:
        return self._sections[section].get(name) or {}

    def versions(self, section: str) -> list[str]:
        """Newest first."""
        if section not in self._sorted:
            self._sorted[section] = sorted(self._sections[section], key=lambda v: (version_key(v), v), reverse=True)
        return list(self._sorted[section])

    def file(self, section: str, version: str, architecture: str) -> dict[str, Any]:
        files = self.entry(section, version).get("files") or {}
        return files.get(architecture) or files.get("any") or {}

    def has_trusted_file(self, section: str, version: str, architecture: str) -> bool:
        file = self.file(section, version, architecture)
        return bool(file.get("url") and file.get("sha256")) and file.get("trust") != UNCONFIRMED

    def artifact(self, section: str, version: str, architecture: str) -> Artifact:
        """What gpufleet.stack.download needs to fetch a file. One without a checksum is refused."""
        file = self.file(section, version, architecture)
        sha256 = str(file.get("sha256", "")).lower()
        if not file.get("url") or not re.fullmatch(r"[0-9a-f]{64}", sha256):
            raise Problem(
                "checksum-missing",
                f"The catalog has no file with a SHA-256 for {section} {version} on {architecture}.",
                [file.get("url", "")],
                "Choose another version, or add it with the playbook add_release, or by hand: gpufleet_catalog: "
                f'{{{section}: {{"{version}": {{files: {{{architecture}: {{url: URL, sha256: SUM}}}}}}}}}}',
            )
        name = file.get("name") or file["url"].split("?")[0].rsplit("/", 1)[-1]
        return {"name": name, "url": file["url"], "sha256": sha256}
