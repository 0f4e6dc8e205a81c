# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writing a repository into a node's package manager."""

import contextlib
import glob
import os
from typing import Dict, List, Optional

from ..core.changes import Changes
from ..core.commands import require, run
from ..core.deleting import delete
from ..core.files import read_text
from ..core.findings import Problem
from ..core.ledger import read_bytes
from ..system import apt_entries
from .fetch import make_readable_folder
from .openpgp import Key, armored, read_keys
from .repositories import Repository, is_valid

APT = "/etc/apt"


def enrol_apt(repository: Repository, changes: Changes, renew: bool) -> None:
    key_path = "{0}/keyrings/{1}.asc".format(APT, repository.id)
    source_path = "{0}/sources.list.d/{1}.sources".format(APT, repository.id)
    architecture = require(run(["dpkg", "--print-architecture"])).stdout.strip()
    matches = apt_entries.matcher(repository.url, repository.fields["suite"], architecture)
    edits: Dict[str, str] = {}
    signers: List[Optional[str]] = []
    for path in apt_sources():
        text, found = apt_entries.without(read_text(path) or "", path.endswith(".sources"), matches)
        if found and path != source_path:
            edits[path] = text
            signers += found
    if len(set(signers)) == 1 and _holds_only_our_keys(repository, signers[0]):
        changes.remove(source_path)
    else:
        _write_key(repository, key_path, changes, renew)
        for path, text in edits.items():
            changes.edit(path, text)
        changes.write(source_path, repository.apt_source(key_path), 0o644)
    _keep(changes, "{0}/auth.conf.d/{1}.conf".format(APT, repository.id), repository.apt_login(), secret=True)
    # apt skips a file of preferences whose name has a dot, unless it ends in .pref.
    _keep(changes, "{0}/preferences.d/{1}.pref".format(APT, repository.id), repository.apt_pin())


def enrol_rpm(repository: Repository, changes: Changes, renew: bool) -> None:
    key_path = "/etc/pki/rpm-gpg/RPM-GPG-KEY-" + repository.id
    had_key = os.path.exists(key_path)
    renewed = _write_key(repository, key_path, changes, renew) and had_key
    source_path = "/etc/yum.repos.d/{0}.repo".format(repository.id)
    moved = _keep(changes, source_path, repository.rpm_source(key_path), secret=bool(repository.login))
    if changes.check_mode:
        return
    if renewed or moved:
        forget_metadata(repository.id)
    for key in _keys_at(repository, key_path):
        name = "gpg-pubkey-" + key.fingerprint[-8:].lower()
        imported = run(["rpm", "-q", name]).ok
        if not imported:
            changes.claim("rpm_keys", name)
        elif renewed:
            # rpm keeps the copy that it has, even when a newer one is imported.
            require(run(["rpm", "-e", "--allmatches", name]))
        if renewed or not imported:
            require(run(["rpm", "--import", key_path]), "repository-untrusted", "rpm does not accept the key.")
            changes.paths.append(name)


def forget_metadata(identifier: str) -> None:
    """dnf and yum keep a repository's lists, and their own copy of its key, until these are deleted."""
    hashed = "-" + "[0-9a-f]" * 16
    patterns = ["/var/cache/dnf/{0}" + hashed, "/var/cache/yum/*/*/{0}", "/var/lib/yum/repos/*/*/{0}"]
    for folder in [path for pattern in patterns for path in glob.glob(pattern.format(identifier))]:
        delete(folder)
    for suffix in (".solv", "-filenames.solvx", "-presto.solvx", "-updateinfo.solvx", "-other.solvx"):
        with contextlib.suppress(FileNotFoundError):
            os.unlink("/var/cache/dnf/" + identifier + suffix)


def _write_key(repository: Repository, path: str, changes: Changes, renew: bool) -> bool:
    keys = _keys_at(repository, path)
    usable = any(map(is_valid, keys))
    if changes.check_mode:
        return changes.edit(path, armored(keys) if usable else "key {0}\n".format(repository.fingerprints[0]), 0o644)
    if not usable:
        keys = repository.fetch_keys()
    elif renew:
        # The key at hand is still good, and whether the repository answers is the installation's concern.
        with contextlib.suppress(Problem):
            keys = repository.fetch_keys()
    make_readable_folder(os.path.dirname(path))
    return changes.edit(path, armored(keys), 0o644)


def _keep(changes: Changes, path: str, text: Optional[str], secret: bool = False) -> bool:
    return changes.remove(path) if text is None else changes.write(path, text, 0o600 if secret else 0o644, secret)


def apt_sources() -> List[str]:
    patterns = ("/sources.list", "/sources.list.d/*.list", "/sources.list.d/*.sources")
    return sorted(path for pattern in patterns for path in glob.glob(APT + pattern))


def _keys_at(repository: Repository, path: str) -> List[Key]:
    return repository.keys_in(read_bytes(path) or b"")


def _holds_only_our_keys(repository: Repository, signer: Optional[str]) -> bool:
    data = read_bytes(signer or "") or b""
    ours = repository.keys_in(data)
    return any(map(is_valid, ours)) and len(ours) == len(read_keys(data))
