# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What doctor saw on a node, written as its host variables. See docs/adopting.md."""

import codecs
import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ...module_utils.core.files import write_atomically
from ...module_utils.core.findings import Problem
from ...module_utils.core.versions import at_least
from ..components.driver.plan import installed_version
from ..core.catalog import shipped
from ..core.node import Node
from ..core.settings import Settings

BEGIN = "# BEGIN gpufleet: as doctor found the node. Adopting again rewrites these lines, unless you edit them."
END = "# END gpufleet"
OUR_LINES = re.compile(rf"^# BEGIN gpufleet[^\n]*\n(.*?)^{END} ?(\w*)\r?$\n?", re.MULTILINE | re.DOTALL)
# In the order in which Ansible looks for a host's variables; it reads only the first that it finds.
ENDINGS = ("", ".yml", ".yaml", ".json")
NAME_IN_FOLDER = "gpufleet.yml"


def variables_of(node: Node, settings: Settings) -> dict[str, Any]:
    """Empty for a node with no driver, which has nothing to keep."""
    version, method = installed_version(node), node.driver["install_method"]
    if not version:
        return {}
    has = {"cuda": node.cuda["default"], "containers": _keepable_toolkit(node)}
    present = [name for name in settings["gpufleet_components"] if has.get(name, True)]
    found = {
        "nvidia_driver_version": version,
        "nvidia_driver_flavor": node.driver["on_disk_flavor"] or node.driver["flavor"],
        "nvidia_driver_method": method if method in ("runfile", "package") else None,
        "cuda_version": node.cuda["default"],
        "nvidia_container_toolkit_version": has["containers"],
        # Without this, site would add what the node has done without.
        "gpufleet_components": present if present != settings["gpufleet_components"] else None,
    }
    return {name: value for name, value in found.items() if value is not None}


def _keepable_toolkit(node: Node) -> str | None:
    """The container toolkit's version, unless it is so old that site could manage it only by replacing it."""
    version = ((node.system.get("containers") or {}).get("toolkit") or {}).get("version")
    if not version or "nvidia-docker2" in node.packages:
        return None
    return version if at_least(version, shipped()["container_toolkit"]["oldest_usable"]) else None


def folder_of(settings: Mapping[str, Any], inventory: Mapping[str, Any]) -> Path:
    chosen = settings["gpufleet_adopt_dir"]
    return Path(chosen).expanduser().absolute() if chosen else default_folder(inventory)


def default_folder(variables: Mapping[str, Any]) -> Path:
    """host_vars belongs to the file or folder that was given with -i, not to a subfolder of it."""
    file = Path(variables.get("inventory_file") or "")
    if not file.is_file():
        raise _refused("The inventory is not a file, so it has no host_vars. Set gpufleet_adopt_dir.")
    sources = (Path(source).absolute() for source in variables.get("ansible_inventory_sources") or ())
    return next((source for source in sources if source in file.parents), file.parent) / "host_vars"


def write(folder: Path, host: str, variables: Mapping[str, Any]) -> list[str]:
    """Put the variables between our two comments. Returns those left out because the operator has set them there."""
    path = _file_of(folder, host)
    in_folder = path.parent != folder
    before = _text_of(path)
    theirs = OUR_LINES.sub(lambda block: "" if _is_as_written(block, variables) else block[0], before)
    own_keys = _keys(theirs)
    neighbours = [other for other in path.parent.rglob("*") if other.is_file() and other != path] if in_folder else []
    taken = set(own_keys or ()).union(*(_keys(_text_of(other)) or () for other in neighbours if _is_read(other)))
    ours = {name: value for name, value in variables.items() if name not in taken}
    after = _joined(theirs, ours) if ours else theirs
    if own_keys is None or _keys(after) != own_keys + list(ours):
        raise _refused(f"Lines cannot be added to {path}: it is encrypted, or not a plain YAML mapping.")
    if after != before and not (ours and _joined("", ours) in before.replace("\r\n", "\n")):
        mark = codecs.BOM_UTF8 if path.exists() and path.read_bytes().startswith(codecs.BOM_UTF8) else b""
        write_atomically(str(path), mark + after.encode(errors="surrogateescape"), _mode_of(path))
    return [name for name in variables if name in taken]


def pinned(folder: Path, host: str) -> str | None:
    """The driver that our lines name."""
    block = OUR_LINES.search(_text_of(_file_of(folder, host)))
    found = block and re.search(r'(?m)^nvidia_driver_version: "([\d.]+)"', block[1])
    return found[1] if found else None


def follow(folder: Path, host: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Move those of our lines that still name the driver which an upgrade has replaced."""
    path = _file_of(folder, host)
    before = path.read_bytes().decode(errors="surrogateescape") if path.exists() else ""
    moves = {
        lines_of({f"nvidia_driver_{key}": old[key]})[0]: lines_of({f"nvidia_driver_{key}": new[key]})[0] for key in old
    }
    block = OUR_LINES.search(before.removeprefix("\ufeff"))
    if not block:
        return False
    lines = block[1].splitlines()
    moved = [moves.get(line, line) for line in lines]
    text = block[0].replace(block[1], ("\r\n" if "\r\n" in block[1] else "\n").join([*moved, ""]))
    text = text.replace(f"{END} {_sum_of(lines)}", f"{END} {_sum_of(moved)}")
    if moved != lines:
        write_atomically(str(path), before.replace(block[0], text).encode(errors="surrogateescape"), _mode_of(path))
    return moved != lines


def _file_of(folder: Path, host: str) -> Path:
    if "/" in host or host in (".", ".."):
        raise _refused(f"The name {host} cannot be that of a file in host_vars.")
    existing = next((path for ending in ENDINGS if (path := folder / (host + ending)).exists()), None)
    in_folder = existing is not None and existing.is_dir()
    path = existing / NAME_IN_FOLDER if existing and in_folder else existing or folder / f"{host}.yml"
    if path.is_symlink() or (in_folder and path.parent.is_symlink()) or (path.exists() and path.stat().st_nlink > 1):
        raise _refused(f"{path} is reached through a link, so other hosts may read it too.")
    return path


def lines_of(variables: Mapping[str, Any]) -> list[str]:
    """Values are written as JSON, which is YAML too. Ansible must not take a node's text for a template."""
    return [
        f"{name}: {'!unsafe ' if '{' in str(value) else ''}{json.dumps(value)}" for name, value in variables.items()
    ]


def _joined(theirs: str, variables: Mapping[str, Any]) -> str:
    newline = "\r\n" if "\r\n" in theirs else "\n"
    start = theirs if theirs.endswith("\n") or not theirs else theirs + newline
    return start + newline.join([BEGIN, *lines_of(variables), f"{END} {_sum_of(lines_of(variables))}", ""])


def _is_as_written(block: re.Match[str], variables: Mapping[str, Any]) -> bool:
    """Release 1.0 wrote no sum, so its lines count as untouched only while they are what we would write."""
    lines = block[1].splitlines()
    return block[2] == _sum_of(lines) if block[2] else lines == lines_of(variables)


def _sum_of(lines: list[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode(errors="surrogateescape")).hexdigest()[:8]


def _keys(text: str) -> list[str] | None:
    """The top-level keys, or None if the text is no mapping. Values are not built, so tags such as !vault pass."""
    try:
        root = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.YAMLError:
        return None
    if isinstance(root, yaml.MappingNode):
        return [str(key.value) for key, _value in root.value]
    return [] if root is None or root.value == "" else None


def _is_read(path: Path) -> bool:
    return path.suffix in ENDINGS and not path.name.startswith(".") and not path.name.endswith("~")


def _text_of(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", "surrogateescape") if path.exists() else ""


def _mode_of(path: Path) -> int:
    return path.stat().st_mode & 0o777 if path.exists() else 0o644


def _refused(message: str) -> Problem:
    return Problem("adopt-refused", message)
