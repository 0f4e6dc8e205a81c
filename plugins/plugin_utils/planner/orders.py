# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writing the orders for what is built once for the fleet."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...module_utils.builds.order import Order
from ..sources.products import digest
from .draft import Draft


def new_order(draft: Draft, component: str, kind: str, label: str, inputs: dict[str, Any]) -> Order:
    name = f"{label}-{digest(inputs)}"
    return {
        "name": name,
        "kind": kind,
        "component": component,
        "inputs": inputs,
        "options": {},
        "prefix": None,
        "missing": False,
        "begun": name in draft.node.system["training"]["builds"],
        "files": {},
        "packages": [],
    }


def place(draft: Draft, order: Order, files: Mapping[str, tuple[str, str]], packages: Iterable[str] = ()) -> None:
    """Say that the node lacks the product. `files` names the catalog's section and version of each input file."""
    order["missing"] = True
    order["files"] = {role: draft.need_file(*entry) for role, entry in files.items()}
    order["packages"] = draft.need_packages(packages)


def has_tree(draft: Draft, order: Order) -> bool:
    return (order["prefix"], order["name"]) in draft.node.system["training"]["trees"].items()


def platform_of(draft: Draft) -> str:
    return f"{draft.plan['platform']['name']}-{draft.node.architecture}"


def package_names(draft: Draft, use: str) -> list[str]:
    return list(draft.catalog.entry("training_packages", draft.plan["platform"]["family"])[use])
