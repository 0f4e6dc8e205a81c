# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Telling a slip of the finger from another role's variable."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from ...module_utils.core.findings import Finding, Problem, finding

# Names that gpufleet sets itself.
RESULTS = {"gpufleet_plan", "gpufleet_run", "gpufleet_rollout", "gpufleet_facts"}
# From this length on, two slips still leave a name that nobody else would have chosen.
DISTINCTIVE = 16
# The variables of NVIDIA's driver role that decide something, each with ours.
NVIDIAS_ROLE = {
    r"(ubuntu_|debian_|rhel_)?branch|package_version": "nvidia_driver_version",
    r"(ubuntu|debian)_install_from_cuda_repo": "nvidia_driver_package_source",
    r"(ubuntu|debian)_packages": "nvidia_driver_packages",
    r"persistence_mode_on": "nvidia_driver_persistence",
    r"skip_reboot": "gpufleet_allow_reboot",
    r"\w+_cuda_repo_(baseurl|gpgkey\w*)": "gpufleet_mirror",
    r"package_state|module_file|add_repos|ubuntu_packages_suffix": None,
}


def refuse_misspelt(names: Collection[str], known: Collection[str], in_use: Collection[str]) -> None:
    wrong = []
    for name, meant in _near_misses(names, known):
        if name.lower().startswith("gpufleet_") or (meant in in_use and _is_slip(name, meant)):
            case = " Names are in lower case." * (name != name.lower())
            wrong.append(f"{name} is not a variable; the nearest is {meant or nearest(name.lower(), known)}.{case}")
    if wrong:
        raise Problem("setting-invalid", " ".join(sorted(wrong)), fix="Correct the name in the inventory.")


def ignored(
    names: Collection[str], settings: Mapping[str, Any], specs: Mapping[str, Any], in_use: Collection[str]
) -> Iterator[Finding]:
    """The variables that do not stop a run, although their author may expect them to have an effect."""
    for name, meant in _near_misses(names, specs):
        if meant in in_use:
            yield finding("variable-ignored", f"{name} is not a variable of gpufleet; {meant} is.", severity="info")
    for name in sorted(names) if "nvidia_driver_version" in in_use else ():
        for pattern, ours in NVIDIAS_ROLE.items():
            if re.fullmatch(f"nvidia_driver_({pattern})", name):
                heeded = ours is not None and settings[ours] != specs[ours].get("default")
                message = f"{name} belongs to NVIDIA's role, and gpufleet does not read it."
                fix = f"Set {ours}; docs/migrating.md says how." if ours else "See docs/migrating.md."
                decides = ours == "nvidia_driver_version" and not heeded
                yield finding("variable-ignored", message, (), fix, "warning" if decides else "info")


def _near_misses(names: Collection[str], known: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each name with the variable that it is close to, which for one with our prefix may be none."""
    for name in names:
        if name in known or name in RESULTS or name.startswith(("_", "ansible_")):
            continue
        typed, slips = name.lower(), 1 if len(name) < DISTINCTIVE else 2
        near = [ours for ours in known if abs(len(ours) - len(name)) <= slips and within_slips(typed, ours, slips)]
        if near or typed.startswith("gpufleet_"):
            yield name, nearest(typed, near) if near else ""


def _is_slip(name: str, ours: str) -> bool:
    """`cuda_versions` and `openmp_version` are words that somebody may have meant; `cuda_verison` is not."""
    typed = name.lower()
    if sorted(typed) == sorted(ours):
        return True
    if _without_endings(typed) == _without_endings(ours):
        return False
    return len(name) >= DISTINCTIVE or typed.partition("_")[0] == ours.partition("_")[0]


def _without_endings(name: str) -> str:
    return re.sub(r"[s_\d]+(?=_|$)", "", name)


def nearest(word: str, known: Iterable[str]) -> str:
    return difflib.get_close_matches(word, list(known), n=1, cutoff=0)[0]


def within_slips(a: str, b: str, slips: int) -> bool:
    """Whether so many added, dropped, changed or swapped letters turn a into b."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    if not a or not b or not slips:
        return max(len(a), len(b)) <= slips
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])] + ([(a[2:], b[2:])] if a[:2] == b[1::-1] else [])
    return any(within_slips(x, y, slips - 1) for x, y in rests)
