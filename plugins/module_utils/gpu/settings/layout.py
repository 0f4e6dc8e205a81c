# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where MIG instances go, worked out from the driver's own placements before the card is touched."""

from typing import Iterator, List, Mapping, Optional, Sequence, Tuple

from ...core.findings import Problem
from ...core.typed import TypedDict


class Profile(TypedDict):
    id: int
    # Such as 3g.40gb. Older drivers give none.
    name: Optional[str]
    # How many the GPU can have, how many memory slices one takes, and where it may start.
    most: int
    size: int
    starts: List[int]


class Instance(TypedDict):
    profile: int
    start: int
    # The profiles of its compute instances, or None for the one that fills it.
    compute: Optional[List[int]]


def solve(profiles: Sequence[Profile], counts: Mapping[str, int], present: Sequence[Instance]) -> List[Instance]:
    """Of all layouts with these counts, one that keeps the most of `present`."""
    named = {profile["name"]: profile for profile in profiles if profile["name"]}
    offered = ["It has: " + ", ".join(f"{name} (up to {profile['most']})" for name, profile in named.items())]
    unknown = [name for name, count in counts.items() if count and name not in named]
    if unknown:
        raise Problem("gpu-setting-invalid", f"has no MIG profile {unknown[0]}.", offered)
    asked = " and ".join(f"{count} x {name}" for name, count in counts.items() if count)
    # The engines that +me adds are there only once.
    possible = sum(count for name, count in counts.items() if "+me" in name) <= 1
    possible = possible and all(count <= named[name]["most"] for name, count in counts.items() if count)
    pieces = [named[name] for name in sorted(counts) for _piece in range(counts[name])] if possible else []
    kept = {(instance["profile"], instance["start"]) for instance in present}
    layouts = list(_placings(pieces, (), 0)) if possible else []
    if not layouts:
        places = [f"{name} takes {item['size']} slices from one of {item['starts']}" for name, item in named.items()]
        raise Problem("gpu-setting-invalid", f"has no room for {asked}.", offered + places)
    best = max(layouts, key=lambda layout: len(kept.intersection(layout)))
    return [Instance(profile=profile, start=start, compute=None) for profile, start in sorted(best, key=lambda p: p[1])]


def _placings(
    pieces: Sequence[Profile], placed: Tuple[Tuple[int, int], ...], taken: int
) -> Iterator[Tuple[Tuple[int, int], ...]]:
    if not pieces:
        yield placed
        return
    piece = pieces[0]
    # Like pieces go in rising order, or each layout would be found once for each order of them.
    after = placed[-1][1] if placed and placed[-1][0] == piece["id"] else -1
    for start in piece["starts"]:
        slices = (1 << piece["size"]) - 1 << start
        if start > after and not slices & taken:
            yield from _placings(pieces[1:], (*placed, (piece["id"], start)), taken | slices)
