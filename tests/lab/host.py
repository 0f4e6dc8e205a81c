"""The machine that runs the lab: its commands, its cache and its package mirror."""

import contextlib
import fcntl
import functools
import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
FILES = Path(__file__).resolve().with_name("files")
CACHE = Path(os.environ.get("GPUFLEET_LAB_CACHE") or "~/.cache/gpufleet-lab").expanduser().resolve()


class LabError(Exception):
    """The lab itself failed, as opposed to the product under test."""


def run(*argv, check=True, timeout=1800, input=None, **options):
    """Run a command on this machine and return its CompletedProcess, with text output."""
    argv = [str(word) for word in argv]
    if input is None:
        options.setdefault("stdin", subprocess.DEVNULL)
    try:
        done = subprocess.run(
            argv, capture_output=True, text=True, errors="replace", timeout=timeout, input=input, **options
        )
    except FileNotFoundError:
        raise LabError(f"{argv[0]} is not installed; the lab's packages are in tests/requirements/*.apt") from None
    if check and done.returncode:
        raise LabError(f"{' '.join(argv)} exited {done.returncode}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}")
    return done


def podman(*argv, **options):
    """Run podman with the lab's own settings, leaving the machine's configuration alone."""
    return run("podman", *argv, env=podman_environment(), **options)


def podman_environment():
    return {**os.environ, "CONTAINERS_CONF": str(Path(__file__).with_name("containers.conf"))}


def digest(*inputs):
    """A short hash of values; a Path stands for its content, or for every file below it."""
    state = hashlib.sha256()
    for item in inputs:
        if isinstance(item, Path):
            for path in sorted(item.rglob("*")) if item.is_dir() else [item]:
                if path.is_file() and "__pycache__" not in path.parts:
                    state.update(f"{path.relative_to(item)}\0{sha256(path)}".encode())
        else:
            state.update(repr(item).encode())
        state.update(b"\0")
    return state.hexdigest()[:12]


def sha256(path):
    state = hashlib.sha256()
    with open(path, "rb") as stream:
        while block := stream.read(1 << 20):
            state.update(block)
    return state.hexdigest()


@contextlib.contextmanager
def locked(name):
    """Hold a lock that every lab on this machine shares."""
    (CACHE / "locks").mkdir(parents=True, exist_ok=True)
    with open(CACHE / "locks" / name, "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name, inputs, build):
    """Return the folder that build(folder) filled for these inputs, building it at most once."""
    folder = CACHE / "built" / f"{name}-{digest(*inputs)}"
    if not folder.exists():
        with locked(folder.name):
            if not folder.exists():
                partial = folder.with_name(folder.name + ".partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir(parents=True)
                build(partial)
                partial.rename(folder)
    return folder


@functools.cache
def debian_mirror():
    """The Debian archive that this machine's apt uses, unless GPUFLEET_LAB_MIRROR names one."""
    if os.environ.get("GPUFLEET_LAB_MIRROR"):
        return os.environ["GPUFLEET_LAB_MIRROR"]
    targets = run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)").stdout
    found = re.search(r"^(https?://\S+/debian)/? (bookworm|trixie|stable)$", targets, re.MULTILINE)
    if not found:
        raise LabError("This machine's apt sources name no Debian archive. Set GPUFLEET_LAB_MIRROR to one.")
    return found[1]


def private_apt(state, source):
    """An apt-get command line with its own lists, which leaves the machine's alone."""
    (state / "lists/partial").mkdir(parents=True)
    (state / "sources.list").write_text(source + "\n")
    settings = [f"Dir::State={state}", f"Dir::Cache={state}", f"Dir::Etc::SourceList={state}/sources.list"]
    apt = ["apt-get", "-oDir::Etc::SourceParts=-", *(f"-o{setting}" for setting in settings)]
    run(*apt, "update")
    return apt
