# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the actions that prove PyTorch and JAX share: the node finds the cause, and the catalog knows the cure."""

from dataclasses import replace
from typing import Any

from ....module_utils.components.environments import probing
from ...core.action import Action, Result
from ...core.catalog import Catalog
from ...core.collection import plain
from ...core.node import Node
from . import variants

MENDED_BY_ANOTHER_BUILD = (
    "framework-cpu-build",
    variants.NOT_COVERED,
    variants.OLD_DRIVER,
    "framework-library-missing",
)
SHADOWED = "framework-library-shadowed"


class CheckAction(Action):
    FRAMEWORK: str
    OPTIONS = probing.OPTIONS | {"prefix": {"type": "str"}}

    def perform(self, options: dict[str, Any]) -> Result:
        result = self.module(f"gpufleet.stack.{self.FRAMEWORK}_check", **options)
        faults = [item for item in result.get("findings", ()) if item["id"] in (*MENDED_BY_ANOTHER_BUILD, SHADOWED)]
        if faults and result.get("build"):
            remedy = self._remedy(dict(result["build"], framework=self.FRAMEWORK), options["prefix"])
            for item in faults:
                item["fix"] = remedy
                if item["id"] == SHADOWED:
                    first = "Take the files that are listed out of LD_LIBRARY_PATH and LD_PRELOAD."
                    item["fix"] = f"{first} If they are in neither, the environment needs its own again. {remedy}"
        return result

    def _remedy(self, build: dict[str, Any], prefix: str | None) -> str:
        """The module may be used in a play that has read no facts."""
        facts = plain(self.module("gpufleet.stack.node_facts")["ansible_facts"])
        settings = self.settings()
        node, catalog = Node.from_facts("", facts).ignoring(settings), Catalog(settings["gpufleet_catalog"])
        machine = variants.Machine.of(node, catalog, node.driver["loaded_version"])
        if not prefix:
            # An image has a glibc of its own.
            machine = replace(machine, glibc=None)
        return variants.remedy(catalog, machine, build, prefix, settings["pytorch_index_url"])
