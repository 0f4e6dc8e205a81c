# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which NVIDIA libraries the dynamic loader finds."""

import os
import re
from typing import List, Optional, Tuple

from ..core.versions import version_key
from .host import Host, once

USUAL_FOLDERS = (
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib/aarch64-linux-gnu",
    "/usr/lib64",
    "/usr/lib",
    "/usr/local/nvidia/lib64",
    "/usr/lib/wsl/lib",
)
NVML = "libnvidia-ml.so.1"
CUDA = "libcuda.so.1"


@once
def loader_cache(host: Host) -> List[Tuple[str, str]]:
    """The name and path of each 64-bit library of NVIDIA's, in the loader's order."""
    pattern = r"^\s+(lib(?:nvidia-ml|cuda|cudnn|nccl)\.so\S*) \([^)]*64[^)]*\) => (.+)$"
    return re.findall(pattern, host.run(["ldconfig", "-p"]).stdout, re.M)


def find(host: Host, name: str) -> Optional[str]:
    """The file behind the first library of that name that a program would load."""
    asked_for = [folder + "/" + name for folder in _library_path(host)]
    cached = [path for known, path in loader_cache(host) if known == name]
    usual = [folder + "/" + name for folder in USUAL_FOLDERS]
    return next((host.resolve(path) for path in asked_for + cached + usual if host.exists(path)), None)


def version_of(path: Optional[str]) -> Optional[str]:
    """From the file's name. NVML's own error message drops the third part."""
    match = re.search(r"\.so\.(\d+(?:\.\d+)+)$", path or "")
    return match.group(1) if match else None


def nvml_versions(host: Host) -> List[str]:
    """More than one means that two installations have left files."""
    folders = set(USUAL_FOLDERS) | {os.path.dirname(host.resolve(path)) for _name, path in loader_cache(host)}
    files = [path for folder in folders for path in host.glob(folder + "/libnvidia-ml.so.*.*") if host.exists(path)]
    return sorted({version for version in map(version_of, files) if version}, key=version_key)


def stubs(host: Host) -> List[str]:
    """Each place that puts a toolkit's stub libraries on the loader's path."""
    found = ["ldconfig -p: " + path for _name, path in loader_cache(host) if "/stubs/" in path]
    found += ["LD_LIBRARY_PATH: " + folder for folder in _library_path(host) if folder.endswith("/stubs")]
    settings = [(path, r"^\s*/\S*(?:cuda|nvidia)\S*/stubs/?\s*$") for path in host.glob("/etc/ld.so.conf.d/*.conf")]
    for path in ["/etc/environment", "/etc/profile"] + host.glob("/etc/profile.d/*.sh"):
        settings.append((path, r"^[^#\n]*LD_LIBRARY_PATH=[^#\n]*/stubs\b.*"))
    for path, pattern in settings:
        found += ["{0}: {1}".format(path, line.strip()) for line in re.findall(pattern, host.read(path) or "", re.M)]
    return found


def _library_path(host: Host) -> List[str]:
    folders = host.environment.get("LD_LIBRARY_PATH", "").split(":")
    return [folder.rstrip("/") for folder in folders if folder.startswith("/")]
