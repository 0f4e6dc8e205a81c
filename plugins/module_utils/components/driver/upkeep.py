# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The state of what gpufleet keeps around a driver, so that a plan can tell when there is nothing to put right."""

import hashlib
import os
from typing import Dict, List, Optional

from ...core.typed import TypedDict
from ...system import kernel
from ...system.host import Host
from . import persistence
from .places import SUSPENDED

BLACKLIST = "/etc/modprobe.d/gpufleet-nouveau.conf"
FILES = (
    BLACKLIST,
    "/etc/modules-load.d/gpufleet-*.conf",
    "/etc/systemd/system/*nvidia-*.service",
    "/etc/systemd/system/multi-user.target.wants/*nvidia-*.service",
)


class Upkeep(TypedDict):
    # By path: a link's target, or the SHA-256 of a file that has the mode that we give.
    files: Dict[str, Optional[str]]
    # Whether the images of this kernel and of newer ones were made after the blacklist.
    initramfs_current: bool
    running_units: List[str]
    # Whether a run that unloaded the driver still has something to bring back.
    suspended: bool
    # Whether the packaged unit keeps persistence off, and nothing of ours corrects that.
    persistence_overruled: bool


def collect(host: Host) -> Dict[str, Optional[Upkeep]]:
    """Null only means that the role has to look for itself."""
    try:
        upkeep = Upkeep(
            files={path: _state(host, path) for pattern in FILES for path in host.glob(pattern)},
            initramfs_current=host.exists(BLACKLIST) and _is_initramfs_current(host),
            running_units=[path.rpartition(":")[2] for path in host.glob("/run/systemd/units/invocation:nvidia-*")],
            suspended=host.exists(SUSPENDED),
            persistence_overruled=persistence.is_overruled(host),
        )
    except OSError:
        return {"driver_upkeep": None}
    return {"driver_upkeep": upkeep}


def _state(host: Host, path: str) -> Optional[str]:
    if host.link_target(path) or os.stat(host.path(path)).st_mode & 0o7777 != 0o644:
        return host.link_target(path)
    return hashlib.sha256(host.read_bytes(path, 1 << 16) or b"").hexdigest()


def _is_initramfs_current(host: Host) -> bool:
    running = kernel.release_key(kernel.release(host))
    releases = [name for name in host.names_in("/lib/modules") if kernel.release_key(name) >= running]
    images = [path for name in releases for path in host.glob("/boot/init*-{0}*".format(name)) if "kdump" not in path]
    return all(os.path.getmtime(host.path(path)) >= os.path.getmtime(host.path(BLACKLIST)) for path in images)
