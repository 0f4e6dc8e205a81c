# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Adds releases to the site's own gpufleet_catalog."""

from pathlib import Path
from typing import Any

from ..module_utils.core.findings import Problem
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.catalog import Catalog
from ..plugin_utils.report import terminal
from ..plugin_utils.sources.addresses import mirror_of, through_proxy
from ..plugin_utils.workflows import new_release, own_catalog

PRODUCTS = ("driver", "cuda", "cudnn")


class ActionModule(Action):
    _requires_connection = False

    def perform(self, options: dict[str, Any]) -> Result:
        settings = self.settings()
        asked = {name: version.strip() for name in PRODUCTS if (version := settings[f"gpufleet_add_{name}"])}
        if not asked or not settings["gpufleet_catalog_file"]:
            fix = (
                "Give gpufleet_catalog_file, and one of gpufleet_add_driver, gpufleet_add_cuda and gpufleet_add_cudnn."
            )
            raise Problem("setting-invalid", "add_release needs a release and a file to keep it in.", fix=fix)
        path = Path(settings["gpufleet_catalog_file"].strip()).expanduser().absolute()
        before = own_catalog.read(path)
        publisher, known = new_release.Publisher(mirror_of(settings)), Catalog(before)
        with through_proxy(settings):
            entries = [entry for item in asked.items() for entry in new_release.entries_for(*item, publisher, known)]
        after = own_catalog.with_entries(before, entries)
        if after != before and not self._task.check_mode:
            own_catalog.write(path, after)
        terminal.show("\n".join(f"{path}: {kind} {name} for {', '.join(new['files'])}" for kind, name, new in entries))
        return {"changed": after != before}
