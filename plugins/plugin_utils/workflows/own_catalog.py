# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The file of variables in which a site keeps its gpufleet_catalog."""

from pathlib import Path
from typing import Any

import yaml

from ...module_utils.core.files import write_atomically
from ...module_utils.core.findings import Problem
from ...module_utils.core.merge import merged
from .new_release import Entry

NAME = "gpufleet_catalog"
HEADING = "---\n# The playbook add_release writes this file again. It keeps your entries, but no comments.\n"


def read(path: Path) -> dict[str, Any]:
    """A file that writing would take anything from is refused."""
    hidden = [other for other in path.parent.parent.glob(f"{path.parent.name}.*") if other.is_file()]
    if hidden and not path.parent.exists():
        raise _refused(path, f"making its folder would hide {hidden[0].name} from Ansible")
    try:
        text = path.read_text("utf-8-sig") if path.exists() else ""
        content = yaml.safe_load(text) or {}
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise _refused(path, f"it cannot be read ({type(error).__name__})") from None
    if not isinstance(content, dict) or content.keys() - {NAME}:
        raise _refused(path, f"it holds more than {NAME}")
    if any(line.lstrip().startswith("#") and line not in HEADING for line in text.splitlines()):
        raise _refused(path, "it has comments, which would be lost")
    return dict(content.get(NAME) or {})


def with_entries(catalog: dict[str, Any], entries: list[Entry]) -> dict[str, Any]:
    """What the site has already, such as the address of its own copy, stays."""
    new: dict[str, Any] = {}
    for section, name, fields in entries:
        new.setdefault(section, {})[name] = fields
    return merged(new, catalog)


def write(path: Path, catalog: dict[str, Any]) -> None:
    write_atomically(str(path.resolve()), (HEADING + yaml.safe_dump({NAME: catalog}, width=200)).encode())


def _refused(path: Path, why: str) -> Problem:
    return Problem(
        "setting-invalid", f"{path} cannot take the release: {why}.", fix="Name another gpufleet_catalog_file."
    )
