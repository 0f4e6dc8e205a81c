# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Versions stay strings, because 440.64 and 440.64.00 are different files; they compare as numbers."""

import functools
import re
from typing import Tuple


@functools.lru_cache(maxsize=4096)
def version_key(version: str) -> Tuple[int, ...]:
    """The leading dotted numbers: '6.1.0-26-amd64' gives (6, 1, 0)."""
    match = re.match(r"v?(\d+(?:\.\d+)*)", version)
    return tuple(int(part) for part in match.group(1).split(".")) if match else ()


def at_least(version: str, floor: str) -> bool:
    have, need = version_key(version), version_key(floor)
    return have + (0,) * (len(need) - len(have)) >= need


@functools.lru_cache(maxsize=4096)
def leading(version: str, parts: int) -> str:
    """The first parts of a version: a driver's branch is leading(version, 1), a CUDA release leading(version, 2)."""
    return ".".join(str(part) for part in version_key(version)[:parts])


def belongs_to(version: str, prefix: str) -> bool:
    """Whether 11.3.1 is what someone means by 11, 11.3 or 11.3.1."""
    return version == prefix or version.startswith((prefix + ".", prefix + "+"))
