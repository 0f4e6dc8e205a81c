# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How much memory a job may lock. Root may lock any, so a proof that runs as root would hide a low limit."""

import re
import resource
from typing import Dict, List, Optional

from ...system import processes
from ...system.host import Host

LOGIN = "login"
# A job inherits the limit of the daemon that starts it.
DAEMONS = ("slurmd", "containerd")


def collect(host: Host) -> Dict[str, Optional[int]]:
    found = {name: _of_process(host, pids[0]) for name, pids in _running(host).items()}
    sshd = found.pop("sshd", 0)
    # PAM reads the files in order, and the last line for everyone wins.
    files = ["/etc/security/limits.conf"] + host.glob("/etc/security/limits.d/*.conf")
    text = "\n".join(host.read(path) or "" for path in files)
    lines = re.findall(r"(?m)^\s*\*\s+(?:soft|-)\s+memlock\s+(\S+)", text)
    if lines:
        found[LOGIN] = int(lines[-1]) * 1024 if lines[-1].isdecimal() else None
    elif sshd != 0:
        found[LOGIN] = sshd
    return found


def lift(host: Host, names: List[str]) -> List[str]:
    """For the jobs that these daemons start from now on, with no restart. Says which could not be changed."""
    refused = []
    for name in names:
        for pid in _running(host).get(name, ()):
            try:
                resource.prlimit(pid, resource.RLIMIT_MEMLOCK, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
            except (OSError, ValueError) as error:
                refused.append(f"{name}: {error}")
    return refused


def _running(host: Host) -> Dict[str, List[int]]:
    found: Dict[str, List[int]] = {}
    for pid, name in sorted(processes.names(host).items()):
        if name in (*DAEMONS, "sshd") and re.search(r"(?m)^PPid:\s+1$", host.read(f"/proc/{pid}/status") or ""):
            found.setdefault(name, []).append(pid)
    return found


def _of_process(host: Host, pid: int) -> Optional[int]:
    limit = re.search(r"Max locked memory\s+(\d+)", host.read(f"/proc/{pid}/limits") or "")
    return int(limit.group(1)) if limit else None
