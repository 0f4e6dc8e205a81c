# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Python packages, installed only from a list of requirements with hashes."""

import os
import re
from typing import Any, Callable, Dict, List, Optional, Sequence
from urllib.parse import urlsplit

from ..core.files import sha256_of, write_atomically
from ..core.findings import Problem
from ..sources.mirror import mirrored
from .locks import entries, hashes_hold

PRINT_INDEX = "from pip._internal.models.index import PyPI; print(PyPI.simple_url)"
_FILE = re.compile(r"([^-]+)-([^-]+)-.+\.whl|(.+)-(\d[^-]*)\.(?:tar\.gz|tar\.bz2|tgz|zip)")
# A source archive is built with what the lock has installed: pip would fetch its tools without a hash.
ONLY_THESE = ["--no-deps", "--no-build-isolation", "--no-cache-dir"]


class Pip:
    def __init__(self, run: Callable[[str, List[str]], object], work: str, seen_as: Optional[str] = None) -> None:
        """`run` takes a step's title and pip's arguments. `seen_as` is the path of `work` in pip's container."""
        self.run, self.work, self.seen_as = run, work, seen_as or work
        self.source: List[str] = []

    def resolve(self, requests: Sequence[List[str]], own: Sequence[str] = ()) -> str:
        """Ask the index, and believe it. `own` are paths and addresses, of which only the dependencies are locked."""
        wheels = os.path.join(self.seen_as, "wheels")
        for request in requests:
            self.run("resolve", ["download", "--no-cache-dir", "--dest", wheels] + request)
        if own:
            self.run("resolve", ["download", "--no-deps", "--dest", self.seen_as + "/own", "--"] + list(own))
        self.source = ["--no-index", "--find-links", wheels]
        names = sorted(set(self._files("wheels")) - set(self._files("own")), key=str.lower)
        return "".join(pinned(name, sha256_of(os.path.join(self.work, "wheels", name))) for name in names)

    def take_builds(self, requirements: Sequence[str], variant: str) -> List[str]:
        """From an index of one variant, only the packages built for it. Returns what makes `resolve` choose them."""
        alone = ["--no-deps"] if len(requirements) == 1 else []
        folder = os.path.join(self.seen_as, "variant")
        self.run("resolve", ["download", "--no-cache-dir", "--dest", folder] + alone + ["--"] + list(requirements))
        pins = []
        for name in self._files("variant"):
            if is_of_variant(name, variant):
                pins.append("==".join(name.split("-")[:2]))
            else:
                os.unlink(os.path.join(self.work, "variant", name))
        if not pins:
            raise Problem("environment-build-failed", "The index has no {0} of {1}.".format(variant, requirements[0]))
        return ["--find-links", folder] + pins

    def install(self, lock: str, own: Sequence[str] = ()) -> None:
        """Wheels go first, since a source archive may need them for its build."""
        wheels = "".join(line + "\n" for line in entries(lock) if line.endswith(".whl"))
        for text in filter(None, (wheels, lock)):
            write_atomically(os.path.join(self.work, "locked.txt"), text.encode())
            locked = ["--require-hashes", "--requirement", self.seen_as + "/locked.txt"]
            with hashes_hold():
                self.run("pip", ["install"] + ONLY_THESE + self.source + locked)
        if own:
            self.run("pip", ["install"] + ONLY_THESE + ["--"] + list(own))

    def _files(self, folder: str) -> List[str]:
        path = os.path.join(self.work, folder)
        return os.listdir(path) if os.path.isdir(path) else []


def pinned(name: str, sha256: str) -> str:
    parts = _FILE.fullmatch(name)
    if not parts:
        raise Problem("environment-build-failed", "{0} is named like no wheel or source archive.".format(name))
    project, version = filter(None, parts.groups())
    return "{0}=={1} --hash=sha256:{2}  # {3}\n".format(project, version, sha256, name)


def is_of_variant(name: str, variant: str) -> bool:
    """For the name of a wheel, or a line of a lock."""
    return bool(re.search(r"\+{0}\b".format(re.escape(variant)), name))


def names_its_source(requirement: str) -> bool:
    return "://" in requirement or requirement.startswith("/")


def index_variables(network: Dict[str, Any], default_index: Callable[[], str]) -> Dict[str, str]:
    """The index for pip, if the site has one. `default_index` asks pip for its own."""
    index = network["pip_mirror"] or (network["mirror"] and mirrored(default_index(), network["mirror"]))
    return only_index(index) if index else {}


def only_index(index: str) -> Dict[str, str]:
    # pip ignores a plain http index unless it is told that the site means it.
    trusted = {"PIP_TRUSTED_HOST": urlsplit(index).hostname or ""} if index.startswith("http://") else {}
    return {"PIP_INDEX_URL": index, **trusted}
