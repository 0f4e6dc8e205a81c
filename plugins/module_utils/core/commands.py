# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to run an outside command: no shell, the C locale, and a time limit that always holds."""

import contextlib
import os
import pwd
import selectors
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from typing import Dict, List, Mapping, NamedTuple, Optional, Sequence

from . import trust
from .findings import Problem

# sudo and non-login shells drop these, and the tools that we drive live in them.
SYSTEM_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin", "/usr/local/nvidia/bin")
MAX_OUTPUT_BYTES = 16 << 20
NOT_TRUSTED = 126
NOT_FOUND = 127
TIMED_OUT = 124


class Result(NamedTuple):
    argv: List[str]
    rc: int
    stdout: str
    stderr: str
    timed_out: bool = False

    @property
    def ok(self) -> bool:
        return self.rc == 0

    @property
    def output(self) -> str:
        return "\n".join(text for text in (self.stdout, self.stderr) if text)

    def tail(self, lines: int = 15) -> List[str]:
        return [line for line in self.output.splitlines() if line.strip()][-lines:]


def search_path() -> str:
    """sudo may pass on a user's PATH, and the programs that we start search it too."""
    known = [folder for folder in os.environ.get("PATH", "").split(os.pathsep) if folder]
    return os.pathsep.join(folder for folder in dict.fromkeys(known + list(SYSTEM_PATH)) if not trust.doubt(folder))


def which(name: str) -> Optional[str]:
    return shutil.which(name, path=search_path())


def run(
    argv: Sequence[str],
    timeout: float = 30,
    env: Optional[Mapping[str, str]] = None,
    stdin: Optional[str] = None,
    cwd: Optional[str] = None,
    pass_fds: Sequence[int] = (),
    as_nobody: bool = False,
) -> Result:
    """Run a command and report how it went, without raising. Of each stream the last 16 MiB are kept."""
    environment = dict(os.environ, PATH=search_path(), LC_ALL="C", LANG="C", LANGUAGE="C")
    environment.update(env or {})
    program = shutil.which(os.path.join(cwd or "", argv[0]) if "/" in argv[0] else argv[0], path=environment["PATH"])
    doubt = program and program != sys.executable and not as_nobody and trust.doubt_about_program(program)
    if doubt:
        return Result(list(argv), NOT_TRUSTED, "", "{0} was not run as root: {1}.".format(argv[0], doubt))
    if as_nobody:
        environment["HOME"] = "/nonexistent"
    with open(os.devnull, "rb") if stdin is None else tempfile.TemporaryFile() as source:
        if stdin is not None:
            source.write(stdin.encode())
            source.seek(0)
        try:
            # AnsibleModule.run_command has no time limit.
            process = subprocess.Popen(  # pylint: disable=ansible-bad-function
                list(argv),
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                cwd=cwd,
                pass_fds=tuple(pass_fds),
                start_new_session=True,
                preexec_fn=_become_nobody if as_nobody else None,  # pylint: disable=subprocess-popen-preexec-fn
            )
        except OSError as error:
            return Result(list(argv), NOT_FOUND, "", "{0}: {1}".format(argv[0], error.strerror))
    deadline = time.monotonic() + timeout
    stdout, stderr = _read_output(process, deadline)
    try:
        return Result(list(argv), process.wait(max(deadline - time.monotonic(), 0)), stdout, stderr)
    except subprocess.TimeoutExpired:
        _abandon(process)
        notice = "{0} did not answer within {1:g} s".format(os.path.basename(argv[0]), timeout)
        return Result(list(argv), TIMED_OUT, stdout, "\n".join(filter(None, (stderr, notice))), True)


def require(result: Result, kind: str = "command-failed", message: str = "", fix: Optional[str] = None) -> Result:
    """Pass a successful result on; turn any other into a problem with its last lines as evidence."""
    if result.ok:
        return result
    name = os.path.basename(result.argv[0])
    raise Problem(kind, message or "{0} failed with exit status {1}.".format(name, result.rc), result.tail(), fix)


def _become_nobody() -> None:
    nobody = pwd.getpwnam("nobody")
    os.setgroups([])
    os.setgid(nobody.pw_gid)
    os.setuid(nobody.pw_uid)


def _read_output(process: "subprocess.Popen[bytes]", deadline: float) -> List[str]:
    pipes = [pipe for pipe in (process.stdout, process.stderr) if pipe]
    buffers: Dict[int, bytearray] = {pipe.fileno(): bytearray() for pipe in pipes}
    with selectors.DefaultSelector() as selector:
        for descriptor in buffers:
            selector.register(descriptor, selectors.EVENT_READ)
        while selector.get_map() and time.monotonic() < deadline:
            # A daemon that the command started may keep the pipes open after the command has ended.
            ended = process.poll() is not None
            ready = selector.select(0 if ended else 0.1)
            if ended and not ready:
                break
            for key, _events in ready:
                chunk = os.read(key.fd, 1 << 16)
                if not chunk:
                    selector.unregister(key.fd)
                buffers[key.fd] += chunk
                del buffers[key.fd][:-MAX_OUTPUT_BYTES]
    for pipe in pipes:
        pipe.close()
    return [buffer.decode("utf-8", "replace") for buffer in buffers.values()]


def _abandon(process: "subprocess.Popen[bytes]") -> None:
    """Kill the command's group. One that is stuck in the kernel outlives SIGKILL, so do not wait for it."""
    with contextlib.suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(0.2)
