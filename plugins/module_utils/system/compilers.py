# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The C compilers on the node."""

import re
from typing import Any, Dict, Optional, Tuple

from ..core.typed import TypedDict
from .host import Host

PATTERNS = (
    "/usr/bin/gcc",
    "/usr/bin/gcc-[0-9]*",
    "/usr/bin/gcc[0-9]*-gcc",
    "/usr/local/bin/gcc",
    "/opt/rh/*/root/usr/bin/gcc",
    "/usr/bin/clang",
    "/usr/bin/clang-[0-9]*",
)


class Compiler(TypedDict):
    path: str
    family: str
    version: str


def collect(host: Host) -> Dict[str, Any]:
    default = host.which("cc")
    found = []
    for path in ([default] if default else []) + [path for pattern in PATTERNS for path in host.glob(pattern)]:
        family, version = parse_compiler(host.run([path, "--version"]).stdout.partition("\n")[0])
        if version:
            found.append({"path": path, "family": family, "version": version})
    return {"compilers": found, "default_compiler": next((item for item in found if item["path"] == default), None)}


def parse_compiler(text: str) -> Tuple[Optional[str], Optional[str]]:
    """The family and version in a compiler's own description, such as `gcc-12 (Debian 12.2.0-14) 12.2.0`."""
    clang = re.search(r"clang version (\d+(?:\.\d+)+)", text)
    if clang:
        return "clang", clang.group(1)
    gcc = re.search(r"(?:gcc version|cc[\w.-]* \((?:[^()]|\([^()]*\))*\)) (\d+(?:\.\d+)+)", text)
    return ("gcc", gcc.group(1)) if gcc else (None, None)
