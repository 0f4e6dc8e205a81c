# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A build that outlives the connection that started it, and that a later run can attach to."""

import collections
import contextlib
import json
import os
import re
import subprocess
import time
from typing import Any, Callable, Dict, Iterable, List, Mapping, Optional, Sequence

from ..core.commands import require, run, search_path
from ..core.deleting import delete
from ..core.files import locked, sha256_of, write_atomically
from ..core.findings import Problem, redact
from ..core.outcome import as_problem
from .layout import BUILDS, MANIFEST, read_json

_ERROR = re.compile(
    r"^ERROR: |^E: |^fatal: |CMake Error|\berror: |^critical |^error +libmamba|^\w*Error: |Killed|No space left"
)
# These say only that something else has failed.
_CONSEQUENCE = re.compile(
    r"subprocess-exited-with-error|Failed building wheel|Failed to build|ERROR: Build did NOT|"
    r"rule '[^']+' failed|not all outputs were created|was not created|(?:warning|note|WARNING): "
)
ERROR_CONTEXT = 6
KEPT_LINES = 200


class Job:
    """One build's folder. `work` starts empty each time; `cache` survives a failure."""

    def __init__(self, name: str, root: str = BUILDS) -> None:
        self.name = name
        self.folder = os.path.join(root, name)
        self.work = os.path.join(self.folder, "work")
        self.cache = os.path.join(self.folder, "cache")
        self.log = os.path.join(self.folder, "build.log")
        self._lock = os.path.join(self.folder, "lock")
        self._result = os.path.join(self.folder, "result.json")
        self._stage = os.path.join(self.folder, "stage.json")

    def is_running(self) -> bool:
        if not os.path.exists(self._lock):
            return False
        try:
            with locked(self._lock, 0):
                return False
        except Problem:
            return True

    def result(self) -> Dict[str, Any]:
        """{manifest, path} after a success, {finding} after a failure, and empty before the end."""
        result = read_json(self._result)
        return result if "path" not in result or os.path.exists(result["path"]) else {}

    def progress(self) -> str:
        stage = read_json(self._stage)
        minutes = int(time.time() - stage.get("started", time.time())) // 60
        return "{0} min, {1}: {2}".format(minutes, stage.get("title", "starting"), _last_line(self.log))

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.is_running() and time.monotonic() < deadline:
            time.sleep(0.2)

    def start(self, build: Callable[["Job"], Dict[str, Any]]) -> None:
        """Run the build in a daemon, which takes the lock with it."""
        with locked(self._lock, 5):
            for path in (self._result, self._stage, self.log):
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(path)
            child = os.fork()
            if child == 0:
                try:
                    _detach()
                    self._run(build)
                finally:
                    os._exit(0)
            os.waitpid(child, 0)

    def discard(self) -> None:
        if not self.is_running():
            delete(self.folder)

    def step(
        self,
        title: str,
        argv: Sequence[str],
        kind: str,
        env: Optional[Mapping[str, str]] = None,
        cwd: Optional[str] = None,
        fix: Optional[str] = None,
    ) -> str:
        """Run one command into the log, and return the end of its output. A failure is a problem of this kind."""
        started = read_json(self._stage).get("started", time.time())
        write_atomically(self._stage, json.dumps({"title": title, "started": started}).encode())
        environment = dict(os.environ, PATH=search_path(), LC_ALL="C", LANG="C")
        environment.update(env or {})
        last: "collections.deque[str]" = collections.deque(maxlen=KEPT_LINES)
        error: List[str] = []
        # The job runs apart from Ansible, and its output is logged as it comes.
        # pylint: disable-next=ansible-bad-function
        with open(self.log, "a", encoding="utf-8", buffering=1) as log, subprocess.Popen(
            list(argv),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            cwd=cwd or self.work,
        ) as process:
            log.write("== {0}: {1}\n".format(title, redact(" ".join(argv))))
            for raw in process.stdout or ():
                line = redact(raw.decode("utf-8", "replace").rstrip())
                log.write(line + "\n")
                last.append(line)
                if len(error) < ERROR_CONTEXT and (error or is_error(line)):
                    error.append(line)
        if process.returncode:
            evidence = (error or list(last)[-ERROR_CONTEXT:]) + ["The whole log is " + self.log]
            raise Problem(kind, "The build of {0} failed at the step '{1}'.".format(self.name, title), evidence, fix)
        return "\n".join(last)

    def ask(self, argv: Sequence[str], kind: str, env: Optional[Mapping[str, str]] = None) -> str:
        """A short command's answer, without the warnings that a step's output is mixed with."""
        message = "The build of {0} could not run: {1}".format(self.name, " ".join(argv)[-200:])
        return require(run(argv, 600, env, cwd=self.work), kind, message).stdout.strip()

    def unpack(self, archive: str, kind: str) -> str:
        """Unpack a source archive, whatever its top folder is called."""
        source = os.path.join(self.work, "source")
        os.mkdir(source)
        self.step("unpack", ["tar", "-xf", archive, "--no-same-owner", "--strip-components=1", "-C", source], kind)
        return source

    def keep(self, path: str, manifest: Dict[str, Any]) -> Dict[str, Any]:
        """Make a file the build's product."""
        product = os.path.join(self.folder, os.path.basename(path))
        os.replace(path, product)
        os.chmod(product, 0o644)
        return {"path": product, "manifest": dict(manifest, file=os.path.basename(path), sha256=sha256_of(product))}

    def pack(self, tree: str, manifest: Dict[str, Any], programs: Iterable[str]) -> Dict[str, Any]:
        """Make a folder the build's product. It counts as damaged when one of the programs is missing."""
        manifest = dict(manifest, programs=list(programs))
        write_atomically(os.path.join(tree, MANIFEST), json.dumps(manifest, indent=1, sort_keys=True).encode())
        archive = os.path.join(self.work, self.name + ".tar")
        self.step("pack", ["tar", "-cf", archive, "-C", tree, "."], "command-failed")
        return self.keep(archive, manifest)

    def _run(self, build: Callable[["Job"], Dict[str, Any]]) -> None:
        try:
            delete(self.work)
            os.makedirs(self.work)
            os.makedirs(self.cache, exist_ok=True)
            result = build(self)
        except Exception as error:
            result = {"finding": as_problem(error).finding}
        write_atomically(self._result, json.dumps(result).encode())


def is_error(line: str) -> bool:
    return bool(_ERROR.search(line.strip())) and not _CONSEQUENCE.search(line)


def memory_mib(root: str = "") -> int:
    """The machine's memory, or less if this process's cgroup has a limit, which build tools do not see."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError), open(root + path, encoding="ascii") as stream:
            limits.append(int(stream.read()))
    return min(limits) >> 20


def parallel_jobs(mib_each: int) -> int:
    return max(1, min(len(os.sched_getaffinity(0)), memory_mib() // mib_each))


def _detach() -> None:
    os.setsid()
    if os.fork():
        os._exit(0)
    os.chdir("/")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)


def _last_line(path: str) -> str:
    try:
        with open(path, "rb") as stream:
            stream.seek(max(0, os.path.getsize(path) - 4096))
            lines = stream.read().decode("utf-8", "replace").strip().splitlines()
    except OSError:
        return ""
    return "".join(letter for letter in lines[-1] if letter.isprintable())[:160] if lines else ""
