# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the controller inside the air gap needs: this collection, and wheels of Ansible and its other requirements."""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from ansible.release import __version__ as ansible_version

from ....module_utils.core import commands
from ...core.collection import ROOT
from ...core.settings import Settings
from ...sources.addresses import through_proxy
from ...sources.python_index import pip_download

# A clone also holds whatever its user keeps there: inventories with secrets, a virtual environment, the bundle itself.
PARTS = (
    "galaxy.yml",
    "README.md",
    "COPYING",
    "requirements.txt",
    "catalog",
    "docs",
    "meta",
    "playbooks",
    "plugins",
    "roles",
)


def collect(folder: Path, settings: Settings) -> list[Path]:
    """Made beside the folder and then moved in, since a user may keep files of their own there."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".controller-") as scratch:
        fresh = Path(scratch)
        pack_collection(fresh)
        shutil.copyfile(ROOT / "requirements.txt", fresh / "requirements.txt")
        arguments = ["--only-binary=:all:", "--requirement", str(fresh / "requirements.txt")]
        arguments += settings["bundle_pip_arguments"] or [f"ansible-core=={ansible_version}"]
        with through_proxy(settings):
            pip_download(arguments, fresh / "wheels", "Ansible and the collection's other requirements")
        shutil.copytree(fresh, folder, dirs_exist_ok=True)
        return [folder / path.relative_to(fresh) for path in fresh.rglob("*") if path.is_file()]


def pack_collection(folder: Path) -> None:
    """A clone is built. An installed copy has no galaxy.yml, but is itself the content of a built one."""
    if (ROOT / "galaxy.yml").exists():
        build = [sys.executable, "-m", "ansible", "galaxy", "collection", "build", "--output-path", str(folder)]
        with tempfile.TemporaryDirectory() as source:
            shutil.copytree(ROOT, source, symlinks=True, ignore=_not_shipped, dirs_exist_ok=True)
            # Ansible refuses to start in the C locale.
            built = commands.run([*build, source], 900, {"LC_ALL": "C.UTF-8"})
            commands.require(built, "bundle-unusable", "The collection was not built.")
        return
    version = json.loads((ROOT / "MANIFEST.json").read_text())["collection_info"]["version"]
    names = [entry["name"] for entry in json.loads((ROOT / "FILES.json").read_text())["files"] if entry["name"] != "."]
    with tarfile.open(folder / f"gpufleet-stack-{version}.tar.gz", "w:gz") as tar:
        for name in ["MANIFEST.json", "FILES.json", *names]:
            tar.add(ROOT / name, name, recursive=False)


def _not_shipped(folder: str, names: list[str]) -> list[str]:
    """`collections` is a link back to the clone, by which its playbooks find it."""
    at_top = Path(folder) == ROOT
    return [name for name in names if name in ("collections", "__pycache__") or (at_top and name not in PARTS)]
