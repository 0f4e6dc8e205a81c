# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Builds the program that brings the settings back at a boot, and hands it to the node."""

import base64
from typing import Any

from ..plugin_utils.core import zipapp
from ..plugin_utils.core.action import Action, Result

MAIN = "from gpufleet.components.gpu_settings.cli import main\n\nraise SystemExit(main())\n"


class ActionModule(Action):
    OPTIONS = {"gpus": {"type": "dict"}}

    def perform(self, options: dict[str, Any]) -> Result:
        archive = zipapp.build("components/gpu_settings/cli.py", {"__main__.py": MAIN})
        return self.module(
            "gpufleet.stack.gpu_settings", gpus=options["gpus"], archive=base64.b64encode(archive).decode()
        )
