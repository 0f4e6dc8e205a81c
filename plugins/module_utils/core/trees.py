# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Toolkits, libraries and environments: folders that we make, and that people then add to or replace.

A finished tree holds a listing of our files with their sizes and times. Only files that still match are deleted, and a
tree that someone has replaced has lost its listing along with our files.
"""

import contextlib
import json
import os
import shutil
import stat
from typing import Any, Dict, Iterator, List, Optional

from . import deleting
from .commands import run
from .files import read_text, write_atomically
from .findings import Finding, Problem, finding
from .in_use import refuse_if_used
from .ledger import Ledger, backup_place

Listing = Dict[str, Any]

LISTING = ".gpufleet-files.json"
MAX_LISTING_BYTES = 256 << 20
# No installer of ours is silent for longer between two of its files.
LONGEST_PAUSE_SECONDS = 600


def is_lived_in(tree: str) -> bool:
    """The other trees in the ledger are caches and scratch folders, which nobody else writes to."""
    return tree.startswith(("/usr/local/", "/opt/")) and not tree.endswith((".partial", "/stage"))


def is_still_ours(tree: str, listed: bool) -> bool:
    """`listed` says whether the ledger knows of a listing for the tree."""
    replaced = listed and os.path.exists(tree) and not os.path.exists(os.path.join(tree, LISTING))
    return not os.path.islink(tree) and (not replaced or os.path.exists(_aside(tree)))


def survey(tree: str) -> Listing:
    return {name: _signature(os.path.join(tree, name)) for name in deleting.contents(tree) if name != LISTING}


def seal(tree: str, component: str, ledger: Ledger) -> None:
    """Enter all that a new tree holds as ours."""
    _store(tree, survey(tree))
    ledger.add(component, "listed_trees", [tree])


@contextlib.contextmanager
def adding_to(tree: str) -> Iterator[None]:
    """What a tool of ours writes into a finished tree is ours too."""
    before, listing = survey(tree), _listing(tree)
    yield
    if listing is not None:
        _store(tree, dict(listing, **{name: now for name, now in survey(tree).items() if before.get(name) != now}))


def our_part(tree: str, ledger: Ledger) -> List[str]:
    """What may be deleted of a tree, as `deleting.contents` names it."""
    return _our_part(tree, tree, ledger)


def others_part(tree: str, ledger: Ledger) -> List[str]:
    ours = set(our_part(tree, ledger))
    return [name for name, signature in survey(tree).items() if signature != "folder" and name not in ours]


def remove(tree: str, ledger: Ledger) -> None:
    recover(tree, ledger)
    if deleting.is_folder(tree):
        deleting.delete_in(tree, our_part(tree, ledger))


@contextlib.contextmanager
def replacing(tree: str, component: str, ledger: Ledger) -> Iterator[List[Finding]]:
    """Clear the place for a new tree. What people had added returns to it; after a failure the old tree does.

    The list that this yields gets a finding for their files that a new one has displaced.
    """
    if os.path.islink(tree):
        message = "{0} has become a link to {1}, so it is not ours to replace.".format(tree, os.readlink(tree))
        raise Problem("installation-not-ours", message, fix="Move the folder back, or remove the link.")
    findings = recover(tree, ledger)
    if os.path.exists(tree):
        refuse_if_used([tree])
    ledger.add(component, "trees", [tree])
    if os.path.exists(tree):
        # The verdict on a tree without a listing rests on its files' times, so it is stored before they move.
        _store(tree, _listing_of(tree, tree, ledger))
        os.rename(tree, _aside(tree))
    else:
        os.makedirs(_aside(tree))
    try:
        yield findings
        seal(tree, component, ledger)
    finally:
        findings += recover(tree, ledger)


def recover(tree: str, ledger: Ledger) -> List[Finding]:
    """Finish a replacement whose new tree is whole, and undo any other."""
    old = _aside(tree)
    if not deleting.is_folder(old):
        return []
    if _listing(tree) is None:
        deleting.delete(tree)
        os.rename(old, tree)
        deleting.remove_if_empty([tree])
        return []
    deleting.delete_in(old, [name for name in _our_part(old, tree, ledger) if name != LISTING])
    return _move_in(old, tree)


def _move_in(old: str, tree: str) -> List[Finding]:
    displaced, new = [], _listing(tree) or {}
    for name in [name for name in deleting.contents(old) if name != LISTING]:
        source, target = os.path.join(old, name), os.path.join(tree, name)
        if deleting.is_folder(source):
            if not os.path.lexists(target) and _is_plain_way(tree, name):
                os.makedirs(target)
            if name not in new and deleting.is_folder(target):
                _copy_rights(source, target)
            continue
        if os.path.lexists(target) or not _is_plain_way(tree, name):
            target = backup_place(target)
            displaced.append(target)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        shutil.move(source, target)
    deleting.delete(old)
    message = "The new {0} has files of its own where the site had changed or added some.".format(tree)
    return [finding("site-files-saved", message, displaced)] if displaced else []


def _is_plain_way(tree: str, name: str) -> bool:
    """Whether no link or file stands where the folders of this name belong."""
    folder = os.path.dirname(name)
    while folder and not os.path.lexists(os.path.join(tree, folder)):
        folder = os.path.dirname(folder)
    place = os.path.join(tree, folder)
    return os.path.isdir(place) and deleting.is_within(os.path.realpath(place), os.path.realpath(tree))


def _copy_rights(source: str, target: str) -> None:
    status = os.stat(source)
    os.chown(target, status.st_uid, status.st_gid)
    os.chmod(target, stat.S_IMODE(status.st_mode))


def _our_part(folder: str, tree: str, ledger: Ledger) -> List[str]:
    listing, found = _listing_of(folder, tree, ledger), survey(folder)
    ours = {name for name, signature in found.items() if listing.get(name) == signature}
    # Python writes these as it imports our modules.
    compiled = {name for name in found if _source_of(name) in ours}
    ours |= compiled | set(map(os.path.dirname, compiled))
    # Last, so that an interrupted removal can go on.
    return [name for name in found if name in ours] + [LISTING] * os.path.exists(os.path.join(folder, LISTING))


def _source_of(name: str) -> Optional[str]:
    folder, file = os.path.split(name)
    if os.path.basename(folder) != "__pycache__":
        return None
    return os.path.join(os.path.dirname(folder), file.partition(".")[0] + ".py")


def _listing_of(folder: str, tree: str, ledger: Ledger) -> Listing:
    listing = _listing(folder)
    if listing is not None:
        return listing
    unlisted = tree in ledger.ours("trees") - ledger.ours("listed_trees")
    return _first_written(folder, ledger) if unlisted else {}


def _first_written(tree: str, ledger: Ledger) -> Listing:
    """Release 1.0 made no listings. Its files are those that arrived first, in one go, and that no package owns."""
    if run(["dpkg-query", "--search", tree + "/*"], 120).ok or run(["rpm", "--query", "--file", tree], 120).ok:
        return {}
    found = survey(tree)
    times = {name: os.lstat(os.path.join(tree, name)).st_ctime for name, kind in found.items() if kind != "folder"}
    # A toolkit's installation ended with an entry in the ledger; the other trees began with one.
    ends_in_ledger = tree.startswith("/usr/local/") and ".gpufleet-unfinished" not in found
    latest = ledger.unlisted_until() if ends_in_ledger else float("inf")
    end = min(times.values(), default=0.0)
    for moment in sorted(times.values()):
        if moment - end <= LONGEST_PAUSE_SECONDS:
            end = moment
    return {name: signature for name, signature in found.items() if times.get(name, 0) <= min(end, latest)}


def _signature(path: str) -> Any:
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return "-> " + os.readlink(path)
    return "folder" if stat.S_ISDIR(status.st_mode) else [status.st_size, status.st_mtime_ns]


def _listing(tree: str) -> Optional[Listing]:
    try:
        return dict(json.loads(read_text(os.path.join(tree, LISTING), MAX_LISTING_BYTES) or ""))
    except (ValueError, TypeError):
        return None


def _store(tree: str, listing: Listing) -> None:
    write_atomically(os.path.join(tree, LISTING), json.dumps(listing, sort_keys=True).encode())


def _aside(tree: str) -> str:
    return os.path.join(os.path.dirname(tree), ".{0}.gpufleet-old".format(os.path.basename(tree)))
