# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""All that the saved nodes' plans need from outside."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ....module_utils.core.findings import Finding, Problem, finding
from ....module_utils.sources.dnf import LOCK_PLUGINS
from ....module_utils.sources.manager import is_file
from ...components.driver.plan import installed_version
from ...core.catalog import Artifact
from ...core.purpose import Purpose
from ...planner.draft import Draft
from ...report.record import Record
from ...sources.addresses import package_artifact
from ...sources.bundle import platform_key
from ..diagnosis import diagnose
from ..replan import replan

PLATFORM_FIELDS = ("id", "version", "architecture", "package_manager")
PIN = "Package: {0}\nPin: version {1}-*\nPin-Priority: 1001\n"


@dataclass
class Needs:
    artifacts: list[Artifact] = field(default_factory=list)
    images: list[tuple[str, str]] = field(default_factory=list)
    # By platform: what gpufleet.stack.bundle_packages has to collect.
    orders: dict[str, dict[str, Any]] = field(default_factory=dict)
    drafts: list[Draft] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def add_node(self, record: Record, variables: Mapping[str, Any], inventory_dir: str | None) -> None:
        """`upgrade` may pick a newer release of a branch than `site` keeps, so the bundle serves both."""
        overrides = dict(variables, gpufleet_bundle=None)
        draft = replan(record, overrides, Purpose.BUNDLE, inventory_dir)
        if refusals := _refusals(draft):
            self.findings += [{**item, "message": f"{record['name']}: {item['message']}"} for item in refusals]
            return
        self.drafts.append(draft)
        self._add_plan(draft)
        upgrade = replan(record, overrides, Purpose.UPGRADE, inventory_dir)
        if upgrade.plan["driver"] and not _refusals(upgrade):
            self._add_plan(upgrade)
        self._add_rollback(draft)

    def _add_plan(self, draft: Draft) -> None:
        plan, driver = draft.plan, draft.plan["driver"] or {}
        _extend(self.artifacts, plan["artifacts"])
        _extend(self.images, [(reference, draft.node.architecture) for reference in plan["images"]])
        names = [name for name in plan["packages"] + draft.settings["bundle_extra_packages"] if not is_file(name)]
        if names:
            patterns = (driver.get("packages") or {}).get("pin")
            self._order(draft, names, PIN.format(" ".join(patterns), driver["version"]) if patterns else "")
        for name in plan["optional_packages"]:
            self._order(draft, [name], optional=name)
        if names and (plugin := LOCK_PLUGINS.get(plan["platform"]["package_manager"])):
            self._order(draft, [plugin], optional="the plugin that holds packages")

    def _add_rollback(self, draft: Draft) -> None:
        node, version = draft.node, installed_version(draft.node)
        if not version or not draft.wants("driver"):
            return
        what = f"driver {version} to roll back to"
        if node.driver["install_method"] == "package":
            names = [f"{name}={node.packages[name]}" for name in node.driver["packages"] if name in node.packages]
            self._order(draft, names, optional=what)
            return
        for section in ["drivers"] + (["fabric_manager"] if node.system.get("fabric_manager") else []):
            try:
                _extend(self.artifacts, [draft.catalog.artifact(section, version, node.architecture)])
            except Problem as problem:
                message, fix = f"The bundle lacks {what}: {problem}", problem.finding["fix"]
                self.findings.append(finding("bundle-incomplete", message, fix=fix, severity="warning"))

    def _order(self, draft: Draft, names: list[str], pin: str = "", optional: str | None = None) -> None:
        """One group is resolved as one transaction, since different nodes' packages may conflict."""
        platform = draft.plan["platform"]
        key = platform_key(platform)
        empty: dict[str, Any] = {"groups": [], "repositories": [], "files": {}, "installed": []}
        order = self.orders.setdefault(key, dict(empty, key=key))
        order["platform"] = {name: platform[name] for name in PLATFORM_FIELDS}
        order["builder"] = draft.settings["bundle_builders"].get(key, "localhost")
        order["installed"] = sorted({*order["installed"], *draft.node.packages})
        _extend(order["groups"], [{"names": sorted(names), "pin": pin, "optional": optional}])
        for repository in draft.plan["repositories"]:
            if all(known["url"] != repository["url"] for known in order["repositories"]):
                order["repositories"].append(
                    dict(repository, name=f"{repository['name']}-{len(order['repositories'])}")
                )
        order["files"].update({name: artifact for name in names if (artifact := package_artifact(name))})
        _extend(self.artifacts, order["files"].values())


def _refusals(draft: Draft) -> list[Finding]:
    """The errors that cut the plan short. A fault of the node, or its full disk, does not change what it needs."""
    faults = diagnose(draft)
    errors = [item for item in draft.findings if item["severity"] == "error" and item["id"] != "disk-space"]
    return [item for item in errors if item not in faults]


def _extend(items: list[Any], more: Iterable[Any]) -> None:
    for item in more:
        if item not in items:
            items.append(item)
