# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way to talk to a cluster. It is given a function that runs kubectl, and does not know where."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import yaml

from ...module_utils.components.kubernetes.kubectl import NO_CONTROL_PLANE
from ...module_utils.core.commands import NOT_FOUND, Result, require
from ...module_utils.core.findings import Problem
from ...module_utils.core.merge import merged

Object = dict[str, Any]
Runner = Callable[[Sequence[str], str | None, float], Result]

PREFIX = "gpufleet.stack/"
DIGEST = PREFIX + "digest"
RETRY_PAUSES = (1, 3)

_NO_ANSWER = re.compile(
    r"Unable to connect to the server|The connection to the server .* was refused"
    r"|^(?!Error from server).*(dial tcp|TLS handshake timeout|connection reset by peer|unexpected EOF)"
    r"|\(ServiceUnavailable\)|etcdserver: (request timed out|leader changed)",
    re.MULTILINE,
)
_NO_ACCESS = re.compile(
    r"You must be logged in|is forbidden: User|x509: |error loading config file|Missing or incomplete configuration"
    r"|Error in configuration|invalid configuration|getting credentials"
)


class Kubectl:
    def __init__(self, runner: Runner, where: str, check_mode: bool = False) -> None:
        """`where` names the cluster in a message, such as 'on cp1'."""
        self._runner = runner
        self.where = where
        self.check_mode = check_mode
        self.diffs: list[dict[str, str]] = []

    def attempt(self, *arguments: str, stdin: str | None = None, timeout: float = 60) -> Result:
        """Run kubectl. An error of the request is returned; not getting through to the cluster is raised."""
        result = self._runner(arguments, stdin, timeout)
        for pause in RETRY_PAUSES:
            if result.ok or result.timed_out or not _NO_ANSWER.search(result.stderr):
                break
            time.sleep(pause)
            result = self._runner(arguments, stdin, timeout)
        if not result.ok:
            self._refuse_if_cut_off(result)
        return result

    def run(self, *arguments: str, stdin: str | None = None, timeout: float = 60) -> str:
        result = self.attempt(*arguments, stdin=stdin, timeout=timeout)
        return require(result, "kubectl-failed", f"kubectl {' '.join(arguments[:2])} failed.").stdout

    def get(self, *arguments: str, stdin: str | None = None) -> list[Object]:
        """The objects that exist of those asked for."""
        found = json.loads(self.run("get", *arguments, "--ignore-not-found", "--output=json", stdin=stdin) or "{}")
        return list(found.get("items", [found] if found else []))

    def node(self, name: str) -> Object | None:
        return next(iter(self.get(f"node/{name}")), None)

    def pods_on(self, node: str) -> list[Object]:
        """Those that have not ended."""
        selector = f"spec.nodeName={node},status.phase!=Succeeded,status.phase!=Failed"
        return self.get("pods", "--all-namespaces", f"--field-selector={selector}")

    def change(self, what: str, *arguments: str, stdin: str | None = None) -> None:
        """Run a command that changes the cluster, except in check mode. `what` is shown by --diff."""
        self.diffs.append({"prepared": what})
        if not self.check_mode:
            self.run(*arguments, stdin=stdin)

    def ensure(self, objects: Sequence[Object]) -> None:
        """Apply the objects that are missing or differ. Many hosts may do so for one object at once."""
        wanted = [merged(item, {"metadata": {"annotations": {DIGEST: digest(item)}}}) for item in objects]
        live = {identity(item): item for item in self.get("--filename=-", stdin=_listed(wanted))}
        stale = [item for item in wanted if not contains(live.get(identity(item)), item)]
        if stale:
            self.change(
                yaml.safe_dump_all(stale, sort_keys=False),
                *("apply", "--server-side", "--force-conflicts", "--field-manager=gpufleet", "--filename=-"),
                stdin=_listed(stale),
            )

    def delete(self, *objects: Object, wait: bool = False) -> None:
        if objects:
            names = [identity(item) for item in objects]
            stubs = [{key: item[key] for key in ("apiVersion", "kind", "metadata")} for item in objects]
            options = ("--ignore-not-found", f"--wait={str(wait).lower()}", "--timeout=50s", "--filename=-")
            self.change("Delete " + ", ".join(names), "delete", *options, stdin=_listed(stubs))

    def result(self) -> dict[str, Any]:
        return {"changed": bool(self.diffs), "diff": self.diffs}

    def _refuse_if_cut_off(self, result: Result) -> None:
        last = result.tail(1)
        if result.rc == NO_CONTROL_PLANE:
            raise Problem("kubernetes-api-unreachable", f"There is no control plane {self.where}.", last)
        if result.rc == NOT_FOUND or _NO_ACCESS.search(result.stderr):
            raise Problem("kubernetes-access", f"kubectl cannot use the cluster {self.where}.", last)
        if result.timed_out or _NO_ANSWER.search(result.stderr):
            raise Problem("kubernetes-api-unreachable", f"The API server {self.where} does not answer.", last)


def attempts(seconds: float) -> Iterator[None]:
    """Yield at once, then at growing intervals, and a last time when the seconds are over."""
    deadline, pause = time.monotonic() + seconds, 1.0
    yield
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(pause * 1.2, 5)
        yield


def identity(item: Mapping[str, Any]) -> str:
    metadata = item["metadata"]
    return "/".join(filter(None, (item["kind"], metadata.get("namespace"), metadata["name"])))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def contains(live: Any, wanted: Any) -> bool:
    """Whether a live object has all that is wanted. The server adds defaults, and drops what is empty or false."""
    if live is None:
        return not wanted
    if isinstance(wanted, Mapping):
        return isinstance(live, Mapping) and all(contains(live.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(live, list) and len(live) == len(wanted) and all(map(contains, live, wanted))
    return bool(live == wanted)


def _listed(objects: Sequence[Mapping[str, Any]]) -> str:
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
