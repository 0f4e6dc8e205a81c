# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""gpufleet-health as a zipapp: the code that it imports, and the findings' texts. Equal sources give equal bytes."""

import functools
import hashlib
import io
import json
import re
import zipfile
from pathlib import Path

from ...core.collection import ROOT
from ...core.finding_catalog import kinds

SOURCES = ROOT / "plugins" / "module_utils"
MAIN = """import json
import sys

from gpufleet.components.health.cli import main

sys.exit(main(json.loads(__loader__.get_data("findings.json").decode())))
"""
# Each node's plan needs the digest, and this is many times quicker than parsing the files.
_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@functools.cache
def archive() -> bytes:
    sources = _imported_by(SOURCES / "components" / "health" / "cli.py")
    files = {Path("gpufleet", path.relative_to(SOURCES)): path.read_text() for path in sources}
    files |= {folder / "__init__.py": "" for path in files for folder in path.parents if folder.name}
    texts = {
        kind: {key: entry.get(key) for key in ("severity", "fix", "hardware") if key in entry}
        for kind, entry in kinds().items()
    }
    files |= {Path("__main__.py"): MAIN, Path("findings.json"): json.dumps(texts, sort_keys=True)}
    packed = io.BytesIO()
    # Not compressed: the bytes would then depend on the controller's zlib.
    with zipfile.ZipFile(packed, "w") as output:
        for path in sorted(files):
            output.writestr(zipfile.ZipInfo(str(path)), files[path])
    return packed.getvalue()


def digest() -> str:
    return hashlib.sha256(archive()).hexdigest()


def _imported_by(start: Path) -> list[Path]:
    found = [start]
    for path in found:
        for dots, module, names in _IMPORT.findall(path.read_text()):
            place = path.parents[len(dots) - 1].joinpath(*module.split("."))
            targets = [place / name for name in re.findall(r"(\w+)(?: as \w+)?", names)] if place.is_dir() else [place]
            found += [file for file in (target.with_suffix(".py") for target in targets) if file not in found]
    return found
