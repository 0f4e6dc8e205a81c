# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An order describes one build. The controller writes it, and the node that builds reads it."""

from typing import Any, Dict, List, Optional

from ..core.typed import TypedDict


class _EveryOrder(TypedDict):
    # It ends in a hash of `inputs`, so equal inputs build nothing.
    name: str
    kind: str
    component: str
    inputs: Dict[str, Any]
    # What the build needs to know, but that does not change its product.
    options: Dict[str, Any]
    # Where the product is unpacked, unless it is a wheel.
    prefix: Optional[str]
    # Whether the node lacks the product, and whether it has begun to build it.
    missing: bool
    begun: bool
    # The artifact of each input file, by its part in the build.
    files: Dict[str, Any]
    packages: List[str]


class Order(_EveryOrder, total=False):
    # For a build that conda or pip feeds: the name of its locks, and the text of those that exist, by tool.
    lock: str
    locked: Dict[str, str]
    # Where `files` lie on the node that builds.
    paths: Dict[str, str]
    # An environment's order for its wheel, and in that the name and kind of the environment's.
    needs: Any
    needed_by: Any
    # What a wheel has to serve.
    capabilities: List[str]
    glibc: str
