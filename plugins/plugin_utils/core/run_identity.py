# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which run of ansible-playbook this is, and whether another one still lives."""

import multiprocessing
import os
import socket
from pathlib import Path

from ...module_utils.core.files import read_text


def this_run() -> str:
    """Actions run in a fork of ansible-playbook. If that was killed, getppid() would name init, which never ends."""
    parent = multiprocessing.parent_process()
    pid = parent.pid if parent and parent.pid else os.getppid()
    return f"{_machine()}/{pid}/{_started(pid)}"


def has_ended(run: str) -> bool:
    """Known only for a run on this same machine, in this boot and this container."""
    machine, pid, started = run.rsplit("/", 2)
    return machine == _machine() and (not started or _started(int(pid)) != started)


def _machine() -> str:
    namespace = Path("/proc/self/ns/pid")
    boot = (read_text("/proc/sys/kernel/random/boot_id") or "").strip()
    return f"{socket.gethostname()}:{boot}:{namespace.stat().st_ino if namespace.exists() else ''}"


def _started(pid: int) -> str:
    """Tells a process from a later one with its id. Empty once it has ended."""
    if not Path("/proc/self").exists():
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return ""
        except PermissionError:
            pass
        return "alive"
    fields = (read_text(f"/proc/{pid}/stat") or "").rpartition(")")[2].split()
    return fields[19] if fields and fields[0] != "Z" else ""
