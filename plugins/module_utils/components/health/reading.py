# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One look at the driver and at what the kernel has logged since the last look."""

import contextlib
import fcntl
import json
import os
from typing import Any, Dict, Iterator, List, Optional

from ...gpu import kernel_log, nvml, nvml_report, probe
from ...system import modules, pci
from ...system.host import Host
from ..driver.places import DRIVER_LOCK, SUSPENDED, UPGRADE_STATE
from .state import State

LOG_TAIL = 200


def why_paused(host: Host) -> Optional[str]:
    try:
        upgrading = json.loads(host.read(UPGRADE_STATE) or "{}").get("phase")
    except (ValueError, AttributeError):
        upgrading = None
    if upgrading:
        return "Paused: an upgrade is under way, or was cut short."
    if host.exists(SUSPENDED) or (host.exists(DRIVER_LOCK) and _is_held(host.path(DRIVER_LOCK))):
        return "Paused: gpufleet is changing the driver."
    return None


@contextlib.contextmanager
def driver_to_ourselves(host: Host, lock: str) -> Iterator[Optional[Dict[str, Any]]]:
    """Gives None if the driver may be opened, and otherwise the answer that says why not.

    Children inherit the lock. One that is stuck in the kernel outlives SIGKILL and keeps it, so no second one starts.
    """
    with os.fdopen(os.open(lock, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as stream:
        stuck = not _take(stream)
        # Only now: whoever unloads the driver first says so, and then waits for this lock.
        paused = why_paused(host)
        if paused:
            yield _answer("paused", paused)
        else:
            yield _answer("hung", "An earlier check is still stuck in the driver.") if stuck else None


def ask_driver(host: Host, lock: str, timeout: float, check_inforom: bool) -> Dict[str, Any]:
    """In the form of `smi.query`. The status may also be paused, mismatch, too-old or no-library."""
    with driver_to_ourselves(host, lock) as obstacle:
        if obstacle:
            return obstacle
        # NVML would load the module. Without a PCI bus in sight, as in a sandbox, it cannot.
        if not modules.is_driver_loaded(host) and host.names_in(pci.DEVICES):
            return _answer("not-run", "")
        (record,) = probe.isolated([lambda note: _in_the_child(note, check_inforom)], timeout)
    if record.get("cause") == "hang":
        return _answer("hung", f"NVML did not answer within {timeout:g} s.")
    if "report" not in record:
        return _answer(record.get("outcome", "failed"), record["detail"])
    report = record["report"]
    lost = [gpu["pci_address"] for gpu in report["gpus"] if gpu["lost"]]
    return {"state": {"status": "ok", "output": "\n".join(report["errors"]), "lost": lost}, "report": report}


def follow_log(host: Host, state: State) -> List[str]:
    """Add the new messages to the state's events, and say why some may have been missed."""
    text, mark = kernel_log.read(host), state["log"]
    doubts = ["The kernel log: " + host.unchecked["kernel log"]] if "kernel log" in host.unchecked else []
    if text is None:
        return doubts
    start = 0
    if mark and text[: mark["length"]].endswith(mark["tail"]):
        start = mark["length"]
    elif mark and mark["tail"] in text:
        start = text.rindex(mark["tail"]) + len(mark["tail"])
    elif mark:
        doubts.append("The kernel log was flooded or cleared since the last check, so an Xid may have been lost.")
    state["events"] = kernel_log.parse(text[start:], state["events"])["kernel_events"]
    state["log"] = {"length": len(text), "tail": text[-LOG_TAIL:]}
    return doubts


def _in_the_child(note: probe.Note, check_inforom: bool) -> None:
    note(step="NVML")
    try:
        note(report=nvml_report.report(check_inforom))
    except OSError as error:
        note(outcome="no-library", detail=str(error))
    except nvml.NvmlError as error:
        outcome = {nvml.LIBRARY_MISMATCH: "mismatch", nvml.NO_FUNCTION: "too-old"}.get(error.code, "failed")
        note(outcome=outcome, detail=str(error))


def _answer(status: str, output: str) -> Dict[str, Any]:
    return {"state": {"status": status, "output": output, "lost": []}, "report": None}


def _take(stream: Any) -> bool:
    try:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_held(path: str) -> bool:
    with open(path, "rb") as stream:
        return not _take(stream)
