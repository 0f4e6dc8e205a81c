# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Applies flannel's own manifest, with the cluster's pod subnet."""

import base64
from typing import Any

from ..module_utils.core.findings import Problem
from ..plugin_utils.components.kubernetes.network import flannel_objects
from ..plugin_utils.core.action import Result
from ..plugin_utils.kubernetes.action import ClusterAction


class ActionModule(ClusterAction):
    OPTIONS = {"manifest": {"type": "str", "required": True}, "pod_subnet": {"type": "str", "required": True}}

    def perform(self, options: dict[str, Any]) -> Result:
        if self._task.check_mode:
            return {"changed": True}
        read = self.module("ansible.builtin.slurp", src=options["manifest"])
        if read.get("failed"):
            raise Problem("file-unusable", f"{options['manifest']} cannot be read.", [read["msg"]])
        self.kubectl.ensure(flannel_objects(base64.b64decode(read["content"]).decode(), options["pod_subnet"]))
        return self.kubectl.result()
