# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The fact cuda: the toolkits on disk. The "CUDA Version" of nvidia-smi belongs to the driver, and is not used."""

import re
from typing import Dict, List, Optional, cast

from ...core.findings import Finding
from ...core.typed import TypedDict
from ...core.versions import version_key
from ...system import libraries
from ...system.host import Host
from ...system.installer_log import explain_cuda
from . import host_compiler
from .on_path import is_on_path

DEFAULT = "/usr/local/cuda"
# The cuda role keeps this file in a toolkit until its installation has ended.
UNFINISHED = "/.gpufleet-unfinished"
PATTERNS = ("/usr/local/cuda*", "/opt/cuda*")
SYSTEM_HEADERS = ("/usr/include", "/usr/include/x86_64-linux-gnu", "/usr/include/aarch64-linux-gnu")
# library: its headers, and the macros that hold its version
VERSION_MACROS = {
    "cudnn": (("cudnn_version.h", "cudnn.h"), ("CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL")),
    "nccl": (("nccl.h",), ("NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH")),
}


class FoundToolkit(TypedDict):
    path: str
    version: str


class Cuda(TypedDict):
    toolkits: List[FoundToolkit]
    without_nvcc: List[str]
    # By toolkit, the gcc that we have given its nvcc.
    compilers: Dict[str, str]
    default: Optional[str]
    default_path: Optional[str]
    default_link: Optional[str]
    on_path: Optional[bool]
    cudnn: Optional[str]
    nccl: Optional[str]
    libraries: List[str]
    failed_install: Optional[Finding]


def unknown() -> Cuda:
    return cast(
        Cuda, dict(dict.fromkeys(Cuda.__annotations__), toolkits=[], without_nvcc=[], compilers={}, libraries=[])
    )


def collect(host: Host) -> Cuda:
    paths = {host.resolve(path) for pattern in PATTERNS for path in host.glob(pattern)}
    # A distribution's own toolkit package is spread over /usr.
    if host.resolve("/usr/bin/nvcc") == "/usr/bin/nvcc" and host.exists("/usr/bin/nvcc"):
        paths.add("/usr")
    versions = {path: toolkit_version(host, path) for path in sorted(paths) if not host.exists(path + UNFINISHED)}
    toolkits: List[FoundToolkit] = [{"path": path, "version": found} for path, found in versions.items() if found]
    default = versions.get(host.resolve(DEFAULT))
    return {
        "toolkits": sorted(toolkits, key=lambda toolkit: version_key(toolkit["version"])),
        "without_nvcc": [toolkit["path"] for toolkit in toolkits if not host.exists(toolkit["path"] + "/bin/nvcc")],
        "compilers": {path: host_compiler.given(host, path) for path in versions if host_compiler.given(host, path)},
        "default": default,
        "default_path": host.resolve(DEFAULT) if default else None,
        "default_link": host.resolve(DEFAULT) if host.exists(DEFAULT) else None,
        "on_path": is_on_path(host, host.resolve(DEFAULT)),
        "cudnn": _library_version(host, "cudnn"),
        "nccl": _library_version(host, "nccl"),
        "libraries": host.glob("/opt/gpufleet/cudnn-*") + host.glob("/opt/gpufleet/nccl-*"),
        "failed_install": None if toolkits else explain_cuda(host.read_end("/var/log/cuda-installer.log") or ""),
    }


def toolkit_version(host: Host, path: str) -> Optional[str]:
    """The version as NVIDIA's downloads name it (11.3.1, 10.2.89), or only the release (11.3) if no file says more."""
    version = parse_version_file(host.read(path + "/version.json") or host.read(path + "/version.txt") or "")
    if not version and host.exists(path + "/bin/nvcc"):
        version = parse_nvcc(host.run([path + "/bin/nvcc", "--version"]).stdout) or _release_in_header(host, path)
    return version


def _release_in_header(host: Host, path: str) -> Optional[str]:
    """For a toolkit whose nvcc belongs to a user, so that root does not run it."""
    found = re.search(r"^#define\s+CUDA_VERSION\s+(\d+)", host.read(path + "/include/cuda.h") or "", re.M)
    return "{0}.{1}".format(int(found.group(1)) // 1000, int(found.group(1)) % 1000 // 10) if found else None


def parse_version_file(text: str) -> Optional[str]:
    """version.json, which may be cut short, or version.txt."""
    match = re.search(r'(?:"cuda"\s*:\s*\{[^}]*?"version"\s*:\s*"|CUDA Version )(\d+)\.(\d+)(?:\.(\d+))?', text)
    if not match:
        return None
    major, minor, third = match.groups()
    # From CUDA 11 the third part of a version counts updates, but these files may give a build or a date instead.
    is_part_of_name = third and (int(major) < 11 or len(third) == 1)
    return ".".join((major, minor, third) if is_part_of_name else (major, minor))


def parse_nvcc(text: str) -> Optional[str]:
    match = re.search(r"release (\d+\.\d+)(?:, V(\d+\.\d+\.\d+))?", text)
    if not match:
        return None
    return match.group(2) if match.group(2) and version_key(match.group(1)) < (11,) else match.group(1)


def parse_header(library: str, text: str) -> Optional[str]:
    parts = [re.search(r"^\s*#\s*define\s+{0}\s+(\d+)".format(name), text, re.M) for name in VERSION_MACROS[library][1]]
    return ".".join(part.group(1) for part in parts if part) if all(parts) else None


def _library_version(host: Host, library: str) -> Optional[str]:
    """The library that programs load counts first; a header stands in where its file name has no version."""
    stem = "lib{0}.so.".format(library)
    cached = [path for name, path in libraries.loader_cache(host) if name.startswith(stem)]
    files = [host.resolve(path) for path in cached + host.glob(DEFAULT + "/lib64/" + stem + "*") if host.exists(path)]
    headers = [
        folder + "/" + name
        for folder in (DEFAULT + "/include",) + SYSTEM_HEADERS
        for name in VERSION_MACROS[library][0]
    ]
    versions = [libraries.version_of(path) for path in files]
    versions += [parse_header(library, host.read(path) or "") for path in headers]
    return next(filter(None, versions), None)
