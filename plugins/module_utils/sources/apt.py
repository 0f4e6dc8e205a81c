# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Debian's and Ubuntu's packages, through apt-get and dpkg.

Ansible's apt module would first install python3-apt, which a node without a network cannot do.
"""

import contextlib
import glob
import os
import re
import shlex
from typing import Dict, Iterator, List, Optional, Set, Tuple
from urllib.parse import unquote

from ..core.commands import Result, run
from ..core.files import read_text, write_atomically
from ..core.findings import Problem
from .fetch import free_bytes, require_room, retried
from .inbox import Inbox
from .manager import (
    QUERY_SECONDS,
    TRANSACTION_SECONDS,
    Manager,
    Transaction,
    Unavailable,
    checked,
    diagnosed,
    is_file,
    version_matches,
)

ENVIRONMENT = {
    "DEBIAN_FRONTEND": "noninteractive",
    "APT_LISTCHANGES_FRONTEND": "none",
    "UCF_FORCE_CONFFOLD": "1",
    # Ubuntu's needrestart would restart every service that uses an updated library, running jobs included.
    "NEEDRESTART_SUSPEND": "1",
    "NEEDRESTART_MODE": "l",
}
KEEP_CONFIGURATION = ["--force-confdef", "--force-confold"]
LISTS = "/var/lib/apt/lists"
POLICY = "/usr/sbin/policy-rc.d"
NO_STARTS = "#!/bin/sh\n# gpufleet is installing packages whose services must not start yet.\nexit 101\n"
UNITS = {"": 1, "k": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}


class Apt(Manager):
    LOCK_FILES = ("/var/lib/dpkg/lock-frontend", "/var/lib/dpkg/lock", LISTS + "/lock", "/var/cache/apt/archives/lock")

    def __init__(self, inbox: Optional[Inbox] = None) -> None:
        super().__init__(inbox)
        self.options: List[str] = []
        self._arguments: List[str] = []
        self._status: Optional[List[List[str]]] = None
        self._refresh: Optional[Result] = None

    def installed(self) -> Dict[str, str]:
        return {row[0]: row[1] for row in self._rows() if row[2][1] in "iWt"}

    def known(self) -> Set[str]:
        """Also those that are half installed, or of which only the configuration is left."""
        return {row[0] for row in self._rows() if row[2][1] != "n"}

    def providers(self, request: str) -> List[str]:
        name, version = _split(request)
        installed = self.installed()
        if name in installed:
            return [name] if version_matches(installed[name], version) else []
        virtual = [row[0] for row in self._rows() if name in re.findall(r"(?:^|, )([^\s,]+)", row[3])]
        return [] if version else [provider for provider in virtual if provider in installed]

    def held(self) -> Set[str]:
        return {row[0] for row in self._rows() if row[2][0] == "h"}

    def set_held(self, names: List[str], held: bool) -> None:
        self._change(["apt-mark", "hold" if held else "unhold", "--"] + names, "The hold could not be changed.")

    def finish_interrupted(self) -> bool:
        _restore_policy()
        if not glob.glob("/var/lib/dpkg/updates/[0-9]*") and all(row[2][1] in "inc" for row in self._rows()):
            return False
        # What this cannot mend, such as a half-unpacked package, is reinstalled with the next transaction.
        run(["dpkg", "--configure", "--pending"] + KEEP_CONFIGURATION, TRANSACTION_SECONDS, ENVIRONMENT)
        self._status = None
        return True

    def prepare(self, requests: List[str], may_remove: bool, recommends: bool) -> Transaction:
        if self.inbox:
            self._use_inbox(self.inbox)
        elif _lists_are_stale():
            self.refresh()

        def attempt() -> Transaction:
            try:
                return self._prepare(requests, recommends)
            except Problem as problem:
                if self.inbox or problem.finding["id"] not in ("package-unavailable", "download-failed"):
                    raise
            if self._refresh is None or diagnosed(self._refresh):
                self.refresh()
            try:
                return self._prepare(requests, recommends)
            except Unavailable as problem:
                raise (self._refresh and diagnosed(self._refresh)) or problem from None

        return retried(attempt)

    def downloaded(self, planned: Transaction) -> List[str]:
        asked = run(["apt-config"] + self.options + ["shell", "FOLDER", "Dir::Cache::Archives/d"], QUERY_SECONDS)
        folder = shlex.split(checked(asked, "apt's settings cannot be read.").stdout)[0].partition("=")[2]
        return [path for name in planned.install for path in glob.glob(os.path.join(folder, name + "_*.deb"))]

    def fetch_again(self, requests: List[str]) -> None:
        if requests and not self.inbox:
            again = ["--download-only", "--reinstall", "--allow-change-held-packages", "--allow-downgrades", "install"]
            fetched = self.apt_get(*again, "--", *map(self.exact, requests), timeout=TRANSACTION_SECONDS)
            checked(fetched, "The installed packages could not be downloaded.")

    def require_offered(self, requests: List[str]) -> None:
        if self.inbox:
            self._use_inbox(self.inbox)
        elif self._refresh is None:
            self.refresh()
        for request in requests:
            self.exact(request if "=" in request else request + "=*")

    def commit(self, start_services: bool) -> None:
        keep = ["-oDpkg::Options::=" + option for option in KEEP_CONFIGURATION]
        with contextlib.ExitStack() as stack:
            if not start_services:
                stack.enter_context(_no_service_starts())
            self._change(self._command(keep + self._arguments), "The packages could not be installed.")

    def dependants(self, names: List[str]) -> List[str]:
        # A held dependant must be listed like any other, and not make the trial fail.
        trial = self.apt_get("--simulate", "--ignore-hold", "--allow-remove-essential", *_removal(names, False))
        result = checked(trial, "The removal cannot be planned.")
        return sorted(set(_transaction(result.stdout).remove) - set(names))

    def remove(self, names: List[str], purge: bool = False) -> None:
        self._change(self._command(_removal(names, purge)), "The packages could not be removed.")

    def refresh(self) -> Result:
        """One broken repository need not stop us: its failure counts only if a package then cannot be had."""
        self._refresh = self.apt_get("update", "-oAPT::Get::List-Cleanup=false")
        return self._refresh

    def apt_get(self, *arguments: str, timeout: float = QUERY_SECONDS) -> Result:
        return run(self._command(list(arguments)), timeout, ENVIRONMENT)

    def exact(self, request: str) -> str:
        """A request as apt-get takes it, with the newest revision of the wanted version."""
        if is_file(request):
            return request
        name, version = _split(request)
        if not version:
            return name
        listing = run(["apt-cache"] + self.options + ["madison", "--", name], QUERY_SECONDS)
        rows = [[cell.strip() for cell in line.split("|")] for line in listing.stdout.splitlines()]
        offered = [row[1] for row in rows if len(row) == 3 and row[2].endswith("Packages")]
        for candidate in offered:
            if version_matches(candidate, version):
                return "{0}={1}".format(name, candidate)
        raise Unavailable([request], ["The repositories offer: " + (", ".join(offered[:20]) or "no version of it")])

    def _prepare(self, requests: List[str], recommends: bool) -> Transaction:
        damaged = [row[0] for row in self._rows() if row[2][1] == "H" or row[2][2:3] == "R"]
        flags = ["--allow-downgrades", "--install-recommends" if recommends else "--no-install-recommends"]
        flags += ["--reinstall"] if damaged else []
        self._arguments = ["install"] + flags + ["--"] + [self.exact(request) for request in requests] + damaged
        simulation = self.apt_get("--simulate", *self._arguments)
        if not simulation.ok:
            raise diagnosed(simulation) or Unavailable(requests, simulation.tail())
        listing = checked(self.apt_get("--print-uris", *self._arguments), "The packages cannot be listed.").stdout
        growth = re.search(r"After this operation, ([\d.]+) ([kMGT]?)B of additional", listing)
        if growth:
            require_room(free_bytes("/usr"), int(float(growth.group(1)) * UNITS[growth.group(2)]), "/usr", "unpacking")
        if self.inbox:
            paths = [unquote(path) for path in re.findall(r"^'copy:(\S+)' ", listing, re.MULTILINE)]
            self.inbox.require(os.path.basename(path) for path in paths)
        fetched = self.apt_get("--download-only", *self._arguments, timeout=TRANSACTION_SECONDS)
        checked(fetched, "The packages could not be downloaded.")
        return _transaction(simulation.stdout)

    def _use_inbox(self, inbox: Inbox) -> None:
        """The index was checked against the manifest, and apt checks each package against the index."""
        inbox.require(["Packages"])
        for folder in ("lists/partial", "archives/partial"):
            os.makedirs(inbox.path(folder), exist_ok=True)
        write_atomically(inbox.path("bundle.list"), "deb [trusted=yes] copy:{0} ./\n".format(inbox.folder).encode())
        self.options = private_options(inbox.folder) + ["-oDir::Etc::SourceList=" + inbox.path("bundle.list")]
        self.options += ["-oDir::Etc::SourceParts=" + inbox.path("lists/partial")]
        checked(self.refresh(), "The bundle's list of packages cannot be read.")

    def _command(self, arguments: List[str]) -> List[str]:
        common = ["--yes", "--quiet", "-oDpkg::Use-Pty=0", "-oDPkg::Lock::Timeout=60", "-oAcquire::Retries=1"]
        # Without Pattern-Only, a name with a dot that no package has is read as a regular expression.
        common += ["-oAPT::Get::AutomaticRemove=false", "-oAPT::Cmd::Pattern-Only=true"]
        return ["apt-get"] + common + self.options + arguments

    def _change(self, argv: List[str], message: str) -> None:
        self._status = None
        checked(run(argv, TRANSACTION_SECONDS, ENVIRONMENT), message)

    def _rows(self) -> List[List[str]]:
        if self._status is None:
            fields = "${Package}\t${Version}\t${db:Status-Abbrev}\t${Provides}\n"
            result = checked(run(["dpkg-query", "-W", "-f", fields], QUERY_SECONDS), "dpkg's records cannot be read.")
            self._status = [line.split("\t") for line in result.stdout.splitlines()]
        return self._status


def private_options(folder: str) -> List[str]:
    """Lists and downloads apart from the machine's own, and none of the hooks that act on those."""
    hooks = "".join(
        "#clear APT::Update::{0};\n".format(h) for h in ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success")
    )
    write_atomically(os.path.join(folder, "apt.conf"), hooks.encode())
    return [
        "--config-file=" + os.path.join(folder, "apt.conf"),
        "-oDir::State::Lists=" + os.path.join(folder, "lists"),
        "-oDir::Cache::Archives=" + os.path.join(folder, "archives"),
        "-oDir::Cache::pkgcache=" + os.path.join(folder, "pkgcache.bin"),
        "-oDir::Cache::srcpkgcache=",
        "-oAPT::Sandbox::User=root",
    ]


def _split(request: str) -> Tuple[str, str]:
    if is_file(request):
        shown = run(["dpkg-deb", "--show", "--showformat=${Package}=${Version}", request])
        if not shown.ok:
            raise Unavailable([request], shown.tail())
        request = shown.stdout
    name, _equals, version = request.partition("=")
    return name.strip(), version.strip()


def _removal(names: List[str], purge: bool) -> List[str]:
    """Without sources, apt cannot install a substitute for what is removed."""
    offline = ["-oDir::Etc::SourceList=/dev/null", "-oDir::Etc::SourceParts=/dev/null"]
    offline += ["-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache="]
    return offline + ["purge" if purge else "remove", "--allow-change-held-packages", "--"] + names


def _transaction(simulation: str) -> Transaction:
    def names(verbs: str) -> List[str]:
        return re.findall(r"^(?:{0}) ([^\s:]+)".format(verbs), simulation, re.MULTILINE)

    return Transaction(names("Inst"), names("Remv|Purg"))


def _lists_are_stale() -> bool:
    """Whether a source or a key has changed since the lists were last fetched."""
    sources = ["/etc/apt/sources.list"] + glob.glob("/etc/apt/sources.list.d/*") + glob.glob("/etc/apt/keyrings/*")
    changed = max((os.path.getmtime(path) for path in sources if os.path.exists(path)), default=0)
    return not glob.glob(LISTS + "/*_Packages*") or changed > max(map(os.path.getmtime, glob.glob(LISTS + "/*")))


@contextlib.contextmanager
def _no_service_starts() -> Iterator[None]:
    if os.path.lexists(POLICY):
        os.replace(POLICY, POLICY + ".gpufleet-saved")
    try:
        write_atomically(POLICY, NO_STARTS.encode(), 0o755)
        yield
    finally:
        _restore_policy()


def _restore_policy() -> None:
    if read_text(POLICY) == NO_STARTS:
        os.unlink(POLICY)
    if os.path.lexists(POLICY + ".gpufleet-saved") and not os.path.lexists(POLICY):
        os.replace(POLICY + ".gpufleet-saved", POLICY)
