# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the fact modules share."""

from typing import Any, Callable, Dict, Mapping

from ..core.findings import Problem
from ..core.outcome import finish
from .host import DEFAULT_TIMEOUT, Host, gather

ARGUMENTS = {"timeout": {"type": "float", "default": DEFAULT_TIMEOUT}}


def report(module: Any, read: Callable[[Host], Mapping[str, Any]]) -> None:
    """End a module with the facts that `read` returns."""

    def work() -> Dict[str, Any]:
        if not 0 < module.params["timeout"] <= 3600:
            raise Problem("setting-invalid", "timeout must be more than 0 and at most 3600 seconds.")
        host = Host(timeout=module.params["timeout"])
        return {"changed": False, "ansible_facts": read(host), "unchecked": dict(host.unchecked)}

    finish(module, work)


def report_one(module: Any, key: str, collect: Callable[[Host], Any]) -> None:
    report(module, lambda host: {key: gather(host, {key: collect}).get(key)})
