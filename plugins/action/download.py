# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to get a file onto a node: checked, cached, retried, through the site's mirror, proxy or bundle."""

from typing import Any

from ..plugin_utils.core.action import Result
from ..plugin_utils.sources.addresses import checked_artifact
from ..plugin_utils.sources.delivery import SourceAction


class ActionModule(SourceAction):
    OPTIONS = {"artifact": {"type": "dict", "required": True}}

    def perform(self, options: dict[str, Any]) -> Result:
        return self.download(checked_artifact(options["artifact"]))
