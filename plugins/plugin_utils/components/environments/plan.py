# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What planning is the same for every framework: the link, the tree, its order and its lock."""

from collections.abc import Callable
from typing import Any

from ....module_utils.builds import layout
from ....module_utils.builds.order import Order
from ...core.catalog import Artifact
from ...planner import orders
from ...planner.draft import Draft
from ...sources.products import digest
from . import entries
from .entries import Entry
from .sections import Environment, Work

# Fills in what is the framework's own, and the order.
Describe = Callable[[Draft, Entry, Environment], None]


def plan_environments(draft: Draft, framework: str, describe: Describe) -> None:
    entries.check(draft, framework)
    planned = [_plan(draft, framework, entry, describe) for entry in entries.of(draft, framework)]
    work = Work(
        micromamba=_micromamba(draft) if planned else None,
        environments=planned,
        builds=[environment["build"] for environment in planned if environment["build"]["missing"]],
        ready=[environment for environment in planned if not entries.gets_horovod(draft, environment["name"])],
    )
    draft.plan[framework] = work
    draft.plan["environments"] += planned
    draft.plan["missing_environments"] += work["builds"]
    draft.plan["missing_wheels"] += [order["needs"] for order in work["builds"] if "needs" in order]


def order_for(draft: Draft, environment: Environment, inputs: dict[str, Any], mib: int, **locked: Any) -> Order:
    """`locked` takes the place of inputs that do not change what pip resolves."""
    inputs = dict(inputs, python=environment["python"], platform=orders.platform_of(draft))
    order = orders.new_order(draft, environment["framework"], "environment", environment["name"], inputs)
    order["lock"] = f"{environment['name']}-{inputs['platform']}-{digest(inputs | locked)}"
    order["prefix"] = environment["prefix"] = f"{layout.ENVIRONMENT_TREES}/{order['name']}"
    if not orders.has_tree(draft, order):
        orders.place(draft, order, {})
        conda = draft.node.system["training"]["conda"] or layout.MICROMAMBA
        order["options"] = {"conda": conda, "library_path": environment["library_path"]}
        draft.need_space("/opt", mib)
        draft.need_space("/var/cache", mib)
    return order


def _plan(draft: Draft, framework: str, entry: Entry, describe: Describe) -> Environment:
    environment: Environment = {
        "name": entry["name"],
        "framework": framework,
        "path": f"{layout.ENVIRONMENTS}/{entry['name']}",
        "library_path": [],
        "variables": {},
        "patience": 1,
        "wheel": None,
        "horovod": None,
    }
    describe(draft, entry, environment)
    trees = {found["path"]: found["tree"] for found in draft.node.system["training"]["environments"]}
    if environment["build"]["missing"] or trees.get(environment["path"]) != environment["prefix"]:
        draft.will(f"make the environment {entry['name']} with {environment['title']}")
    return environment


def _micromamba(draft: Draft) -> Artifact | None:
    if draft.node.system["training"]["conda"]:
        return None
    artifact = draft.need_file("micromamba", draft.catalog.versions("micromamba")[0])
    draft.will("install micromamba")
    return artifact
