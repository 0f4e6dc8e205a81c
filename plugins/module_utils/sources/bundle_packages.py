# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Collecting packages with all that they depend on, on a connected machine of the nodes' platform.

The machine's own repositories are used with private lists and an empty package database, so it is not changed, and
the result installs on any node of the platform.
"""

import glob
import os
import re
import shutil
from typing import Any, Dict, List, Optional

from ..core.commands import require, run, which
from ..core.files import read_text, sha256_of, write_atomically
from ..core.findings import Problem
from ..system import apt_entries
from .apt import Apt, private_options
from .dnf import Dnf, specs
from .enrol import apt_sources
from .fetch import retried
from .manager import QUERY_SECONDS, TRANSACTION_SECONDS, Unavailable, checked, diagnosed, is_file
from .openpgp import armored
from .repositories import Repository


class Collector:
    def __init__(self, scratch: str, repositories: List[Repository]) -> None:
        self.scratch, self.repositories = scratch, repositories
        self.output = os.path.join(scratch, "output")
        os.makedirs(self.output)

    def collect(self, requests: List[str], pin: str, installed: List[str]) -> None:
        """Packages of one source want each other's exact version, so those that a node has come along too."""
        retried(lambda: self.download(requests, pin))
        fetched = self.sources_fetched()
        sources = set(fetched.values())
        siblings = [name for name, source in self.sources_of(installed).items() if source in sources]
        self._download_any([name for name in siblings if name not in fetched], pin)

    def _download_any(self, names: List[str], pin: str) -> None:
        """Those of the packages that can be had; a node may well do without the others."""
        try:
            if names:
                retried(lambda: self.download(names, pin))
        except Unavailable:
            for half in (names[::2], names[1::2]) if len(names) > 1 else ():
                self._download_any(half, pin)

    def key_file(self, repository: Repository) -> str:
        path = os.path.join(self.scratch, repository.id + ".asc")
        write_atomically(path, armored(repository.fetch_keys()).encode())
        return path

    def download(self, requests: List[str], pin: str) -> None:
        raise NotImplementedError

    def sources_fetched(self) -> Dict[str, str]:
        """The source package of each package collected so far."""
        raise NotImplementedError

    def sources_of(self, names: List[str]) -> Dict[str, str]:
        """The source package of each of these that the repositories have."""
        raise NotImplementedError

    def write_index(self) -> None:
        raise NotImplementedError


class AptCollector(Collector):
    def __init__(self, scratch: str, repositories: List[Repository]) -> None:
        super().__init__(scratch, repositories)
        for folder in ("lists/partial", "archives/partial", "sources"):
            os.makedirs(os.path.join(scratch, folder))
        self._write("status", "")
        self._write_sources()
        self.apt = Apt()
        private = {"State::status": "status", "Etc::SourceList": "status", "Etc::SourceParts": "sources"}
        private.update(
            {"Etc::Preferences": "preferences", "State::extended_states": "states", "Etc::netrc": "auth.conf"}
        )
        self.apt.options = private_options(scratch) + ["-oDebug::NoLocking=1"]
        self.apt.options += ["-oDir::{0}={1}/{2}".format(name, scratch, path) for name, path in private.items()]
        self._stanzas: Dict[str, str] = {}
        retried(self._refresh)

    def download(self, requests: List[str], pin: str) -> None:
        pins = [pin, read_text("/etc/apt/preferences")] + [repository.apt_pin() for repository in self.repositories]
        self._write("preferences", "\n\n".join(filter(None, pins)))
        arguments = ["install", "--no-install-recommends", "--"] + [self.apt.exact(request) for request in requests]
        result = self.apt.apt_get("--download-only", *arguments, timeout=TRANSACTION_SECONDS)
        if not result.ok:
            raise diagnosed(result) or Unavailable(requests, result.tail())
        for path in glob.glob(self.scratch + "/archives/*.deb"):
            name = re.sub(r"_\d+%3a", "_", os.path.basename(path))
            if name not in self._stanzas:
                os.link(path, os.path.join(self.output, name))
                self._stanzas[name] = require(run(["dpkg-deb", "--field", path], QUERY_SECONDS)).stdout

    def sources_fetched(self) -> Dict[str, str]:
        return _deb_sources("\n".join(self._stanzas.values()))

    def sources_of(self, names: List[str]) -> Dict[str, str]:
        show = ["apt-cache"] + self.apt.options + ["show", "--no-all-versions", "--"] + names
        return _deb_sources(run(show, QUERY_SECONDS).stdout)

    def write_index(self) -> None:
        index = ""
        for name, stanza in sorted(self._stanzas.items()):
            path = os.path.join(self.output, name)
            place = "Filename: ./{0}\nSize: {1}\nSHA256: {2}".format(name, os.path.getsize(path), sha256_of(path))
            index += "{0}\n{1}\n\n".format(stanza.rstrip("\n"), place)
        self._write("output/Packages", index)

    def _refresh(self) -> None:
        """Here a repository that fails does count: the bundle would silently get older packages."""
        result = self.apt.refresh()
        problem = diagnosed(result)
        if problem:
            raise problem
        checked(result, "The lists of packages cannot be read.")

    def _write_sources(self) -> None:
        architecture = require(run(["dpkg", "--print-architecture"])).stdout.strip()
        for number, path in enumerate(apt_sources()):
            text, deb822 = read_text(path) or "", path.endswith(".sources")
            for repository in self.repositories:
                ours = apt_entries.matcher(repository.url, repository.fields["suite"], architecture)
                text = apt_entries.without(text, deb822, ours)[0]
            # apt leaves the packages of a file: source where they are.
            self._write(
                "sources/{0}.{1}".format(number, "sources" if deb822 else "list"), text.replace(" file:", " copy:")
            )
        for repository in self.repositories:
            self._write("sources/{0}.sources".format(repository.id), repository.apt_source(self.key_file(repository)))
        logins = [read_text("/etc/apt/auth.conf")] + [repository.apt_login() for repository in self.repositories]
        self._write("auth.conf", "\n".join(filter(None, logins)))

    def _write(self, name: str, text: str) -> None:
        write_atomically(os.path.join(self.scratch, name), text.encode(), 0o600 if name == "auth.conf" else 0o644)


class RpmCollector(Collector):
    def __init__(self, scratch: str, repositories: List[Repository], tool: str, release: str) -> None:
        super().__init__(scratch, repositories)
        self.indexer = which("createrepo_c") or which("createrepo")
        if not self.indexer or os.geteuid() != 0:
            fix = "Install createrepo_c (createrepo and yum-utils on EL7) there, and run with --become."
            raise Problem("bundle-unusable", "Collecting rpm packages needs root and createrepo.", fix=fix)
        folder = os.path.join(scratch, "repos")
        os.mkdir(folder, 0o700)
        for path in glob.glob("/etc/yum.repos.d/*.repo"):
            shutil.copy(path, folder)
        for repository in repositories:
            text = repository.rpm_source(self.key_file(repository))
            write_atomically(os.path.join(folder, repository.id + ".repo"), text.encode(), 0o600)
        root = os.path.join(scratch, "root")
        for variables in filter(os.path.isdir, ("/etc/dnf/vars", "/etc/yum/vars")):
            shutil.copytree(variables, root + variables)
        self.dnf = Dnf(tool)
        self.dnf.options = ["--installroot=" + root, "--releasever=" + release, "--setopt=reposdir=" + folder]
        self.dnf.options += ["--disableplugin=versionlock", "--setopt=keepcache=1"]
        self.dnf.options += ["--setopt=module_platform_id=platform:el" + release] if tool == "dnf" else []

    def download(self, requests: List[str], pin: str) -> None:
        keep = ["--downloadonly", "--downloaddir=" + self.output]
        if self.dnf.tool == "dnf":
            passes = [keep + ["--setopt=install_weak_deps=0"]]
        else:
            # yum checks no signature when it only downloads.
            strict = ["--setopt=skip_missing_names_on_install=0"]
            passes = [strict + ["--setopt=tsflags=test"], strict + keep]
        for flags in passes:
            result = self.dnf.command("-y", *flags, "install", *specs(requests), timeout=TRANSACTION_SECONDS)
            if not result.ok:
                raise diagnosed(result) or Unavailable(requests, result.tail())
        for request in filter(is_file, requests):
            copy = os.path.join(self.output, os.path.basename(request))
            if os.path.exists(copy):
                os.unlink(copy)

    def sources_fetched(self) -> Dict[str, str]:
        query = ["rpm", "-qp", "--nosignature", "--qf", "%{NAME} %{SOURCERPM}\n"] + glob.glob(self.output + "/*.rpm")
        return _rpm_sources(run(query, QUERY_SECONDS).stdout)

    def sources_of(self, names: List[str]) -> Dict[str, str]:
        query = ["--qf", "%{name} %{sourcerpm}"] + names
        if self.dnf.tool == "dnf":
            return _rpm_sources(self.dnf.command("--quiet", "repoquery", *query).stdout)
        return _rpm_sources(run(["repoquery"] + query, QUERY_SECONDS).stdout)

    def write_index(self) -> None:
        require(run([self.indexer or "createrepo", "--no-database", self.output], TRANSACTION_SECONDS))


def collector_for(platform: Dict[str, Any], scratch: str, repositories: List[Repository]) -> Collector:
    if platform["package_manager"] == "apt":
        return AptCollector(scratch, repositories)
    return RpmCollector(scratch, repositories, platform["package_manager"], platform["version"])


def _deb_sources(stanzas: str) -> Dict[str, str]:
    def field(name: str, stanza: str) -> Optional[str]:
        found = re.search(r"^{0}: (\S+)".format(name), stanza, re.MULTILINE)
        return found.group(1) if found else None

    pairs = [(field("Package", stanza), field("Source", stanza)) for stanza in stanzas.split("\n\n")]
    return {name: source or name for name, source in pairs if name}


def _rpm_sources(lines: str) -> Dict[str, str]:
    """A kernel's parts are installed side by side, and its other parts are large."""
    pairs = re.findall(r"^(\S+) (\S+)-[^-\s]+-[^-\s]+\.rpm$", lines, re.MULTILINE)
    return {name: source for name, source in pairs if not source.startswith("kernel")}
