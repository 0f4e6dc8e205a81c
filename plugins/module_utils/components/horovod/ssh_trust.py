# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""SSH between the nodes for one user. Each node makes its own key, and only public halves travel."""

import contextlib
import glob
import hashlib
import os
import pwd
import re
import shutil
from typing import Any, Dict, Iterator, List, Optional, Set

from ...builds.layout import MPI_SETTINGS, read_json
from ...core import commands
from ...core.changes import Changes
from ...core.deleting import delete, mount_points
from ...core.files import locked, write_atomically
from ...core.findings import Problem
from .allreduce import host_of

RECORD = MPI_SETTINGS + "/peers.json"
KEYS = MPI_SETTINGS + "/keys"
KNOWN_HOSTS = MPI_SETTINGS + "/known_hosts"
CLIENT_SETTINGS = "/etc/ssh/ssh_config.d/gpufleet-mpi.conf"
# Beside authorized_keys: a file for each node that uses this home, with the node's key.
RESIDENTS = "gpufleet-nodes"
TAG = "gpufleet-mpi"
LIMITS = "no-agent-forwarding,no-port-forwarding,no-X11-forwarding"
_KEY = re.compile(r"[\w@.-]+ [A-Za-z0-9+/]+={0,2}")


def account(user: str) -> pwd.struct_passwd:
    try:
        return pwd.getpwnam(user)
    except KeyError:
        raise Problem("setting-invalid", "horovod_user is {0}, and the node has no such user.".format(user)) from None


def own_keys(user: str, changes: Changes) -> Dict[str, Any]:
    """Kept outside the home, which nodes may share."""
    owner, path = account(user), os.path.join(KEYS, user)
    if not os.path.exists(path):
        changes.paths.append(path)
        if changes.check_mode:
            return {}
        changes.claim("trees", KEYS)
        os.makedirs(KEYS, 0o755, exist_ok=True)
        commands.require(commands.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", TAG, "-f", path]))
    if os.stat(path).st_uid != owner.pw_uid and not changes.check_mode:
        os.chown(path, owner.pw_uid, owner.pw_gid)
    return {
        "public_key": _public(path + ".pub"),
        "host_keys": [_public(item) for item in sorted(glob.glob("/etc/ssh/ssh_host_*.pub"))],
    }


def trust(user: str, peers: List[Dict[str, Any]], retired: List[str], changes: Changes) -> None:
    """`retired` holds the keys of nodes that have left the inventory."""
    peers = [peer for peer in peers if peer["user"] == user and _KEY.fullmatch(peer["public_key"] or "")]
    known = [
        "{0} {1}\n".format(host_of(peer), key) for peer in peers for key in peer["host_keys"] if _KEY.fullmatch(key)
    ]
    changes.write(KNOWN_HOSTS, "".join(known))
    if peers:
        lines = [
            "# Written by gpufleet.",
            "Match localuser {0} host {1}".format(user, ",".join(host_of(peer) for peer in peers)),
            "    IdentityFile " + os.path.join(KEYS, user),
            "    GlobalKnownHostsFile {0} /etc/ssh/ssh_known_hosts".format(KNOWN_HOSTS),
        ]
        changes.write(CLIENT_SETTINGS, "\n".join(lines) + "\n")
    _authorize(user, [_entry(peer) for peer in peers], retired, changes)


def withdraw_recorded(changes: Changes) -> None:
    user = read_json(RECORD).get("user")
    if user:
        withdraw(user, changes)


def withdraw(user: str, changes: Changes) -> None:
    with contextlib.suppress(KeyError):
        _authorize(pwd.getpwnam(user).pw_name, [], [_public(os.path.join(KEYS, user) + ".pub")], changes)
    for path in (CLIENT_SETTINGS, KNOWN_HOSTS):
        changes.remove(path)
    # Deleted outright: the ledger would keep a copy of the private key.
    for path in glob.glob(glob.escape(os.path.join(KEYS, user)) + "*"):
        if os.path.basename(path) in (user, user + ".pub"):
            changes.paths.append(path)
            if not changes.check_mode:
                os.unlink(path)


def with_entries(text: str, entries: List[str]) -> str:
    """An authorized_keys file with these as our only lines. The user's own stay as they are."""
    lines = text.splitlines(keepends=True)
    ours = [line.strip() for line in lines if line.rstrip().endswith(" " + TAG)]
    if ours == entries:
        return text
    kept = "".join(line for line in lines if not line.rstrip().endswith(" " + TAG))
    return kept + ("\n" if kept and not kept.endswith("\n") else "") + "".join(entry + "\n" for entry in entries)


def _entry(peer: Dict[str, Any]) -> str:
    source = 'from="{0}",'.format(host_of(peer)) if peer["address"] else ""
    return "{0}{1} {2} {3}".format(source, LIMITS, peer["public_key"], TAG)


def _authorize(user: str, entries: List[str], retired: List[str], changes: Changes) -> None:
    """As the user: root may be squashed on a shared home, and must not follow a link that the user has made."""
    owner, own_key = account(user), _public(os.path.join(KEYS, user) + ".pub")
    with _as(owner), contextlib.ExitStack() as stack:
        path = os.path.realpath(os.path.join(owner.pw_dir, ".ssh", "authorized_keys"))
        folder = os.path.join(owner.pw_dir, ".ssh", RESIDENTS)
        if not entries and not os.path.exists(path):
            return
        if not changes.check_mode:
            os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
            stack.enter_context(locked(folder + "/.lock", 120))
        before = _read(path)
        residents = {_public(file) for file in glob.glob(glob.escape(folder) + "/*")}
        after = with_entries(before or "", _with_others(before or "", entries, residents, retired, _is_mounted(path)))
        if after != (before or ""):
            changes.paths.append(path)
        if changes.check_mode:
            return
        if after != (before or ""):
            if before and TAG not in before and not os.path.exists(path + ".before-gpufleet"):
                shutil.copy(path, path + ".before-gpufleet")
            write_atomically(path, after.encode("utf-8", "surrogateescape"), 0o600)
        for key in retired:
            delete(_resident_file(folder, key))
        if entries and own_key not in residents:
            write_atomically(_resident_file(folder, own_key), own_key.encode())
        if not glob.glob(glob.escape(folder) + "/*"):
            delete(folder)


def _with_others(text: str, entries: List[str], residents: Set[str], retired: List[str], mounted: bool) -> List[str]:
    """Nodes that share a home share this file, so the lines of those that still live there stay."""
    lines = [line.strip() for line in text.splitlines() if line.rstrip().endswith(" " + TAG)]
    # Release 1.0 kept no list of residents, and any home on a file system of its own may have some.
    staying = (residents or (set(map(_key_in, lines)) if mounted else set())) - set(retired)
    # A resident that is leaving cannot know which other keys those that stay rely on.
    if staying and not entries:
        staying = set(map(_key_in, lines)) - set(retired)
    others = [line for line in lines if _key_in(line) in staying - set(map(_key_in, entries))]
    return lines if set(lines) == set(entries + others) else entries + others


def _key_in(line: str) -> str:
    return " ".join(line.split()[-3:-1])


def _resident_file(folder: str, key: str) -> str:
    return os.path.join(folder, hashlib.sha256(key.encode()).hexdigest()[:16])


def _is_mounted(path: str) -> bool:
    return any(path.startswith(point + "/") for point in mount_points())


@contextlib.contextmanager
def _as(owner: pwd.struct_passwd) -> Iterator[None]:
    uid, gid, groups = os.geteuid(), os.getegid(), os.getgroups()
    if uid == owner.pw_uid:
        yield
        return
    os.setgroups([owner.pw_gid])
    os.setegid(owner.pw_gid)
    os.seteuid(owner.pw_uid)
    try:
        yield
    finally:
        os.seteuid(uid)
        os.setegid(gid)
        os.setgroups(groups)


def _read(path: str) -> Optional[str]:
    """Only a missing file counts as empty; one that cannot be read must not be replaced."""
    try:
        with open(path, encoding="utf-8", errors="surrogateescape", newline="") as stream:
            return stream.read()
    except FileNotFoundError:
        return None


def _public(path: str) -> str:
    return " ".join((_read(path) or "").split()[:2])
