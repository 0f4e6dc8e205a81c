# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What --tags and --skip-tags select."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ...module_utils.core.findings import Problem
from .collection import ROOT
from .settings import specs
from .spelling import nearest

# Ansible's own, and those that Molecule skips in every run.
GENERAL = {"all", "always", "never", "tagged", "untagged", "notest", "molecule-notest", "molecule-idempotence-notest"}


def selected(
    components: Iterable[str], only: Collection[str], skipped: Collection[str], own: Iterable[str]
) -> list[str]:
    """`own` are the task's tags. One that the user has put on a whole role or playbook selects all of it."""
    whole = not set(only).isdisjoint({"all", "tagged", *(set(own) - set(_components()) - {"always"})})
    return [name for name in components if (whole or name in only) and name not in skipped]


def check(only: Collection[str], skipped: Collection[str], on: Collection[str], others: Collection[str] | None) -> None:
    """`on` are the components that some host has. `others` is None for a playbook that takes no tags."""
    given = sorted({*only, *skipped} - GENERAL)
    if others is None:
        if given:
            raise _refused(f"This playbook takes no tags, and was given {', '.join(given)}.", "Leave them out.")
        return
    known = [*_components(), *others]
    for tag in given:
        if tag not in known:
            raise _refused(f"There is no tag {tag}; the nearest is {nearest(tag, known)}.", "Correct the tag.")
        if tag in only and tag not in (*on, *others):
            message = f"The tag {tag} selects nothing, because no host of this run has that component."
            raise _refused(message, f"Add {tag} to gpufleet_components.")


def are_all_ours(playbooks: Iterable[str]) -> bool:
    """Whether the command line names only our playbooks, so that no tag can be meant for another play."""
    ours = {path.resolve() for path in (ROOT / "site.yml", *ROOT.glob("playbooks/*.yml"))}
    return all(name.startswith("gpufleet.stack.") or Path(name).resolve() in ours for name in playbooks)


def _components() -> list[str]:
    return list(specs()["gpufleet_components"]["choices"])


def _refused(message: str, fix: str) -> Problem:
    return Problem("setting-invalid", message, fix=fix)
