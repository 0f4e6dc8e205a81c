# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What containerd makes of its configuration files, for config versions 1 to 4."""

import os
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

from ...core.merge import merged
from ...core.versions import at_least
from ...system.host import Host
from . import config_text, toml_reader
from .config_text import Malformed, dig, table_at
from .wants import View

CRI_V1 = "cri"
CRI_V2 = "io.containerd.grpc.v1.cri"
CRI_V3 = "io.containerd.cri.v1.runtime"
IMAGES_V3 = "io.containerd.cri.v1.images"
CRI_NAMES = (CRI_V1, CRI_V2, CRI_V3, IMAGES_V3)
CONFIG_VERSIONS = (1, 2, 3, 4)
# Before this release, an imported file replaces a plugin's whole table.
MERGES_DEEPLY = "2.1"
MAX_FILES = 100


class Source(NamedTuple):
    path: str
    text: str
    data: Dict[str, Any]


class Unreadable(Exception):
    def __init__(self, error: Dict[str, Any]) -> None:
        super().__init__(error["reason"])
        self.error = error


def parsed(path: str, text: str) -> Source:
    data = toml_reader.loads(text)
    if data.get("version", 1) not in CONFIG_VERSIONS:
        raise Malformed("version must be a number from 1 to {0}".format(CONFIG_VERSIONS[-1]))
    for key, kind in (("imports", list), ("disabled_plugins", list), ("plugins", dict)):
        if not isinstance(data.get(key, kind()), kind):
            raise Malformed("{0} must be a {1}".format(key, "list" if kind is list else "table"))
    return Source(path, text, data)


def load_one(host: Host, path: str) -> Source:
    try:
        return parsed(path, config_text.read(host, path))
    except Malformed as error:
        raise Unreadable(error.at(path)) from None


def load(host: Host, root: str) -> List[Source]:
    """The root file and its imports, in the order in which containerd merges them."""
    sources: List[Source] = []
    pending = [root]
    while pending and len(sources) < MAX_FILES:
        path = pending.pop(0)
        if all(source.path != path for source in sources):
            sources.append(load_one(host, path))
            for pattern in sources[-1].data.get("imports", ()):
                pending += host.glob(os.path.normpath(os.path.join(os.path.dirname(path), str(pattern))))
    return sources


def version_in(source: Source, sources: List[Source]) -> int:
    return int(source.data.get("version") or sources[0].data.get("version") or 1)


def runtime_plugin(version: int) -> str:
    return {1: CRI_V1, 2: CRI_V2}.get(version, CRI_V3)


def place_of(setting: str, version: int) -> Tuple[str, ...]:
    """The plugin and the keys under which a view's setting stands."""
    if setting == "sandbox_image" and version >= 3:
        return (IMAGES_V3, "pinned_images", "sandbox")
    keys = {
        "runtimes": ("containerd", "runtimes"),
        "default_runtime": ("containerd", "default_runtime_name"),
        "cdi": ("enable_cdi",),
        "sandbox_image": ("sandbox_image",),
        "cni_bin_dir": ("cni", "bin_dir"),
        "cni_bin_dirs": ("cni", "bin_dirs"),
        "cni_conf_dir": ("cni", "conf_dir"),
    }
    return (runtime_plugin(version),) + keys[setting]


def holders(setting: str, sources: List[Source]) -> List[Source]:
    """The files that have the table of this setting's plugin."""
    return [
        item for item in sources if place_of(setting, version_in(item, sources))[0] in table_at(item.data, "plugins")
    ]


def effective(setting: str, sources: List[Source], release: Optional[str]) -> Any:
    counted = holders(setting, sources)
    value = None
    for source in counted if at_least(release or "0", MERGES_DEEPLY) else counted[-1:]:
        own = dig(source.data, "plugins", *place_of(setting, version_in(source, sources)))
        if own is not None:
            value = merged(value, own) if isinstance(value, dict) and isinstance(own, dict) else own
    return value


def view(sources: List[Source], release: Optional[str]) -> View:
    def setting(name: str) -> Any:
        return effective(name, sources, release)

    entries = setting("runtimes")
    cdi = at_least(release or "0", "2.0") if setting("cdi") is None else bool(setting("cdi"))
    return {
        **({"cdi": cdi} if at_least(release or "1.7", "1.7") else {}),
        "cri": not any(name in CRI_NAMES for item in sources for name in item.data.get("disabled_plugins", ())),
        "runtimes": runtimes_view(entries if isinstance(entries, dict) and entries else {"runc": {}}),
        "default_runtime": setting("default_runtime") or "runc",
        "sandbox_image": setting("sandbox_image"),
        "cni_bin_dir": setting("cni_bin_dir") or next(iter(setting("cni_bin_dirs") or ()), None),
        "cni_conf_dir": setting("cni_conf_dir"),
    }


def runtimes_view(entries: Dict[str, Any]) -> Dict[str, Dict[str, Any]]:
    return {
        name: {
            "binary": dig(entry, "options", "BinaryName"),
            "systemd_cgroup": bool(dig(entry, "options", "SystemdCgroup")),
        }
        for name, entry in entries.items()
    }


def summary(source: Source) -> Dict[str, Any]:
    """One file as the rules need it: its version, and the plugin tables in which it names an nvidia runtime."""
    named = [name for name in CRI_NAMES if dig(source.data, "plugins", name, "containerd", "runtimes", "nvidia")]
    return {"path": source.path, "version": source.data.get("version"), "nvidia_in": named}
