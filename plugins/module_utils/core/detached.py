# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Work that goes on after its module has ended, so that nodes can work at once however few forks the controller has."""

import json
import os
import signal
from typing import Any, Callable, Dict

from .deleting import delete
from .files import locked, read_text, write_atomically
from .findings import Problem
from .outcome import outcome

FOLDER = "/run/gpufleet/detached"


def start(name: str, work: Callable[[str], Dict[str, Any]], limit: float) -> str:
    """`work` gets an empty folder of its own, which is also returned. It is ended after `limit` seconds."""
    folder = os.path.join(FOLDER, name)
    with locked(folder + ".lock", 0):
        delete(folder)
        os.mkdir(folder, 0o700)
        # The child keeps the lock.
        if not os.fork():
            try:
                os.setsid()
                nowhere = os.open(os.devnull, os.O_RDWR)
                for stream in (0, 1, 2):
                    os.dup2(nowhere, stream)
                os.chdir("/")
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(int(limit))
                write_atomically(folder + "/result", json.dumps(outcome(lambda: work(folder))).encode())
            finally:
                os._exit(0)
    return folder


def tell(folder: str, progress: str) -> None:
    write_atomically(folder + "/progress", progress.encode())


def collect(name: str, wait: float) -> Dict[str, Any]:
    """The result, or `running` with what the work last told. A child stuck in the driver may hold the lock for ever."""
    folder = os.path.join(FOLDER, name)
    try:
        with locked(folder + ".lock", wait):
            pass
    except Problem:
        if not os.path.exists(folder + "/result"):
            return {"running": True, "progress": read_text(folder + "/progress") or "starting"}
    result = read_text(folder + "/result")
    delete(folder)
    if result is None:
        raise Problem("run-unfinished", f"The {name} test ended without a result: it was killed, or the node rebooted.")
    return dict(json.loads(result))
