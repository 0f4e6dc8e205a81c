# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The package manager's settings: repositories that cannot work, and updates that install themselves."""

import fnmatch
import re
from typing import Any, Dict, List, Optional, Tuple

from ..core.findings import redact
from .apt_entries import entries
from .host import Host

AUTOMATIC_UNITS = (
    ("dnf-automatic-install.timer", None),
    ("dnf-automatic.timer", "/etc/dnf/automatic.conf"),
    ("yum-cron.service", "/etc/yum/yum-cron.conf"),
)


def collect(host: Host) -> Dict[str, Any]:
    repo_files = host.glob("/etc/yum.repos.d/*.repo")
    return {
        "auto_updates": _unattended_upgrades(host) or _automatic_rpm_updates(host),
        "repository_conflicts": _conflicts(host),
        "retired_repositories": [path for path in repo_files if _uses_retired_mirror_list(host.read(path) or "")],
    }


def _conflicts(host: Host) -> List[str]:
    """apt takes a repository's key from its first entry that has one, and refuses a later entry that differs."""
    paths = ["/etc/apt/sources.list"] + host.glob("/etc/apt/sources.list.d/*")
    keys: Dict[Tuple[str, str], Tuple[str, str]] = {}
    found = []
    for path in (path for path in paths if path.endswith((".list", ".sources"))):
        for uri, suite, key in entries(host.read(path) or "", path.endswith(".sources")):
            repository = (uri.rstrip("/").partition("://")[2], suite)
            first_path, first_key = keys.get(repository, (path, key))
            if first_key != key:
                both = "{0} in {1}, and {2} in {3}".format(first_key, first_path, key or "no key", path)
                found.append(redact("{0} {1} is signed by {2}".format(uri, suite, both)))
            elif key:
                keys[repository] = (first_path, key)
    return found


def _uses_retired_mirror_list(text: str) -> bool:
    return any(
        re.search(r"^mirrorlist\s*=\s*https?://mirrorlist\.centos\.org", section, re.M)
        and not re.search(r"^(?:enabled\s*=\s*0|baseurl\s*=)", section, re.M)
        for section in re.split(r"(?m)^\[", text)
    )


def _unattended_upgrades(host: Host) -> Optional[Dict[str, Any]]:
    if not host.exists("/usr/bin/unattended-upgrade"):
        return None
    paths = [path for path in host.glob("/etc/apt/apt.conf.d/*") if re.search(r"/[\w-]+$|\.conf$", path)]
    text = re.sub(r"(?m)^\s*(?://|#).*|\s//.*", "", "\n".join(host.read(path) or "" for path in paths))
    periodic = dict(re.findall(r'APT::Periodic::(Enable|Unattended-Upgrade)\s+"(\w+)"', text))
    masked = host.link_target("/etc/systemd/system/apt-daily-upgrade.timer") == "/dev/null"
    if masked or periodic.get("Enable") == "0" or periodic.get("Unattended-Upgrade", "0") == "0":
        return None
    lists = re.findall(r'Package-Blacklist(?:\s*\{((?:"[^"]*"|[^}"])*)\}|::\s*("[^"]*"))', text)
    return {"tool": "unattended-upgrades", "exempt": re.findall(r'"([^"]+)"', " ".join(map("".join, lists)))}


def _automatic_rpm_updates(host: Host) -> Optional[Dict[str, Any]]:
    for unit, path in AUTOMATIC_UNITS:
        applies = not path or re.search(r"^apply_updates\s*=\s*(?:yes|true|1)", host.read(path) or "", re.M | re.I)
        if applies and host.glob("/etc/systemd/system/*.wants/" + unit):
            text = "\n".join(host.read(name) or "" for name in ("/etc/dnf/dnf.conf", "/etc/yum.conf", path) if name)
            globs = " ".join(re.findall(r"^exclude(?:pkgs)?\s*=(.*)", text, re.M)).replace(",", " ").split()
            return {"tool": unit.partition(".")[0], "exempt": [fnmatch.translate(glob) for glob in globs]}
    return None
