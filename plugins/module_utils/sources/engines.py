# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The image stores of docker, podman and containerd."""

import re
from typing import Optional

from ..core.commands import Result, run
from ..core.findings import Problem
from .fetch import Transient, retried
from .registry import Image

PULL_SECONDS = 2 * 3600
ENGINES = ["docker", "podman", "containerd"]

_LASTING = re.compile(r"not found|manifest unknown|denied|unauthorized|no match|x509|Cannot connect", re.IGNORECASE)


class Store:
    def __init__(self, engine: str, address: Optional[str] = None) -> None:
        self.engine = engine
        self.is_containerd = engine == "containerd"
        socket = ["--address", address] if address else []
        self.tool = ["ctr"] + socket + ["--namespace", "k8s.io", "images"] if self.is_containerd else [engine, "image"]

    def find(self, image: Image) -> Optional[str]:
        """The name under which the store has the image."""
        return next((name for name in dict.fromkeys((image.canonical, image.loaded)) if self._has(name)), None)

    def pull(self, image: Image) -> None:
        flags = ["--hosts-dir", "/etc/containerd/certs.d"] if self.is_containerd else ["--quiet"]

        def attempt() -> None:
            result = self._run("pull", *flags, image.canonical)
            _check(result, "{0} could not pull {1}.".format(self.engine, image.canonical), retry=True)

        retried(attempt)

    def load(self, image: Image, archive: str) -> None:
        result = self._run("import", archive) if self.is_containerd else self._run("load", "--input", archive)
        _check(result, "{0} could not load {1}.".format(self.engine, image.canonical))
        if self.is_containerd and image.digest:
            # The kubelet looks for the name in the pod's manifest.
            _check(self._run("tag", "--force", image.loaded, image.canonical), "The image could not be named.")

    def remove(self, image: Image) -> bool:
        """Never by force: an image that a container uses stays."""
        names = [name for name in dict.fromkeys((image.canonical, image.loaded)) if self._has(name)]
        return not names or self._run("rm", *names).ok

    def _has(self, name: str) -> bool:
        if self.is_containerd:
            return name in self._run("list", "--quiet", 'name=="{0}"'.format(name), timeout=120).stdout.split()
        return self._run("inspect", "--format", "{{.Id}}", name, timeout=120).ok

    def _run(self, *arguments: str, timeout: float = PULL_SECONDS) -> Result:
        return run(self.tool + list(arguments), timeout)


def _check(result: Result, message: str, retry: bool = False) -> None:
    if result.ok:
        return
    evidence = result.stderr.splitlines()[-10:]
    if "no space left" in result.output.lower():
        raise Problem("disk-space", "The disk is too full for the image.", evidence)
    passing = retry and not result.timed_out and not _LASTING.search(result.stderr)
    raise (Transient if passing else Problem)("image-failed", message, evidence)
