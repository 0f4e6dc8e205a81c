# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The node's record of what gpufleet added or edited, by component, so that it can be undone.

It says what is ours, never what is finished: an entry is written before the change that it describes.

    {"format": 1, "unlisted_until": time, "components": {"driver": {
        "files": {path: null | {"backup": path} | {"link": target}},   what stood there before
        "trees": [folders that we made], "packages": [names], "holds": [names], "units": [names],
        "runfiles": [versions], "users": [names], "images": ["ENGINE REFERENCE"], "rpm_keys": [ids],
        "listed_trees": [trees that got a listing of our files], "links": {path: the target that we gave it},
        "folders": [made on the way to a file or tree; removed if empty],
        "entangled": [files that we rewrote with edits of the site's that cannot be told from ours]}}}
"""

import contextlib
import json
import os
import shutil
import time
from typing import Any, Dict, Iterable, Iterator, Optional, Set

from .deleting import delete
from .files import locked, write_atomically
from .findings import Problem
from .merge import without_our_edit

STATE_DIR = "/var/lib/gpufleet"
CACHE_DIR = "/var/cache/gpufleet"
DOWNLOADS = CACHE_DIR + "/downloads"
BACKUPS = "/var/backups/gpufleet"
FORMAT = 1


class Ledger:
    def __init__(self, folder: str = STATE_DIR) -> None:
        self.folder = folder
        self.path = os.path.join(folder, "ledger.json")

    def components(self) -> Dict[str, Any]:
        try:
            with open(self.path, encoding="utf-8") as stream:
                stored = json.load(stream)
            if stored["format"] != FORMAT:
                raise ValueError("it has format {0}, and this release reads {1}".format(stored["format"], FORMAT))
            return dict(stored["components"])
        except FileNotFoundError:
            return {}
        except (ValueError, KeyError, TypeError) as error:
            raise Problem("file-unusable", "{0} cannot be read.".format(self.path), [str(error)]) from None

    @contextlib.contextmanager
    def editing(self) -> Iterator[Dict[str, Any]]:
        with locked(os.path.join(self.folder, "ledger.lock"), 60):
            components, since = self.components(), self.unlisted_until()
            before = json.dumps(components, sort_keys=True)
            yield components
            if json.dumps(components, sort_keys=True) != before:
                stored = {"format": FORMAT, "components": components, "unlisted_until": since}
                write_atomically(self.path, json.dumps(stored, indent=1, sort_keys=True).encode())

    def unlisted_until(self) -> float:
        """When release 1.0, whose trees have no listings, last wrote the ledger; 0 if it never did."""
        stored = read_bytes(self.path)
        return float(json.loads(stored.decode()).get("unlisted_until", os.stat(self.path).st_mtime)) if stored else 0.0

    def add(self, component: str, section: str, names: Iterable[str]) -> None:
        with self.editing() as components:
            entry = components.setdefault(component, {})
            entry[section] = sorted(set(entry.get(section, ())) | set(names))
            if section == "trees":
                _note_new_folders(entry, entry[section])

    def drop(self, section: str, names: Iterable[str]) -> None:
        """These are no longer ours, under any component."""
        gone = set(names)
        if gone & self.ours(section):
            with self.editing() as components:
                for entry in components.values():
                    if section in entry:
                        entry[section] = sorted(set(entry[section]) - gone)

    def ours(self, section: str) -> Set[str]:
        return {name for entry in self.components().values() for name in entry.get(section, ())}

    def keep_original(self, component: str, path: str) -> None:
        """Save what stands at a path before we change it: whole the first time, later the site's edits since."""
        with self.editing() as components:
            entry = components.setdefault(component, {})
            files = entry.setdefault("files", {})
            if path not in files:
                _note_new_folders(entry, [path])
                files[path] = self._save(component, path)
                return
            written, current = self.written(component, path), read_bytes(path)
            if written is not None and current is not None and current != written:
                backup = (files[path] or {}).get("backup")
                merged = without_our_edit(read_bytes(backup) if backup else None, written, current)
                if merged is None:
                    entry["entangled"] = sorted(set(entry.get("entangled", ())) | {path})
                else:
                    files[path] = self._save(component, path)
                    write_atomically(self._place("originals", component, path), merged, os.stat(path).st_mode & 0o7777)
            with contextlib.suppress(FileNotFoundError):
                os.unlink(self._place("written", component, path))

    def note_written(self, component: str, path: str, content: bytes) -> None:
        """Remember what we wrote, so that the site's later edits can be told from ours."""
        os.makedirs(os.path.join(self.folder, "written"), 0o700, exist_ok=True)
        write_atomically(self._place("written", component, path), content, 0o600)

    def note_link(self, component: str, path: str, target: str) -> None:
        with self.editing() as components:
            components.setdefault(component, {}).setdefault("links", {})[path] = target

    def written(self, component: str, path: str) -> Optional[bytes]:
        return read_bytes(self._place("written", component, path))

    def forget(self, component: str) -> None:
        with self.editing() as components:
            components.pop(component, None)
        for kind in ("originals", "written"):
            delete(os.path.join(self.folder, kind, component))

    def _place(self, kind: str, component: str, path: str) -> str:
        return os.path.join(self.folder, kind, component, path.lstrip("/"))

    def _save(self, component: str, path: str) -> Optional[Dict[str, str]]:
        if os.path.islink(path):
            return {"link": os.readlink(path)}
        if not os.path.exists(path):
            return None
        os.makedirs(os.path.join(self.folder, "originals"), 0o700, exist_ok=True)
        backup = self._place("originals", component, path)
        copy_with_owner(path, backup)
        return {"backup": backup}


def backup_place(path: str) -> str:
    """Where a file of the site's goes that cannot stay where it is. Only root may look in."""
    os.makedirs(os.path.dirname(BACKUPS), exist_ok=True)
    os.makedirs(BACKUPS, 0o700, exist_ok=True)
    return os.path.join(BACKUPS, time.strftime("%Y%m%dT%H%M%S"), path.lstrip("/"))


def read_bytes(path: str) -> Optional[bytes]:
    try:
        with open(path, "rb") as stream:
            return stream.read()
    except OSError:
        return None


def copy_with_owner(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    shutil.copy2(source, target)
    owner = os.stat(source)
    os.chown(target, owner.st_uid, owner.st_gid)


def _note_new_folders(entry: Dict[str, Any], paths: Iterable[str]) -> None:
    for folder in map(os.path.dirname, paths):
        while os.path.isabs(folder) and not os.path.lexists(folder):
            entry["folders"] = sorted(set(entry.get("folders", ())) | {folder})
            folder = os.path.dirname(folder)
