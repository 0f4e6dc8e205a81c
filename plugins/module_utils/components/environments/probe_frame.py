# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the probes of PyTorch and JAX share. It runs in the Python under test, and prints marked lines of JSON."""

import ctypes
import glob
import json
import os
import re
import sys
from typing import Any, Callable, Dict, Iterable, List, Optional

MARK = "gpufleet-probe "
_SONAME = re.compile(r"lib[\w.-]+?\.so\.\d+")


def driver_cuda() -> Optional[int]:
    """The major version of the newest CUDA that the driver runs, as this process sees it."""
    version = ctypes.c_int()
    try:
        ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(version))
    except (OSError, AttributeError):
        return None
    return version.value // 1000 or None


def shadows(paths: Iterable[str]) -> List[str]:
    """Those of the files that have the name of a CUDA library which the environment brings itself."""
    own = [path for folder in sys.path if folder for path in glob.glob(glob.escape(folder) + "/nvidia/*/lib/*.so.*")]
    names, files = set(map(os.path.basename, own)), set(map(os.path.realpath, own))
    named = [(path, _SONAME.match(os.path.basename(path))) for path in set(paths)]
    return sorted(
        path for path, name in named if name and name.group() in names and os.path.realpath(path) not in files
    )


def on_the_loaders_path() -> List[str]:
    folders = filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    first: Dict[str, str] = {}
    for path in [path for folder in folders for path in glob.glob(glob.escape(folder) + "/lib*.so.*")]:
        if _SONAME.fullmatch(os.path.basename(path)):
            first.setdefault(os.path.basename(path), path)
    return list(first.values()) + os.environ.get("LD_PRELOAD", "").replace(":", " ").split()


def loaded() -> List[str]:
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as stream:
        return [line[line.index("/") :].rstrip() for line in stream if "/" in line]


def installed_version(package: str) -> Optional[str]:
    records = [path for folder in sys.path for path in glob.glob(glob.escape(folder) + "/" + package + "-*.dist-info")]
    return records[0].rpartition(package + "-")[2][: -len(".dist-info")] if records else None


def described(error: Exception) -> str:
    return "{0}: {1}".format(type(error).__name__, str(error)[:2000])


def say(record: Dict[str, Any]) -> None:
    sys.stdout.write("\n" + MARK + json.dumps(record) + "\n")
    sys.stdout.flush()


def main(make_probe: Callable[[], Any]) -> None:
    """It speaks after each stage, since a wrong library can end the process without a word."""
    options = json.loads(sys.argv[1])
    record: Dict[str, Any] = {"python": "{0}.{1}".format(*sys.version_info), "build": None, "error": None, "gpus": []}
    record.update(has_pip=any(os.path.isdir(folder + "/pip") for folder in sys.path if folder), finished=False)
    record.update(version=installed_version(options["package"]), driver_cuda=driver_cuda())
    record.update(shadows=[], may_shadow=shadows(on_the_loaders_path()))
    say(record)
    try:
        probe = make_probe()
        record.update(build=probe.build(), shadows=shadows(loaded()))
        say(record)
        for gpu in probe.gpus():
            try:
                record["gpus"].append({"results": probe.compute(gpu, options["inputs"], options["rate"])})
            except Exception as error:
                record["gpus"].append({"error": described(error)})
    except Exception as error:
        record["error"] = described(error)
    say(dict(record, shadows=shadows(loaded()), finished=True))
