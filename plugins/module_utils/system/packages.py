# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The installed packages, from dpkg's status file or one rpm query."""

import fnmatch
import re
from typing import Any, Dict, List, NamedTuple, Optional

from ..core.files import read_text
from .host import Host, once

DPKG_STATUS = "/var/lib/dpkg/status"
VERSION_LOCKS = ("/etc/dnf/plugins/versionlock.list", "/etc/yum/pluginconf.d/versionlock.list")

_DPKG_FIELD = re.compile(r"\n(Package|Status|Version): (.*)")


class Database(NamedTuple):
    versions: Dict[str, str]
    held: List[str]
    # Unpacked, but their set-up was interrupted or failed.
    unfinished: List[str]


def collect(host: Host) -> Dict[str, Any]:
    found = database(host)
    return {"packages": found.versions, "held_packages": found.held, "unfinished_packages": found.unfinished}


@once
def database(host: Host) -> Database:
    if _uses_dpkg(host):
        return parse_dpkg_status(read_text(host.path(DPKG_STATUS), 64 << 20) or "")
    result = host.run(["rpm", "-qa", "--nodigest", "--nosignature", "--qf", r"%{NAME} %{VERSION}-%{RELEASE}\n"])
    if not result.ok:
        host.could_not_check("packages", " ".join(result.tail(1)) or "rpm failed.")
    pairs = re.findall(r"^(\S+) (\S+)$", result.stdout, re.M)
    # Of several kernels, the newest stays.
    versions = dict(sorted(pairs, key=lambda pair: [int(number) for number in re.findall(r"\d+", pair[1])]))
    locks = parse_version_locks("\n".join(host.read(path) or "" for path in VERSION_LOCKS))
    return Database(versions, sorted({name for lock in locks for name in fnmatch.filter(versions, lock)}), [])


def parse_dpkg_status(text: str) -> Database:
    found = Database({}, [], [])
    for paragraph in text.split("\n\n"):
        fields = dict(_DPKG_FIELD.findall("\n" + paragraph))
        status = fields.get("Status", "").split()
        if "Package" not in fields or len(status) != 3 or status[2] in ("not-installed", "config-files"):
            continue
        if status[2] in ("installed", "triggers-pending", "triggers-awaited"):
            found.versions[fields["Package"]] = fields.get("Version", "")
        else:
            found.unfinished.append(fields["Package"])
        if status[0] == "hold" and fields["Package"] not in found.held:
            found.held.append(fields["Package"])
    return found


def parse_version_locks(text: str) -> List[str]:
    """The names in `name-epoch:version-release.*` (dnf) and `epoch:name-version-release.*` (yum)."""
    return re.findall(r"^(?:\d+:)?([^#!\s]\S*)-[^-\s]+-[^-\s]+\s*$", text, re.M)


def owner_of_kernel(host: Host, release: str) -> Optional[str]:
    image = "/boot/vmlinuz-" + release
    if not _uses_dpkg(host):
        result = host.run(["rpm", "-qf", "--qf", r"%{NAME}\n", image])
        return result.stdout.split()[0] if result.ok and result.stdout.strip() else None
    for name in database(host).versions:
        if release in name and "headers" not in name:
            listed = host.read("/var/lib/dpkg/info/{0}.list".format(name)) or ""
            if name == "linux-image-" + release or image in listed.splitlines():
                return name
    return None


def last_change(host: Host, names: "re.Pattern[str]") -> Optional[str]:
    """When, and by which command, apt last upgraded one of those packages."""
    for paragraph in reversed((host.read_end("/var/log/apt/history.log") or "").split("\n\n")):
        fields = dict(re.findall(r"^([\w-]+): (.*)", paragraph, re.M))
        if any(names.match(name) for name in re.findall(r"(\S+):\w+ \(", fields.get("Upgrade", ""))):
            # Only the program: its options can hold a proxy's password.
            return "{0} by {1}".format(fields.get("Start-Date"), fields.get("Commandline", "apt").split(" ")[0])
    return None


def _uses_dpkg(host: Host) -> bool:
    return bool(host.read_bytes(DPKG_STATUS, 1))
