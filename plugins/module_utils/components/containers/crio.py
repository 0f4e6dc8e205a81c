# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""CRI-O: its facts, and the drop-in that gives it the NVIDIA runtime."""

import contextlib
import json
from typing import Any, Dict

from ...core.merge import merged
from ...system.host import Host
from . import config_text, toml_reader
from .config_text import Malformed, dig, table_at
from .units import Unit
from .wants import View, Want, version_of, with_found

CONFIG = "/etc/crio/crio.conf"
FOLDER = "/etc/crio/crio.conf.d"
DROP_IN = FOLDER + "/99-nvidia.toml"


def facts(host: Host, unit: Unit) -> Dict[str, Any]:
    result = dict(unit.facts(), version=version_of(host, "crio"), config=DROP_IN, socket="/var/run/crio/crio.sock")
    result.update(error=None, configured=None, live=None)
    config: Dict[str, Any] = {}
    for path in [CONFIG] + host.glob(FOLDER + "/*"):
        try:
            config = merged(config, toml_reader.loads(config_text.read(host, path)))
        except Malformed as error:
            return dict(result, error=error.at(path))
        except PermissionError:
            host.could_not_check("CRI-O's configuration", "{0} needs root".format(path))
            return result
    result["configured"] = with_found(host, _view(config))
    if unit.active:
        status = host.run(["crio", "status", "config"])
        with contextlib.suppress(Malformed):
            result["live"] = _view(toml_reader.loads(status.stdout)) if status.ok else None
        if not result["live"]:
            host.could_not_check("the running CRI-O", "crio status config gave no configuration")
    return result


def default_entry(view: View) -> Dict[str, Any]:
    """The runtime that pods use when they name none, or another one if that is NVIDIA's."""
    others = {name: entry for name, entry in view["runtimes"].items() if name != "nvidia"}
    return others.get(view["default_runtime"]) or next(iter(others.values()), {})


def drop_in(want: Want, have: View) -> str:
    lines = ["# Written by gpufleet."]
    if "nvidia" in (want.get("default_runtime"), have["default_runtime"]):
        lines += ["[crio.runtime]", 'default_runtime = "nvidia"', ""]
    lines += ["[crio.runtime.runtimes.nvidia]", "runtime_path = " + json.dumps(want["nvidia"]), 'runtime_type = "oci"']
    monitor = default_entry(have).get("monitor")
    if monitor:
        lines.append("monitor_path = " + json.dumps(monitor))
    return "\n".join(lines) + "\n"


def _view(config: Dict[str, Any]) -> View:
    return {
        "runtimes": {
            name: {"binary": dig(entry, "runtime_path"), "monitor": dig(entry, "monitor_path")}
            for name, entry in table_at(config, "crio", "runtime", "runtimes").items()
        },
        "default_runtime": dig(config, "crio", "runtime", "default_runtime"),
    }
