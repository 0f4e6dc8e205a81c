# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What DKMS has registered of NVIDIA's driver. Its tree is read directly, since `dkms status` takes seconds."""

import os
import re
from typing import Any, Dict, List, Optional

from ..core.findings import Finding
from .host import Host, once
from .installer_log import explain_build

TREE = "/var/lib/dkms"
# Not nvidia-fs or nvidia-peer-memory, which are products of their own.
DRIVER_NAME = re.compile(r"nvidia(?:-(?:srv|server|open|current|tesla|legacy|beta|\d+(?:xx)?))*$")

_STATUS_LINE = re.compile(
    r"(?P<module>[\w.+-]+)(?:/|, )(?P<version>[^\s,:]+)(?:, (?P<kernel>[^\s,]+), [^\s,:]+)?: "
    r"(?P<state>installed-weak|installed|built|added|broken)"
)
_MISSING_CONF = re.compile(r"File: \S*/(?P<module>[^/\s]+)/(?P<version>[^/\s]+)/source/dkms\.conf does not exist")


@once
def registered(host: Host) -> List[Dict[str, Any]]:
    if _has_moved_tree(host) or (host.exists(TREE) and not os.access(host.path(TREE), os.R_OK | os.X_OK)):
        return _ask_dkms(host)
    return [
        entry
        for module in filter(DRIVER_NAME.match, host.names_in(TREE))
        for version in host.names_in("{0}/{1}".format(TREE, module))
        if version[0].isdigit()
        for entry in _entries(host, module, version)
    ]


def failed_build(host: Host, release: Optional[str]) -> Optional[Finding]:
    """Why the last build for that kernel failed. DKMS leaves build/make.log behind only after a failure."""
    for entry in registered(host):
        path = "{0}/{module}/{version}/build/make.log".format(TREE, **entry)
        heading = (host.read_bytes(path, 300) or b"").decode("utf-8", "replace")
        if "for kernel {0} ".format(release) in heading:
            cause = explain_build(host.read_end(path) or "")
            return cause and {**cause, "evidence": [path] + cause["evidence"]}
    return None


def parse_status(stdout: str, stderr: str = "") -> List[Dict[str, Any]]:
    """Every module in the output of `dkms status`, from DKMS 2 or 3. DKMS 2 stops at its first broken entry."""
    entries = [match.groupdict() for match in map(_STATUS_LINE.match, stdout.splitlines()) if match]
    broken = _MISSING_CONF.findall(stdout + "\n" + stderr)
    return entries + [_entry(module, version, None, "broken") for module, version in broken]


def _has_moved_tree(host: Host) -> bool:
    paths = ["/etc/dkms/framework.conf"] + host.glob("/etc/dkms/framework.conf.d/*.conf")
    return any(re.search(r"^\s*dkms_tree=", host.read(path) or "", re.M) for path in paths)


def _ask_dkms(host: Host) -> List[Dict[str, Any]]:
    result = host.run(["dkms", "status"])
    if not result.ok:
        host.could_not_check("dkms", " ".join(result.tail(2)) or "dkms status failed.")
    return [entry for entry in parse_status(result.stdout, result.stderr) if DRIVER_NAME.match(entry["module"])]


def _entries(host: Host, module: str, version: str) -> List[Dict[str, Any]]:
    folder = "{0}/{1}/{2}".format(TREE, module, version)
    if not host.exists(folder + "/source/dkms.conf"):
        return [_entry(module, version, None, "broken")]
    entries = []
    for built in host.glob(folder + "/*/*/module"):
        release, architecture = built.split("/")[-3:-1]
        if release not in ("source", "build"):
            active = host.link_target("{0}/{1}/kernel-{2}-{3}".format(TREE, module, release, architecture)) or ""
            entries.append(_entry(module, version, release, "installed" if version in active.split("/") else "built"))
    return entries or [_entry(module, version, None, "added")]


def _entry(module: str, version: str, kernel: Optional[str], state: str) -> Dict[str, Any]:
    return {"module": module, "version": version, "kernel": kernel, "state": state}
