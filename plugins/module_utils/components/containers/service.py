# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Restarting an engine without ending its containers."""

import contextlib
import os
import re
import stat
import time
from typing import Any, Callable, Dict, Iterator, List, Sequence

from ...core import commands
from ...core.files import write_atomically
from ...core.findings import Problem
from . import config_text, daemon_json

START_TIMEOUT = 300
SETTLE_TIMEOUT = 60
START_FAILED = "engine-start-failed"


class Snapshot:
    """A file's exact bytes, or its absence, to go back to."""

    def __init__(self, path: str) -> None:
        self.path = os.path.realpath(path)
        self.existed = os.path.exists(self.path)
        if self.existed and not os.path.isfile(self.path):
            raise Problem(
                "site-file-in-the-way", "{0} leads to {1}, which is not a plain file.".format(path, self.path)
            )
        self.content, self.mode = b"", 0o644
        if self.existed:
            with open(self.path, "rb") as stream:
                self.content, self.mode = stream.read(), stat.S_IMODE(os.fstat(stream.fileno()).st_mode)

    def restore(self) -> None:
        if self.existed:
            write_atomically(self.path, self.content, self.mode)
        elif os.path.exists(self.path):
            os.unlink(self.path)


def settles(condition: Callable[[], bool], timeout: float = SETTLE_TIMEOUT) -> bool:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.3)
    return True


def restart(unit: str, dependants: Sequence[str]) -> None:
    began = time.time()
    # After a few failed starts systemd refuses further ones, and Docker's socket fails with its service.
    commands.run(["systemctl", "reset-failed", unit + ".service", unit + ".socket"])
    result = commands.run(["systemctl", "restart", unit + ".service"], START_TIMEOUT)
    if not result.ok:
        # Or systemd would try again by itself, with files that are half put back.
        commands.run(["systemctl", "stop", unit + ".service"], START_TIMEOUT)
        raise Problem(START_FAILED, "{0} did not start.".format(unit), complaints(unit, began) or result.tail(3))
    for other in dependants:
        # This waits for one that systemd is restarting, and brings back one that an earlier failure took down.
        commands.run(["systemctl", "start", other + ".service"], START_TIMEOUT)


def complaints(unit: str, since: float) -> List[str]:
    """The unit's error lines. Its other lines stay out: containerd logs its whole configuration, passwords too."""
    journal = commands.run(["journalctl", "--quiet", "--output=cat", "--since=@%d" % since, "--unit=" + unit])
    lines = [line for line in journal.stdout.splitlines() if not re.search(r'level=(info|debug)|"level":"info', line)]
    errors = [line for line in lines if re.search(r"(?i)error|fail|fatal|unable|invalid", line)]
    return [config_text.masked(line) for line in list(dict.fromkeys(errors))[-8:]]


@contextlib.contextmanager
def live_restore(docker: Dict[str, Any]) -> Iterator[None]:
    """Switch Docker's live-restore on for the length of a restart, and leave the site's file as it was."""
    snapshot = Snapshot(docker["config"])
    text = config_text.cleaned(snapshot.content)

    def switch(on: bool) -> None:
        began = time.time()
        config = dict(daemon_json.parse(text), **{"live-restore": on})
        write_atomically(snapshot.path, daemon_json.dumps(config, text).encode(), snapshot.mode)
        if not commands.run(["systemctl", "is-active", "--quiet", docker["unit"]]).ok:
            return
        commands.run(["systemctl", "reload", docker["unit"]])
        question = docker["client"] + ["info", "--format", "{{.LiveRestoreEnabled}}"]
        if not settles(lambda: commands.run(question).stdout.strip() == str(on).lower(), SETTLE_TIMEOUT / 3):
            message = "The running Docker does not accept {0}.".format(docker["config"])
            raise Problem("engine-config-invalid", message, complaints(docker["unit"], began))

    try:
        switch(True)
        yield
        # A reload leaves a setting as it is when its key is gone, so it has to be switched off by name.
        switch(False)
    finally:
        snapshot.restore()
