# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to install packages, whichever manager the node has."""

import re
from typing import Any

from ..module_utils.core.findings import Problem, failure
from ..plugin_utils.core.action import Result
from ..plugin_utils.sources.addresses import package_artifact
from ..plugin_utils.sources.bundle import platform_key
from ..plugin_utils.sources.delivery import SourceAction


class ActionModule(SourceAction):
    OPTIONS = {
        "names": {"type": "list", "elements": "str", "required": True},
        "optional": {"type": "list", "elements": "str"},
        "vault": {"type": "dict"},
        "dkms_hooks": {"type": "bool"},
        "component": {"type": "str", "required": True},
        "hold": {"type": "bool", "default": False},
        "along": {"type": "list", "elements": "str"},
        "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
        "missing": {"type": "dict"},
        "may_remove": {"type": "list", "elements": "str"},
        "recommends": {"type": "bool"},
        "start_services": {"type": "bool"},
        "download_only": {"type": "bool"},
        "copy_to": {"type": "str"},
        "purge": {"type": "bool"},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        vault = options.pop("vault") or {"files": {}}
        if not options["names"] and not options["optional"]:
            return {"changed": False, "installed": [], "removed": [], "held": []}
        result = self._install(options)
        archived = [name for name in result.get("unavailable", ()) if name in vault["files"]]
        if not archived or self.bundle:
            return result
        names = [vault["files"][name] if name in archived else name for name in options["names"]]
        try:
            again = self._install(dict(options, names=names, keys=vault["keys"]))
        except Problem as problem:
            again = failure(problem)
        if not again.get("failed"):
            return again
        tried = [f"Tried the vault too: {vault['files'][name]}" for name in archived]
        result["findings"][0]["evidence"] += tried + [item["message"] for item in again.get("findings", ())]
        return result

    def _install(self, options: dict[str, Any]) -> Result:
        names, signed = [], []
        for name in map(str.strip, options["names"]):
            if not re.match(r"[\w/]", name) or name.endswith("-"):
                raise Problem("setting-invalid", f"'{name}' is not the name of a package.")
            artifact = package_artifact(name)
            if not artifact:
                names.append(name)
                continue
            file = self.download(artifact)
            if file.get("failed") or (self._task.check_mode and file["changed"]):
                return file
            names.append(file["path"])
            signed += [] if artifact["sha256"] else [file["path"]]
        return self._apply(dict(options, names=names, signed=signed))

    def _apply(self, arguments: dict[str, Any]) -> Result:
        platform, bundle = self.plan.get("platform"), self.bundle
        arguments["manager"] = platform and platform["package_manager"]
        arguments["lock_timeout"] = self.wanted.get("gpufleet_package_lock_timeout")
        if not bundle or arguments["state"] == "absent":
            return self.with_sources("packages", **arguments)
        if not platform:
            raise Problem(
                "setting-invalid", "With a bundle, the role preflight must run before packages are installed."
            )
        folder = f"packages/{platform_key(platform)}"
        files = [name.removeprefix(folder + "/") for name in bundle.under(folder)]
        return self.offering("packages", files, lambda name: bundle.file(f"{folder}/{name}"), **arguments)
