# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to delete a folder on a node: never through a link, and never into a mount."""

import contextlib
import os
import re
from typing import Iterable, Iterator, List, Set

from .files import read_text


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def mount_points() -> Set[str]:
    """From the kernel's table, since a bind mount has the device number of the folder around it."""
    escaped = [line.split()[1] for line in (read_text("/proc/self/mounts") or "").splitlines()]
    return {re.sub(r"\\([0-7]{3})", lambda code: chr(int(code.group(1), 8)), point) for point in escaped}


def mounts_in(folder: str) -> List[str]:
    real = os.path.realpath(folder)
    return [] if os.path.islink(folder) else sorted(point for point in mount_points() if is_within(point, real))


def contents(folder: str) -> Iterator[str]:
    """The files, links and folders in a folder, each folder after what it holds. Mounts are passed over."""
    real, points = os.path.realpath(folder), mount_points()

    def below(relative: str) -> Iterator[str]:
        for name in sorted(os.listdir(os.path.join(folder, relative))):
            path = os.path.join(relative, name)
            if os.path.join(real, path) not in points:
                if is_folder(os.path.join(folder, path)):
                    yield from below(path)
                yield path

    if is_folder(folder) and real not in points:
        yield from below("")


def is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def delete(path: str) -> None:
    """A file or a whole folder. A link in its place is the site's doing, and stays."""
    if is_folder(path):
        delete_in(path, list(contents(path)))
    elif os.path.isfile(path) and not os.path.islink(path):
        os.unlink(path)


def delete_in(folder: str, names: Iterable[str]) -> None:
    """Entries as `contents` gives them, then the folder itself. Folders go only once they are empty."""
    for path in [os.path.join(folder, name) for name in names]:
        if is_folder(path):
            remove_if_empty([path])
        else:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
    remove_if_empty([folder])


def remove_if_empty(folders: Iterable[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
