# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An order describes one build. Its name ends in a hash of its inputs, so equal inputs build nothing."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..sources.products import Order, digest
from .draft import Draft

COMPONENTS = {"openmpi": "openmpi", "wheel": "tensorflow", "environment": "tensorflow", "horovod": "horovod"}


def new_order(draft: Draft, kind: str, label: str, inputs: dict[str, Any]) -> Order:
    """`options` is for what the build needs to know but that does not change its product."""
    name = f"{label}-{digest(inputs)}"
    return {
        "name": name,
        "kind": kind,
        "component": COMPONENTS[kind],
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
    return bool(draft.node.system["training"]["trees"].get(order["prefix"]) == order["name"])


def platform_of(draft: Draft) -> str:
    return f"{draft.plan['platform']['name']}-{draft.node.architecture}"


def package_names(draft: Draft, purpose: str) -> list[str]:
    return list(draft.catalog.entry("training_packages", draft.plan["platform"]["family"])[purpose])
