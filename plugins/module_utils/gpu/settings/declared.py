# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The inventory's settings as the node keeps them: {"format": 1, "gpus": {PCI address: Wanted}}."""

import json
from typing import Any, Dict, Mapping, Optional, cast

from ...core.files import read_text
from ...core.findings import Problem
from ...system.host import Host
from .wanted import Wanted

FILE = "/var/lib/gpufleet/gpu-settings.json"
# In the same form, by UUID: each value as it was before we first set it.
ORIGINALS = "/var/lib/gpufleet/gpu-settings-before.json"
PROGRAM = "/usr/local/sbin/gpufleet-gpu-settings"
FORMAT = 1
MIG_KEYS = ("mig", "instances", "layout")
MIG_MANAGERS = {
    "mig-parted": "/etc/systemd/system/*.wants/nvidia-mig-manager.service",
    "the GPU Operator": "/var/log/pods/*_nvidia-mig-manager-*",
}


def stored(path: str) -> Dict[str, Wanted]:
    text = read_text(path)
    try:
        content: Any = json.loads(text) if text is not None else {"format": FORMAT, "gpus": {}}
        if content["format"] != FORMAT:
            raise ValueError(f"it has format {content['format']}, and this release reads {FORMAT}")
        return dict(content["gpus"])
    except (ValueError, KeyError, TypeError) as error:
        raise Problem("file-unusable", f"{path} cannot be read.", [str(error)]) from None


def as_text(gpus: Mapping[str, Any]) -> str:
    return json.dumps({"format": FORMAT, "gpus": gpus}, indent=1, sort_keys=True) + "\n"


def current() -> Dict[str, Wanted]:
    return ours(stored(FILE), mig_manager(Host()))


def mig_manager(host: Host) -> Optional[str]:
    return next((name for name, pattern in MIG_MANAGERS.items() if host.glob(pattern)), None)


def ours(gpus: Mapping[str, Wanted], manager: Optional[str]) -> Dict[str, Wanted]:
    """Two managers of MIG would undo each other's work."""
    return {
        name: cast(Wanted, {key: value for key, value in wanted.items() if not (manager and key in MIG_KEYS)})
        for name, wanted in gpus.items()
    }
