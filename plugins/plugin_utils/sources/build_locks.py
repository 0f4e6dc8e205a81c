# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What conda and pip resolved for a build, kept beside the inventory's lock file as NAME.TOOL.txt."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils.builds.locks import entries
from ...module_utils.builds.order import Order
from ...module_utils.core.files import write_atomically
from ...module_utils.core.findings import Finding, Problem, finding

TOOLS = ("conda", "pip")
MAX_BYTES = 1 << 20


class BuildLocks:
    def __init__(self, lock_file: Path | None) -> None:
        self.folder = lock_file and lock_file.with_name(lock_file.name + ".d")

    def attach(self, order: Order) -> None:
        """To the order and to those that it names."""
        for item in (order, order.get("needs"), order.get("needed_by")):
            if item and item.get("lock"):
                item["locked"] = {tool: _read(path) for tool, path in self._paths(item).items() if path.exists()}

    def keep(self, order: Order, manifest: Mapping[str, Any]) -> list[Finding]:
        """A lock that exists is never written over."""
        try:
            for tool, path in self._paths(order).items():
                if tool in manifest.get("lock", ()) and not path.exists():
                    write_atomically(str(path), manifest["lock"][tool].encode())
        except OSError as error:
            message = f"The locks of {order['name']} could not be written to {self.folder}."
            return [finding("lock-unusable", message, [str(error)], "Let that folder be written.", "warning")]
        return []

    def _paths(self, order: Order) -> dict[str, Path]:
        if not self.folder or not order.get("lock"):
            return {}
        return {tool: self.folder / f"{order['lock']}.{tool}.txt" for tool in TOOLS}


def follows(manifest: Mapping[str, Any], order: Order) -> bool:
    """A product that has no record of a lock is older than any."""
    built = manifest.get("lock") or {}
    return all(entries(built[tool]) == entries(text) for tool, text in order.get("locked", {}).items() if tool in built)


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise Problem("lock-unusable", f"{path} is over 1 MiB.")
    try:
        text = path.read_text("utf-8-sig")
    except (OSError, ValueError) as error:
        raise Problem("lock-unusable", f"{path} cannot be read.", [str(error)]) from None
    if not entries(text) or "\n<<<<<<<" in "\n" + text:
        raise Problem("lock-unusable", f"{path} is empty or holds a merge conflict.")
    return text
