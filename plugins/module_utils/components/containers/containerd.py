# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Facts about containerd: the system's own, and those that k3s, RKE2 and k0s carry."""

import collections
import contextlib
import re
from typing import Any, Dict, List, Optional

from ...system.host import Host
from . import containerd_files, cri
from .config_text import dig, table_at
from .containerd_files import Source, Unreadable
from .units import Unit
from .wants import View, version_of, with_found

CONFIG = "/etc/containerd/config.toml"
SOCKET = "/run/containerd/containerd.sock"
# Where releases of nvidia-ctk leave their drop-in.
DROP_INS = ("/etc/containerd/conf.d/*.toml", "/etc/containerd/config.d/*.toml")
EMBEDDED_UNITS = {
    "k3s": ("k3s", "k3s-agent"),
    "rke2": ("rke2-server", "rke2-agent"),
    "k0s": ("k0sworker", "k0scontroller"),
}
CRI_TIMEOUT = 5


def facts(host: Host, unit: Unit) -> Dict[str, Any]:
    path = unit.option("--config", "-c") or CONFIG
    version = version_of(host, "containerd")
    result = dict(unit.facts(), version=version, config=path, error=None, configured=None, live=None)
    sources = _load(host, path, result)
    root = sources[0].data if sources else {}
    socket = unit.option("--address", "-a") or dig(root, "grpc", "address") or SOCKET
    if sources:
        result["configured"] = with_found(host, containerd_files.view(sources, version))
    if unit.active:
        result["live"] = _live(host, socket)
    tasks = host.glob((root.get("state") or "/run/containerd") + "/io.containerd.runtime.v*/*/*")
    return dict(
        result,
        socket=socket,
        files=[containerd_files.summary(source) for source in sources],
        unimported=_unimported(host, sources),
        running=len(tasks),
        namespaces=dict(collections.Counter(task.split("/")[-2] for task in tasks)),
    )


def embedded_facts(host: Host, name: str, unit: Unit) -> Dict[str, Any]:
    """These write containerd's file at each start, so the file is also what is in effect."""
    if name == "k0s":
        path, socket = "/etc/k0s/containerd.toml", "/run/k0s/containerd.sock"
    else:
        path = _data_folder(host, name, unit) + "/agent/etc/containerd/config.toml"
        socket = "/run/k3s/containerd/containerd.sock"
    result = dict(unit.facts(), version=None, config=path, socket=socket, error=None, configured=None, live=None)
    sources = _load(host, path, result)
    if sources and sources[0].text:
        result["configured"] = with_found(host, containerd_files.view(sources, None))
    return result


def _load(host: Host, path: str, result: Dict[str, Any]) -> List[Source]:
    try:
        return containerd_files.load(host, path)
    except Unreadable as unreadable:
        result["error"] = unreadable.error
    except PermissionError:
        host.could_not_check("containerd's configuration", "{0} needs root".format(path))
    return []


def _live(host: Host, socket: str) -> Optional[View]:
    try:
        config = cri.live_config(host.path(socket), CRI_TIMEOUT)
    except OSError as error:
        host.could_not_check("the running containerd", "{0}: {1}".format(socket, error))
        return None
    if config is None:
        return {"cri": False, "runtimes": {}}
    view = {
        "cri": True,
        "runtimes": containerd_files.runtimes_view(table_at(config, "containerd", "runtimes")),
        "default_runtime": dig(config, "containerd", "defaultRuntimeName"),
        "cdi": config.get("enableCDI"),
        "sandbox_image": config.get("sandboxImage"),
        "cni_bin_dir": dig(config, "cni", "binDir") or next(iter(dig(config, "cni", "binDirs") or ()), None),
        "cni_conf_dir": dig(config, "cni", "confDir"),
    }
    return {key: value for key, value in view.items() if value is not None}


def _unimported(host: Host, sources: List[Source]) -> List[str]:
    """Drop-ins with an nvidia runtime that containerd never reads."""
    read = {source.path for source in sources}
    found = []
    for path in [path for pattern in DROP_INS for path in host.glob(pattern) if sources and path not in read]:
        with contextlib.suppress(Unreadable, PermissionError):
            if containerd_files.summary(containerd_files.load_one(host, path))["nvidia_in"]:
                found.append(path)
    return found


def _data_folder(host: Host, name: str, unit: Unit) -> str:
    config = "/etc/rancher/{0}/config.yaml".format(name)
    texts = [host.read(path) or "" for path in [config] + host.glob(config + ".d/*.yaml")]
    named = re.findall(r"""(?m)^data-dir:\s*["']?([^\s"']+)""", "\n".join(texts))
    return unit.option("--data-dir", "-d") or (named[-1] if named else "/var/lib/rancher/" + name)
