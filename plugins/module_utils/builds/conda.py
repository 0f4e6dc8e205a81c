# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A conda prefix, installed only from an explicit list with hashes."""

import glob
import json
import os
import re
from typing import Any, Dict, Optional, Sequence

from ..core import commands
from ..core.files import read_text, write_atomically
from ..core.findings import Problem
from ..sources.mirror import mirrored
from .job import Job
from .locks import entries, hashes_hold

KIND = "environment-build-failed"
CHANNEL = "conda-forge"
EXPLICIT = "@EXPLICIT"
_ENTRY = re.compile(r"\S+/([\w-]+/[\w.+!-]+#[0-9a-f]{64})")
_LOGIN = re.compile(r"//[^/]+@")
TOO_OLD = "If the evidence is about the list's hashes, install micromamba: an older conda knows only MD5."


def create(
    job: Job, conda: str, prefix: str, wanted: Sequence[str], lock: Optional[str], network: Dict[str, Any]
) -> str:
    """Returns the lock. Without one, the channel is asked what is wanted, and is believed."""
    usual, env = _channel_alias(conda), dict(network["environment"])
    alias = (network["conda_mirror"] or mirrored(usual, network["mirror"])).rstrip("/")
    if alias != usual:
        # In the environment, not on the command line, which conda copies into the prefix's history.
        env.update(CONDA_CHANNEL_ALIAS=alias, MAMBA_CHANNEL_ALIAS=alias)
    env.update(CONDA_PKGS_DIRS=os.path.join(job.work, "conda"), MAMBA_ROOT_PREFIX=job.work)
    env.update(CONDA_REGISTER_ENVS="false", MAMBA_REGISTER_ENVS="false")
    command = [conda, "create", "--yes", "--prefix", prefix]
    if not lock:
        solve = ["--dry-run", "--json", "--override-channels", "--channel", CHANNEL]
        lock = explicit_list(json.loads(job.ask(command + solve + list(wanted), KIND, env)), usual)
    listed = os.path.join(job.work, "explicit.txt")
    write_atomically(listed, through(alias, lock).encode(), 0o600)
    with hashes_hold():
        job.step("conda", command + ["--file", listed], KIND, env, fix=TOO_OLD)
    _forget_login(prefix, alias)
    return lock


def explicit_list(solution: Dict[str, Any], alias: str) -> str:
    """In the order of installation, and at the channel's usual address, so that it serves behind any mirror."""
    files = {record["name"]: record for record in solution["actions"]["FETCH"]}
    lines = [
        "{0}/{1}/{subdir}/{fn}#{sha256}".format(alias, CHANNEL, **files[record["name"]])
        for record in solution["actions"]["LINK"]
    ]
    return "\n".join([EXPLICIT] + lines) + "\n"


def through(alias: str, lock: str) -> str:
    lines = [EXPLICIT]
    for line in entries(lock):
        entry = _ENTRY.fullmatch(line)
        if entry:
            lines.append("{0}/{1}/{2}".format(alias, CHANNEL, entry.group(1)))
        elif line != EXPLICIT:
            raise Problem("lock-unusable", "A line of the conda lock is no address with a SHA-256.", [line])
    return "\n".join(lines) + "\n"


def _forget_login(prefix: str, alias: str) -> None:
    """conda notes where each package came from, and every user can read that."""
    login = _LOGIN.search(alias)
    for path in glob.glob(glob.escape(prefix) + "/conda-meta/*") if login else ():
        text = read_text(path, 64 << 20) or ""
        if login and login.group() in text:
            write_atomically(path, text.replace(login.group(), "//").encode())


def _channel_alias(conda: str) -> str:
    said = commands.require(commands.run([conda, "info", "--json"], 120, {"CONDA_CHANNELS": CHANNEL}), KIND)
    urls = [url for url in json.loads(said.stdout)["channels"] if "/{0}/".format(CHANNEL) in url]
    if not urls:
        raise Problem(KIND, "conda does not say where {0} is.".format(CHANNEL))
    # It masks a login, and adds its own again when it downloads.
    return _LOGIN.sub("//", urls[0].split("/{0}/".format(CHANNEL))[0])
