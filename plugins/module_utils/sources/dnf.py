# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Enterprise Linux's packages, through dnf or yum, and rpm.

Ansible's modules for them need the system's own Python, which on EL7 is Python 2.
"""

import glob
import os
import re
from typing import Dict, List, Optional, Set, Tuple

from ..core.commands import Result, run
from ..core.files import read_text, write_atomically
from ..system import repositories
from ..system.host import Host
from .fetch import retried
from .inbox import Inbox
from .manager import (
    QUERY_SECONDS,
    TRANSACTION_SECONDS,
    Manager,
    Transaction,
    Unavailable,
    checked,
    describe_holder,
    diagnosed,
    is_file,
    version_matches,
)

PID_FILES = ("/var/lib/dnf/rpmdb_lock.pid", "/var/cache/dnf/*_lock.pid", "/var/run/yum.pid")
CACHED_PACKAGES = ["/var/cache/dnf/*/packages/*.rpm", "/var/cache/yum/*/*/*/packages/*.rpm"]
LOCK_LISTS = {"dnf": "/etc/dnf/plugins/versionlock.list", "yum": "/etc/yum/pluginconf.d/versionlock.list"}
LOCK_PLUGINS = {"dnf": "python3-dnf-plugin-versionlock", "yum": "yum-plugin-versionlock"}
BUNDLE_REPOSITORY = "[gpufleet-bundle]\nname=gpufleet bundle\nbaseurl=file://{0}\ngpgcheck=0\nmodule_hotfixes=1\n"
LISTING = "%{NAME}\t%{VERSION}-%{RELEASE}\n"


class Dnf(Manager):
    LOCK_FILES = ("/var/lib/rpm/.rpm.lock", "/usr/lib/sysimage/rpm/.rpm.lock")

    def __init__(self, tool: str, inbox: Optional[Inbox] = None) -> None:
        super().__init__(inbox)
        self.tool = tool
        self.options = ["--disablerepo=" + name for name in repositories.enabled(Host())["closed"]]
        self._steps: List[List[str]] = []

    def installed(self) -> Dict[str, str]:
        rows = _rows(checked(run(["rpm", "-qa", "--qf", LISTING], QUERY_SECONDS), "rpm's records cannot be read."))
        return {name: version for name, version in rows if name != "gpg-pubkey"}

    def providers(self, request: str) -> List[str]:
        if is_file(request):
            shown = run(["rpm", "-qp", "--nosignature", "--qf", "%{NAME}=%{VERSION}-%{RELEASE}", request])
            if not shown.ok:
                raise Unavailable([request], shown.tail())
            request = shown.stdout
        name, _equals, version = (part.strip() for part in request.partition("="))
        named = _rows(run(["rpm", "-q", "--qf", LISTING, "--", name]))
        if named and " " not in request:
            return sorted({package for package, have in named if version_matches(have, version)})
        listing = "[%{=NAME}\t%{PROVIDENAME}\t%{PROVIDEVERSION}\n]"
        provided = _rows(run(["rpm", "-q", "--qf", listing, "--whatprovides", "--", name]))
        fitting = [row for row in provided if name.startswith("/") or row[1] == name]
        return sorted({package for package, _name, have in fitting if version_matches(have, version)})

    def held(self) -> Set[str]:
        lines = (read_text(LOCK_LISTS[self.tool]) or "").split("\n")
        entries = [re.sub(r"^\d+:", "", line.strip()) for line in lines if line.strip()[:1] not in ("", "#", "!")]
        return {entry.rsplit("-", 2)[0] for entry in entries}

    def set_held(self, names: List[str], held: bool) -> None:
        if held:
            offline = ["--disablerepo=*"]
            checked(self.command(*offline, "versionlock", "add", *names), "The versions could not be locked.")
            return
        # The plugin's own `delete` takes other patterns in each of its releases.
        path = LOCK_LISTS[self.tool]
        lines = (read_text(path) or "").splitlines(True)
        kept = [line for line in lines if re.sub(r"^\d+:", "", line.strip()).rsplit("-", 2)[0] not in names]
        if kept != lines:
            write_atomically(os.path.realpath(path), "".join(kept).encode())

    def hold_requirements(self) -> List[str]:
        configuration = os.path.splitext(LOCK_LISTS[self.tool])[0] + ".conf"
        return [] if os.path.exists(configuration) else [LOCK_PLUGINS[self.tool]]

    def prepare(self, requests: List[str], may_remove: bool, recommends: bool) -> Transaction:
        if self.inbox:
            self._use_inbox(self.inbox)
        self._steps = self._plan_steps(requests, may_remove, recommends)

        def attempt() -> Transaction:
            try:
                return self._prepare(requests)
            except Unavailable:
                self.command("clean", "expire-cache")
                return self._prepare(requests)

        return retried(attempt)

    def downloaded(self, planned: Transaction) -> List[str]:
        if self.tool == "yum":
            # yum checks no signature when it only downloads.
            for step in self._steps:
                trial = self.command("-y", "--setopt=tsflags=test", "--setopt=keepcache=1", *step)
                checked(trial, "The packages did not pass yum's checks.")
        patterns = [self.inbox.path("*.rpm")] if self.inbox else CACHED_PACKAGES
        paths = [path for pattern in patterns for path in glob.glob(pattern)]
        return [path for path in paths if os.path.basename(path).rsplit("-", 2)[0] in planned.install]

    def require_offered(self, requests: List[str]) -> None:
        if self.inbox:
            self._use_inbox(self.inbox)

        def attempt() -> None:
            for request in requests:
                listed = self.command(
                    "--disableplugin=versionlock", "--showduplicates", "list", "available", *specs([request])
                )
                if not listed.ok:
                    raise diagnosed(listed) or Unavailable([request], listed.tail())

        retried(attempt)

    def commit(self, start_services: bool) -> None:
        for step in self._steps:
            checked(self.command("-y", *step, timeout=TRANSACTION_SECONDS), "The packages could not be installed.")

    def dependants(self, names: List[str]) -> List[str]:
        trial = run(["rpm", "-e", "--test", "--allmatches", "--"] + names, QUERY_SECONDS)
        needing = re.findall(r"is needed by \(installed\) (\S+)", trial.output)
        if not needing:
            checked(trial, "The removal cannot be planned.")
        return sorted({package.rsplit("-", 2)[0] for package in needing})

    def remove(self, names: List[str], purge: bool = False) -> None:
        alone = ["--disablerepo=*", "--setopt=clean_requirements_on_remove=0"]
        removal = self.command("-y", *alone, "remove", *names, timeout=TRANSACTION_SECONDS)
        checked(removal, "The packages could not be removed.")

    def lock_holder(self) -> Optional[str]:
        for path in [path for pattern in PID_FILES for path in glob.glob(pattern)]:
            pid = (read_text(path) or "").strip()
            if pid.isdigit() and os.path.exists("/proc/" + pid):
                return describe_holder(int(pid), path)
        return super().lock_holder()

    def command(self, *arguments: str, timeout: float = QUERY_SECONDS) -> Result:
        return run([self.tool, "--color=never", "--setopt=exit_on_lock=1"] + self.options + list(arguments), timeout)

    def _plan_steps(self, requests: List[str], may_remove: bool, recommends: bool) -> List[List[str]]:
        if self.tool == "dnf":
            flags = ["--setopt=install_weak_deps={0:d}".format(recommends), "--setopt=strict=1"]
            return [flags + (["--allowerasing"] if may_remove else []) + ["install"] + specs(requests)]
        # yum's `install` succeeds without doing anything when a newer version is installed.
        lower = [request for request in requests if self._is_downgrade(request)]
        others = [request for request in requests if request not in lower]
        strict = "--setopt=skip_missing_names_on_install=0"
        return [[strict, verb] + specs(part) for verb, part in (("downgrade", lower), ("install", others)) if part]

    def _is_downgrade(self, request: str) -> bool:
        name, _equals, version = request.partition("=")
        have = self.installed().get(name) if version and not name.startswith("kernel") else None
        return have is not None and _numbers(version) < _numbers(have)

    def _prepare(self, requests: List[str]) -> Transaction:
        whole = Transaction([], [])
        for step in self._steps:
            trial = self.command("--assumeno", *step)
            planned = parse_transaction(trial.stdout)
            if not planned.install and not trial.ok:
                raise diagnosed(trial) or Unavailable(requests, trial.tail())
            if self.inbox:
                files = self.inbox.names
                self.inbox.require(name for name in files if name.rsplit("-", 2)[0] in planned.install)
            else:
                fetched = self.command("-y", "--downloadonly", *step, timeout=TRANSACTION_SECONDS)
                checked(fetched, "The packages could not be downloaded.")
            whole.install.extend(planned.install)
            whole.remove.extend(planned.remove)
        return whole

    def _use_inbox(self, inbox: Inbox) -> None:
        """The metadata was checked against the manifest, and holds each package's sum."""
        inbox.require(name for name in inbox.names if name.startswith("repodata/"))
        write_atomically(inbox.path("repos/bundle.repo"), BUNDLE_REPOSITORY.format(inbox.folder).encode())
        self.options = ["--setopt=reposdir=" + inbox.path("repos"), "--setopt=cachedir=" + inbox.path("cache")]
        self.options += ["--disablerepo=*", "--enablerepo=gpufleet-bundle", "--disableplugin=subscription-manager"]


def specs(requests: List[str]) -> List[str]:
    """NAME=VERSION is NAME-VERSION to dnf; a capability, written with spaces, and a file stay as they are."""
    return [request if " " in request or is_file(request) else request.replace("=", "-", 1) for request in requests]


def parse_transaction(output: str) -> Transaction:
    """Read the table that dnf and yum print before they ask. A row starts with one space, a wrapped one with more."""
    planned = Transaction([], [])
    section = ""
    for line in output.partition("Transaction Summary")[0].splitlines() if "Transaction Summary" in output else ():
        words = line.split()
        if line[:1] != " ":
            section = line
        elif words[:1] == ["replacing"]:
            planned.remove.append(words[1].rpartition(".")[0])
        elif line[1:2].strip() and re.match(r"(Installing|Upgrading|Updating|Downgrading)(?! module)", section):
            planned.install.append(words[0])
        elif line[1:2].strip() and section.startswith("Removing"):
            planned.remove.append(words[0])
    return Transaction(planned.install, [name for name in planned.remove if name not in planned.install])


def _rows(result: Result) -> List[List[str]]:
    return [line.split("\t") for line in result.stdout.splitlines()] if result.ok else []


def _numbers(version: str) -> Tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", version.split(":")[-1]))
