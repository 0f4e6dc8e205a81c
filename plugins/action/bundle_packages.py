# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Has a connected machine collect one platform's packages, and brings them into the bundle."""

import shlex
import tempfile
from pathlib import Path
from typing import Any

from ..plugin_utils.core.action import Result
from ..plugin_utils.sources.delivery import SourceAction
from ..plugin_utils.workflows.bundle.writer import Writer


class ActionModule(SourceAction):
    OPTIONS = {"order": {"type": "dict", "required": True}}

    def perform(self, options: dict[str, Any]) -> Result:
        writer = Writer(self.wanted)
        result = self.with_sources("bundle_packages", **options)
        if result.get("failed"):
            return result
        remote = result.pop("archive")
        try:
            with tempfile.TemporaryDirectory(dir=writer.folder, prefix=".packages-") as folder:
                archive = Path(folder) / "packages.tar"
                self._connection.fetch_file(remote, str(archive))
                writer.add_packages(result["key"], archive)
        finally:
            self._low_level_execute_command(f"rm -f {shlex.quote(remote)}")
        return result
