# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The parameters of the module nvidia: what it takes, who sets them, and what the loaded one has."""

import difflib
import os
import re
import shlex
from typing import Dict, List, Mapping, Optional

from ...core.findings import Problem
from ...core.typed import TypedDict
from ...system import kernel, modules
from ...system.host import Host

FILE = "/etc/modprobe.d/gpufleet-nvidia.conf"
FOLDERS = ("/usr/lib/modprobe.d", "/lib/modprobe.d", "/usr/local/lib/modprobe.d", "/run/modprobe.d", "/etc/modprobe.d")
PREFIX = "NVreg_"
READS_BACK_AS = {"NVreg_RestrictProfilingToAdminUsers": "RmProfilingAdminOnly"}


class Option(TypedDict):
    place: str
    name: str
    value: str


class Parameters(TypedDict):
    # Empty while the node has no module.
    known: List[str]
    loaded: Dict[str, str]
    options: List[Option]


def collect(host: Host) -> Dict[str, Parameters]:
    shown = re.findall(r'(?m)^(\w+): "?(.*?)"?$', host.read("/proc/driver/nvidia/params") or "")
    # A file hides those of its name in the earlier folders.
    files = {os.path.basename(path): path for folder in FOLDERS for path in host.glob(folder + "/*.conf")}
    words = [
        (path, word)
        for _name, path in sorted(files.items())
        for line in re.findall(r"(?m)^\s*options\s+nvidia\s+(.*)", (host.read(path) or "").replace("\\\n", " "))
        for word in re.findall(r'(?:[^\s"]|"[^"]*")+', line)
    ]
    line = host.value("/proc/cmdline") or ""
    words += [("the kernel's command line", word) for word in re.findall(r"(?<!\S)nvidia\.(\S+)", line)]
    options = [
        Option(place=place, name=word.partition("=")[0], value=word.partition("=")[2].strip('"'))
        for place, word in words
    ]
    known = modules.parameter_names(host, modules.file_for(host, kernel.release(host)))
    return {"module_parameters": Parameters(known=known, loaded=dict(shown), options=options)}


def as_text(wanted: Mapping[str, str]) -> Optional[str]:
    quoted = {name: value if shlex.quote(value) == value else f'"{value}"' for name, value in wanted.items()}
    lines = [f"options nvidia {name}={value}\n" for name, value in sorted(quoted.items())]
    return "# Written by gpufleet.\n" + "".join(lines) if lines else None


def check(found: Parameters, wanted: Mapping[str, str]) -> None:
    """The kernel would pass over an unknown name with no more than a line in its log."""
    for name in (name for name in wanted if found["known"] and name not in found["known"]):
        near = difflib.get_close_matches(name, found["known"], 1, 0)[0]
        message = f"The module nvidia has no parameter {name}; the nearest is {near}."
        raise Problem("setting-invalid", message, ["It has: " + " ".join(found["known"])])
    others = [
        f"{option['place']}: {option['name']}={option['value']}"
        for option in found["options"]
        if option["place"] != FILE and not _same(option["value"], wanted.get(option["name"], option["value"]))
    ]
    if others:
        fix = "Take it out of that place, or out of nvidia_driver_module_params."
        raise Problem("site-file-in-the-way", "A parameter of the module has another value elsewhere.", others, fix)


def written(found: Parameters) -> Dict[str, str]:
    return {option["name"]: option["value"] for option in found["options"] if option["place"] == FILE}


def not_loaded(found: Parameters, wanted: Mapping[str, str]) -> List[str]:
    """The driver shows only some of them. For the others, our file stands for what it has."""
    lines = []
    for name, value in wanted.items() if found["loaded"] else ():
        shown = READS_BACK_AS.get(name, name.replace(PREFIX, "", 1))
        now = found["loaded"].get(shown, written(found).get(name, "not set"))
        lines += [] if _same(now, value) else [f"{name} is {now or 'empty'}, not {value}"]
    return lines


def _same(*values: str) -> bool:
    """The kernel reads numbers as C does, and shows them in decimal."""
    bases = ((r"0[xX][0-9a-fA-F]+", 16), (r"0[0-7]*", 8), (r"[1-9][0-9]*", 10))
    read = {next((int(text, base) for form, base in bases if re.fullmatch(form, text)), text) for text in values}
    return len(read) == 1
