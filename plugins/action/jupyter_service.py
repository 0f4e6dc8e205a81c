# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Hands the token and the proxy to the module, so that no task names them, and says how to reach the server."""

from typing import Any

from ..module_utils.components.jupyter.service import TOKEN_FILE
from ..module_utils.core.findings import finding
from ..plugin_utils.core.action import Result
from ..plugin_utils.sources.delivery import SourceAction


class ActionModule(SourceAction):
    OPTIONS = {
        "service": {"type": "dict", "required": True},
        "image": {"type": "str"},
        "state": {"type": "str", "default": "started", "choices": ["started", "proved"]},
        "allow_restart": {"type": "bool", "default": False},
        "timeout": {"type": "int", "default": 300},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        result = self.with_sources("jupyter_service", token=self.wanted["jupyter_token"], **options)
        if result.get("proofs"):
            result["findings"] = [
                finding("jupyter-ready", "Jupyter is running.", fix=self._directions(options["service"]))
            ]
        return result

    def _directions(self, service: dict[str, Any]) -> str:
        host = self.resolve(self.variables.get("ansible_host") or self.variables["inventory_hostname"])
        ports = [service["port"]] + ([service["ssh_port"]] if service["ssh_keys"] else [])
        address = "127.0.0.1" if service["address"] == "0.0.0.0" else service["address"]
        forwards = " ".join(f"-L {port}:{address}:{port}" for port in ports)
        return (
            f"Run `ssh -N {forwards} {host}`, open http://localhost:{service['port']}, "
            f"and give the token from {TOKEN_FILE} on the node."
        )
