# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to get a container image onto a node."""

from pathlib import Path
from typing import Any

from ..module_utils.sources.engines import ENGINES
from ..plugin_utils.core.action import Result
from ..plugin_utils.sources.addresses import image_here
from ..plugin_utils.sources.delivery import SourceAction


class ActionModule(SourceAction):
    OPTIONS = {
        "reference": {"type": "str", "required": True},
        "engine": {"type": "str", "required": True, "choices": ENGINES},
        "component": {"type": "str"},
        "address": {"type": "str"},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        if self.bundle or self.wanted["gpufleet_download_on_controller"]:
            return self.offering("image", (), lambda _name: self._archive(options["reference"]), **options)
        return self.with_sources("image", **options)

    def _archive(self, reference: str) -> Path:
        architecture = self._low_level_execute_command("uname -m", sudoable=False)["stdout"].split()[-1]
        if self.bundle:
            return self.bundle.image(reference, architecture)
        return image_here(reference, architecture, self.wanted, self.run_folder)
