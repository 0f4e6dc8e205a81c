# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether the machine itself will do: its platform, its GPUs and its disks."""

from collections import defaultdict

from ...module_utils.core.findings import Problem
from ...module_utils.core.merge import merged
from ...module_utils.core.versions import belongs_to
from .draft import Draft

ARCHITECTURES = ("x86_64", "aarch64")


def plan_platform(draft: Draft) -> None:
    system = draft.node.os
    platforms = draft.catalog["platforms"]
    for name, platform in platforms.items():
        fits = system["id"] in platform["ids"] and belongs_to(system["version"] or "", platform["version"])
        if fits and system["architecture"] in ARCHITECTURES:
            family = draft.catalog.entry("families", platform["family"])
            draft.plan["platform"] = merged(family, dict(platform, name=name, **_identity(draft)))
            return
    raise Problem(
        "platform-unsupported",
        f"{system['id']} {system['version']} on {system['architecture']} is not a supported platform.",
        ["Supported, on x86_64 and aarch64: " + ", ".join(platforms)],
    )


def _identity(draft: Draft) -> dict[str, str | None]:
    system = draft.node.os
    return {"id": system["id"], "codename": system["codename"], "architecture": system["architecture"]}


def check_gpus(draft: Draft) -> None:
    node = draft.node
    if not node.gpus and not node.is_control_plane_only:
        raise Problem("no-gpu", "The node has no NVIDIA GPU on its PCI bus.")


def check_space(draft: Draft) -> None:
    """Folders on one file system share its free space."""
    disks = draft.node.system.get("disks") or {}
    sharing = defaultdict(list)
    for folder in draft.space:
        if disks.get(folder):
            sharing[disks[folder]["device"]].append(folder)
    for folders in sharing.values():
        needed, free = sum(draft.space[folder] for folder in folders), disks[folders[0]]["free_mib"]
        if needed > free:
            raise Problem(
                "disk-space",
                f"The file system of {' and '.join(folders)} has {free} MiB free, and this run needs {needed} MiB.",
                [f"{folder}: {draft.space[folder]} MiB" for folder in folders],
            )
