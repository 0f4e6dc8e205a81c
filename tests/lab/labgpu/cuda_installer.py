"""A stand-in for the program inside a CUDA runfile, 9.2 to 13, with the side effects that matter."""

import ctypes
import json
import os
import shutil
import sys

from .state import Exit, call, link, numbers, pause, slurp, write

COMMON = "silent toolkit driver override toolkitpath= tmpdir= no-opengl-libs no-drm kernel-source-path="
NEWEST_GCC = (
    ((10, 0), 7),
    ((10, 2), 8),
    ((11, 0), 9),
    ((11, 4), 10),
    ((11, 8), 11),
    ((12, 3), 12),
    ((12, 6), 13),
    ((12, 9), 14),
)


def newest_gcc(release):
    return next((gcc for last, gcc in NEWEST_GCC if release <= last), 15)


def parse(arguments, release):
    known = COMMON.split()
    known += ["installpath=", "defaultroot=", "librarypath=", "no-man-page"] if release >= (10, 1) else ["verbose"]
    known += ["samples", "samplespath="] if release < (11, 6) else []
    options = {}
    for word in arguments:
        flag, equals, value = word.partition("=")
        if not flag.startswith("--") or flag[2:] + equals not in known:
            raise Exit("Unknown option: " + word)
        options[flag[2:]] = value
    if "silent" not in options:
        raise Exit("stand-in: without --silent the original would wait for an answer")
    return options


def check(options, release, log):
    if release < (10, 1) and not shutil.which("perl"):
        raise Exit("./cuda-installer.pl: perl: not found", 127)
    if release >= (10, 1):
        try:
            ctypes.CDLL("libxml2.so.2")
        except OSError:
            raise Exit("./cuda-installer: error while loading shared libraries: libxml2.so.2", 127) from None
    if "override" not in options:
        status, found = call("gcc", "-dumpversion")
        newest = newest_gcc(release)
        if status or numbers(found)[0] > newest:
            write(log, "[ERROR]: %s\n" % ("Missing gcc" if status else "unsupported compiler version: " + found))
            raise Exit(" Failed to verify gcc version. See log at %s for details." % log)
    if "driver" in options or "toolkit" not in options:
        write(log, "[ERROR]: Install of driver component failed.\n")
        raise Exit(" Installation failed. See log at %s for details." % log)


def main(arguments):
    package = os.path.dirname(os.path.abspath(sys.argv[0]))
    release = numbers(json.loads(slurp(package + "/stand-in.json"))["version"])[:2]
    options = parse(arguments, release)
    log = "/var/log/cuda-installer.log" if release >= (10, 1) else "/tmp/cuda_install_%d.log" % os.getpid()
    check(options, release, log)
    target = (options.get("installpath") or options.get("toolkitpath") or "/usr/local/cuda-%d.%d" % release).rstrip("/")
    os.makedirs(target, exist_ok=True)
    # nvcc comes before the libraries, so that a killed run leaves a toolkit that only looks complete.
    call("cp", "-a", package + "/toolkit/bin", target)
    pause("toolkit")
    status, output = call("cp", "-a", package + "/toolkit/.", target)
    if status:
        raise Exit(output)
    if os.path.islink("/usr/local/cuda") or not os.path.exists("/usr/local/cuda"):
        link(target + "/", "/usr/local/cuda")
    if release >= (10, 1):
        libraries = os.path.join(target, os.readlink(target + "/lib64"))
        write("/etc/ld.so.conf.d/cuda-%d-%d.conf" % release, libraries + "\n")
        call("ldconfig")
    write(log, "[INFO]: Installed the toolkit in %s\n" % target)
    print("Driver:   Not Selected\nToolkit:  Installed in %s/\n" % target)
    print("***WARNING: Incomplete installation! This installation did not install the CUDA Driver.")
