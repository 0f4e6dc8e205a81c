# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the actions for files, packages, repositories and images share: the site's sources, and sending files."""

import functools
import shlex
import uuid
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ansible import constants

from ...module_utils.core.findings import Problem
from ...module_utils.core.ledger import CACHE_DIR
from ...module_utils.sources.fetch import require_room
from ..core.action import Action, Result
from ..core.catalog import Artifact
from ..core.settings import Settings
from .addresses import address_of, cached_here, source_arguments
from .bundle import Bundle

# A module asks for an index, then for what the index names; more rounds mean that files do not arrive.
MAX_ROUNDS = 4


class SourceAction(Action):
    # Ansible makes it for each run, shares it among the forks and removes it at the end.
    run_folder = Path(constants.DEFAULT_LOCAL_TMP)

    @functools.cached_property
    def wanted(self) -> Settings:
        return self.settings()

    @functools.cached_property
    def bundle(self) -> Bundle | None:
        return Bundle(self.wanted["gpufleet_bundle"]) if self.wanted["gpufleet_bundle"] else None

    def with_sources(self, name: str, /, **arguments: Any) -> Result:
        """Run one of the modules that take SOURCE_OPTIONS."""
        result = self.module(f"gpufleet.stack.{name}", **source_arguments(self.wanted), **arguments)
        result.pop("invocation", None)
        return result

    def offering(self, name: str, files: Iterable[str], find: Callable[[str], Path], /, **arguments: Any) -> Result:
        """Run such a module, and send it the files that it asks for. `find` gives the controller's copy of one."""
        owner = self._low_level_execute_command("id -u", sudoable=False)["stdout"].split()[-1]
        offer = {"id": uuid.uuid4().hex, "owner": owner, "names": list(files)}
        for _round in range(MAX_ROUNDS):
            result = self.with_sources(name, offer=offer, **arguments)
            if "wanted" not in result:
                return result
            try:
                self._send({file: find(file) for file in result["wanted"]}, result["inbox"], result["free"])
            except Exception:
                self._low_level_execute_command(f"rm -rf {shlex.quote(result['inbox'])}")
                raise
        raise Problem("download-failed", "The files that the controller sent did not arrive.", result["wanted"])

    def download(self, artifact: Artifact) -> Result:
        url, bundle = address_of(artifact, self.wanted), self.bundle
        if bundle:
            return self.offering("download", (), lambda _name: bundle.artifact(artifact), artifact=artifact)
        if url and not self.wanted["gpufleet_download_on_controller"]:
            return self.with_sources("download", artifact=dict(artifact, url=url))
        return self.offering(
            "download", (), lambda _name: cached_here(artifact, self.wanted, self.run_folder), artifact=artifact
        )

    def _send(self, files: Mapping[str, Path], inbox: str, free: int) -> None:
        require_room(free, sum(path.stat().st_size for path in files.values()), CACHE_DIR, next(iter(files)))
        for name, path in files.items():
            self._transfer_file(str(path), f"{inbox}/{name}")
