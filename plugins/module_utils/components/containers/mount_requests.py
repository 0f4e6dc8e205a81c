# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Having NVIDIA's runtime take a container's GPUs from its mounts, which an image cannot set as it can a variable."""

import re
from typing import List, Sequence

RUNTIME_CONFIG = "/etc/nvidia-container-runtime/config.toml"
FOLDER = "/var/run/nvidia-container-devices"
SETTINGS = {
    "accept-nvidia-visible-devices-as-volume-mounts": "true",
    "accept-nvidia-visible-devices-envvar-when-unprivileged": "false",
}


def are_on(config: str) -> bool:
    return all(re.search(r"(?m)^\s*{0}\s*=\s*{1}\b".format(*setting), config) for setting in SETTINGS.items())


def switched_on(config: str) -> str:
    """The keys belong to no table, so they go to the top."""
    if are_on(config):
        return config
    kept = [line for line in config.splitlines(True) if line.partition("=")[0].strip() not in SETTINGS]
    return "".join(["{0} = {1}\n".format(*setting) for setting in sorted(SETTINGS.items())] + kept)


def ctr_arguments(devices: Sequence[str]) -> List[str]:
    mount = "--mount=type=bind,src=/dev/null,dst={0}/{1},options=rbind:ro"
    return [mount.format(FOLDER, device) for device in devices or ["all"]]
