# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which driver release a node gets when it does not keep the one that it has."""

import re

from ....module_utils.core.findings import Problem, finding
from ....module_utils.core.versions import at_least, belongs_to, leading, version_key
from ...core.catalog import nearest_release
from ...core.purpose import Purpose
from ...core.settings import version_text
from ...planner import gpu_limits
from ...planner.draft import Draft
from . import fabric_manager

SUPPORTED_KINDS = ("lts", "production")
PINNED = "pinned by the lock file"


def choose(draft: Draft, wanted: str, method: str) -> tuple[str, str]:
    """The release for `auto`, a branch or an exact version, and the reason for it."""
    known = draft.catalog.versions("drivers")
    if "." in wanted:
        if wanted not in known and method == "runfile":
            raise _unknown(wanted, known)
        return wanted, "asked for"
    named = _candidates(draft, wanted, method)
    if not named:
        raise _unknown(wanted, known)
    # An upgrade moves a node on from what it has. One that has nothing was reimaged, and gets what it had.
    moves_on = draft.purpose is Purpose.UPGRADE and draft.node.driver["library_version"]
    pinned = None if moves_on else draft.pins.get("driver")
    if pinned in named and not objection(draft, pinned, method):
        return pinned, PINNED
    usable = [version for version in named if not objection(draft, version, method)]
    if not usable:
        raise _most_telling(draft, named, method)
    trusted = [version for version in usable if _is_trusted(draft, version, method)]
    # The sort is stable, so among equals the newest stays first.
    best = min(trusted or usable, key=lambda v: (bool(_kernel_doubt(draft, v)), not _supported(draft, v)))
    if wanted != "auto":
        scope = f"release of branch {wanted}"
    else:
        scope = "supported release" if _supported(draft, best) else "release"
    needs = " and has a Fabric Manager" if fabric_manager.is_needed(draft) else ""
    names = " and ".join(gpu.name for gpu in gpu_limits.models(draft))
    return best, f"the newest {scope} with a checksum that fits {names}, the kernel{needs}"


def warn_if_held_back(draft: Draft, version: str, wanted: str, method: str) -> None:
    """Whoever names a branch expects its newest release. Under `auto` the choice is ours, and this is only a note."""
    newest = next(iter(_candidates(draft, leading(version, 1), method)), version)
    if at_least(version, newest):
        return
    problem = objection(draft, newest, method)
    why = str(problem) if problem else "Only one public file confirms its checksum."
    message = f"The node gets driver {version}, although {newest} is the newest of its branch. {why}"
    severity = "info" if wanted == "auto" else "warning"
    draft.findings.append(finding("driver-held-back", message, severity=severity))


def _candidates(draft: Draft, wanted: str, method: str) -> list[str]:
    """Newest first. A branch may go on for desktops after NVIDIA's repository has stopped."""
    named = [
        version for version in draft.catalog.versions("drivers") if wanted == "auto" or belongs_to(version, wanted)
    ]
    if method != "package":
        return named
    branches = draft.catalog["driver_branches"]
    return [v for v in named if at_least(branches.get(leading(v, 1), {}).get("last_package", v), v)]


def _is_trusted(draft: Draft, version: str, method: str) -> bool:
    """A repository's key vouches for its packages."""
    return method == "package" or draft.catalog.has_trusted_file("drivers", version, draft.node.architecture)


def check(draft: Draft, version: str, method: str) -> None:
    gpus = gpu_limits.models(draft)
    if too_old := below_minimum(draft, version):
        raise too_old
    gpu_limits.check_release(gpus, version)
    gpu_limits.flavor_for(gpus, version, draft.settings["nvidia_driver_flavor"], draft.catalog)
    if method == "runfile":
        draft.catalog.artifact("drivers", version, draft.node.architecture)
        fabric_manager.check_available(draft, version)


def below_minimum(draft: Draft, version: str) -> Problem | None:
    """A branch that has no minimum of its own has had no fix, unless it is newer than all that do."""
    name, given = "nvidia_driver_minimum_version", draft.settings["nvidia_driver_minimum_version"]
    typed = given if isinstance(given, list) else given.strip("[] ").split(",") if isinstance(given, str) else [given]
    known = draft.catalog.versions("drivers")
    floors = [version_text(name, item, known).strip("'\"") for item in typed if item not in (None, "")]
    for floor in floors:
        if not re.fullmatch(r"\d{3}(\.\d+){0,2}", floor):
            raise Problem("setting-invalid", f"{name} has {floor!r}, which is not a driver's version.")
    own = [floor for floor in floors if leading(floor, 1) == leading(version, 1)]
    needed = max(own or floors, key=version_key, default="0")
    if at_least(version, needed):
        return None
    return Problem("driver-below-minimum", f"Driver {version} is older than {needed}, which {name} asks for.")


def objection(draft: Draft, version: str, method: str) -> Problem | None:
    try:
        check(draft, version, method)
    except Problem as problem:
        return problem
    return None


def warn_about_kernel(draft: Draft, version: str) -> None:
    doubt = _kernel_doubt(draft, version)
    if doubt:
        draft.findings.append(finding(doubt[0], f"Driver {version} may not build: {doubt[1]}.", severity="warning"))


def _kernel_doubt(draft: Draft, version: str) -> tuple[str, str] | None:
    """Distributions port changes back and forth, so these limits steer and warn but do not refuse."""
    kernel = leading(draft.target_kernel, 2)
    oldest = draft.catalog.entry("driver_branches", leading(version, 1)).get("min_kernel")
    newest = _newest_kernel(draft, version)
    if oldest and not at_least(kernel, oldest):
        return "kernel-too-old-for-driver", f"it needs kernel {oldest}, and the node has {kernel}"
    if newest and not at_least(newest, kernel):
        return "driver-too-old-for-kernel", f"it is not known to build past kernel {newest}, and the node has {kernel}"
    return None


def _newest_kernel(draft: Draft, version: str) -> str | None:
    """Few releases state a limit, and none builds on a kernel that a later release of its branch does not."""
    limits = {name: entry["max_kernel"] for name, entry in draft.catalog["drivers"].items() if "max_kernel" in entry}
    own = {name: limit for name, limit in limits.items() if belongs_to(name, leading(version, 1))}
    later = [limit for name, limit in own.items() if at_least(name, version)]
    if later or _supported(draft, version):
        return min(later, key=version_key, default=None)
    # A branch that has ended knows no more of new kernels than those that followed it.
    followers = [limit for name, limit in limits.items() if at_least(name, version)]
    return max([min(followers, key=version_key), *own.values()], key=version_key) if followers else None


def _supported(draft: Draft, version: str) -> bool:
    branch = draft.catalog.entry("driver_branches", leading(version, 1))
    return branch.get("kind") in SUPPORTED_KINDS and branch.get("end_of_life", "9999") >= f"{draft.today:%Y-%m}"


def _most_telling(draft: Draft, releases: list[str], method: str) -> Problem:
    """Why the newest release fails that the GPUs themselves would accept, if there is one."""
    problems = [problem for version in releases if (problem := objection(draft, version, method))]
    return next((item for item in problems if item.finding["id"] != "driver-unsupported-gpu"), problems[0])


def _unknown(wanted: str, known: list[str]) -> Problem:
    near = [version for version in known if leading(version, 1) == leading(wanted, 1)] if wanted[:1].isdigit() else []
    branches = ", ".join(dict.fromkeys(leading(version, 1) for version in known))
    return Problem(
        "version-unknown",
        f"nvidia_driver_version {wanted} is not in the catalog; {nearest_release(wanted, near or known)}.",
        [f"Releases of that branch: {', '.join(near)}" if near else f"Branches: {branches}"],
    )
