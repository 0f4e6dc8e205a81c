# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The repositories that Enterprise Linux needs before the plan's packages can be had."""

from collections.abc import Iterator

from ...planner.draft import Draft


def plan_repositories(draft: Draft) -> None:
    platform = draft.plan["platform"]
    if platform["family"] != "el" or not draft.plan["packages"]:
        return
    planned = []
    for name in _wanted(draft):
        places = draft.catalog.entry("driver_repositories", name)
        entry = places.get(f"{platform['id']}{platform['version']}-{platform['architecture']}")
        entry = entry or places.get(platform["name"])
        if entry:
            planned.append(draft.need_repository({**entry, "name": name, "url": entry["url"].format(**platform)}))
    draft.plan["epel"] = planned or None


def _wanted(draft: Draft) -> Iterator[str]:
    """A site that has one of them enabled, under any address, keeps its own."""
    enabled = draft.node.system.get("rpm_repositories") or {"open": [], "closed": []}
    sites = " ".join(name.lower() for name in enabled["open"] if not name.startswith("gpufleet-"))
    if {"base", "updates", "extras"} & set(enabled["closed"]):
        yield from ("vault-os", "vault-updates", "vault-extras")
    if "dkms" in draft.plan["packages"] and "epel" not in sites:
        yield "epel"
    if (draft.plan["kernel"] or {}).get("compiler_packages") and "scl" not in sites:
        yield "vault-sclo"
