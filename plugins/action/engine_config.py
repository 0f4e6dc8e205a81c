# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Merges containerd's TOML on the controller, where tomlkit is. Everything else is the module's work."""

import base64
import json
from typing import Any

from ..module_utils.components.containers.containerd_files import parsed
from ..plugin_utils.components.containers.containerd_merge import merge
from ..plugin_utils.core.action import Action, Result

MODULE = "gpufleet.stack.engine_config"


class ActionModule(Action):
    OPTIONS = {
        "engine": {"type": "str", "required": True},
        "want": {"type": "dict", "default": {}},
        "start": {"type": "bool", "default": False},
        "restart": {"type": "bool", "default": False},
        "allow_restart": {"type": "bool", "default": False},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        # containerd's files may hold the passwords of registries.
        with self.unlogged():
            return self._configure(options)

    def _configure(self, options: dict[str, Any]) -> Result:
        result = self.module(MODULE, **options)
        if "sources" not in result:
            return result
        read = {item["path"]: item for item in result["sources"]}
        sources = [parsed(path, base64.b64decode(item["base64"]).decode()) for path, item in read.items()]
        texts = merge(sources, options["want"], result["release"])
        files = [{"path": path, "text": text, "sha256": read[path]["sha256"]} for path, text in texts.items()]
        return self.module(MODULE, edits=json.dumps({"files": files}), **options)
