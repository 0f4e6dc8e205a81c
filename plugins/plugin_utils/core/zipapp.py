# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Node code as one file that Python runs, with all that it imports. Equal sources give equal bytes."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from .collection import ROOT

SOURCES = ROOT / "plugins" / "module_utils"
# Each node's plan needs the digest, and this is many times quicker than parsing the files.
_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def build(start: str, more: Mapping[str, str]) -> bytes:
    """`start` is a path within module_utils, which becomes the package gpufleet. `more` holds __main__.py."""
    files = {Path("gpufleet", path.relative_to(SOURCES)): path.read_text() for path in _imported_by(SOURCES / start)}
    files |= {folder / "__init__.py": "" for path in files for folder in path.parents if folder.name}
    files |= {Path(name): text for name, text in more.items()}
    packed = io.BytesIO()
    # Not compressed: the bytes would then depend on the controller's zlib.
    with zipfile.ZipFile(packed, "w") as output:
        for path in sorted(files):
            output.writestr(zipfile.ZipInfo(str(path)), files[path])
    return packed.getvalue()


def _imported_by(start: Path) -> list[Path]:
    found = [start]
    for path in found:
        for dots, module, names in _IMPORT.findall(path.read_text()):
            place = path.parents[len(dots) - 1].joinpath(*module.split("."))
            targets = [place / name for name in re.findall(r"(\w+)(?: as \w+)?", names)] if place.is_dir() else [place]
            found += [file for file in (target.with_suffix(".py") for target in targets) if file not in found]
    return found
