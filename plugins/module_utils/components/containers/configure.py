# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Gives one engine its settings: write, validate, restart, ask the daemon, and go back if any of that fails."""

import codecs
import contextlib
import os
import time
from typing import Any, Dict, List

from ...core import commands
from ...core.changes import Changes
from ...core.findings import Problem
from ...core.versions import at_least
from ...system.host import Host
from . import config_text, crio, daemon_json, service, units
from . import facts as container_facts
from .mount_requests import RUNTIME_CONFIG
from .service import Snapshot
from .wants import EMBEDDED, Engines, Want, consent_needed, restart_risks, unmet

Files = Dict[str, str]

RANCHER_DROP_IN = "/etc/rancher/{0}/config.yaml.d/50-gpufleet-nvidia.yaml"
NOT_IN_EFFECT = {"containerd": "containerd-config-ignored", "k3s": "embedded-containerd", "rke2": "embedded-containerd"}


def look() -> Engines:
    host = Host()
    return container_facts.engines(host, units.show(host, container_facts.UNITS))


def files_for(name: str, engine: Dict[str, Any], want: Want) -> Files:
    """The new text of each file that must change. containerd's is made on the controller."""
    have = engine["configured"]
    if name == "docker":
        text = config_text.read(Host(), engine["config"])
        config = daemon_json.parse(text)
        result = daemon_json.merged(config, want, have)
        return {} if result == config else {engine["config"]: daemon_json.dumps(result, text)}
    if name == "crio" and unmet(have, want):
        return {engine["config"]: crio.drop_in(want, have)}
    if name in EMBEDDED and "default_runtime" in want and unmet(have, want):
        return {RANCHER_DROP_IN.format(name): "default-runtime: {0}\n".format(want["default_runtime"])}
    return {}


class Configuration:
    def __init__(self, name: str, engines: Engines, want: Want, changes: Changes) -> None:
        self.name, self.engines, self.want, self.changes = name, engines, want, changes
        self.engine = engines[name]
        self.diff: List[Dict[str, str]] = []
        self._snapshots: List[Snapshot] = []

    def apply(self, files: Files, start: bool, restart: bool, allow_restart: bool) -> bool:
        """Returns whether the engine was started or restarted. A stopped one stays so unless `start` is set."""
        active = self.engine["active"]
        restart = bool(files or restart or self._lacks(self.engine)) if active else start
        risks = restart_risks(self.name, self.engines) if restart else []
        if risks and not allow_restart:
            raise consent_needed(self.name, risks)
        try:
            self._write(dict(self._without_bom() if restart else {}, **files))
            if self.changes.check_mode:
                return restart
            self._validate()
            if restart:
                self._restart()
                self._confirm()
        except Problem as problem:
            raise self._after_going_back(problem) from None
        except OSError:
            self._undo()
            raise
        for path, text in files.items():
            self.changes.ledger.note_written(self.changes.component, os.path.realpath(path), text.encode())
        if start and not self.engine["enabled"]:
            self._enable()
        return restart

    def _lacks(self, engine: Dict[str, Any]) -> List[str]:
        return unmet(engine["live"] or engine["configured"], self.want)

    def _without_bom(self) -> Files:
        """Some releases do not start with one."""
        content = Snapshot(self.engine["config"]).content
        return {self.engine["config"]: config_text.cleaned(content)} if content.startswith(codecs.BOM_UTF8) else {}

    def _write(self, files: Files) -> None:
        for path, text in files.items():
            snapshot = Snapshot(path)
            self._snapshots.append(snapshot)
            self.changes.edit(path, text, secret=True)
            before, after = config_text.masked(config_text.cleaned(snapshot.content)), config_text.masked(text)
            self.diff.append({"before_header": path, "after_header": path, "before": before, "after": after})

    def _validate(self) -> None:
        path = self.engine["config"]
        if self.name == "containerd" and os.path.exists(path):
            result = commands.run(["containerd", "--config", path, "config", "dump"])
        elif self.name == "docker" and os.path.exists(path) and at_least(self.engine["version"] or "0", "23.0"):
            result = commands.run(["dockerd", "--validate", "--config-file", path])
        else:
            return
        if not result.ok:
            said = config_text.masked(result.stderr).splitlines()[-5:]
            raise Problem("engine-config-invalid", "{0} rejects {1}.".format(self.name, path), said)

    def _restart(self) -> None:
        with contextlib.ExitStack() as stack:
            if self._needs_live_restore():
                stack.enter_context(service.live_restore(self.engines["docker"]))
            service.restart(self.engine["unit"], self.engine["dependants"])

    def _needs_live_restore(self) -> bool:
        docker = self.engines.get("docker")
        if not docker or "docker" not in [self.name] + self.engine["dependants"]:
            return False
        return bool(docker["running"]) and not docker["live_restore"] and not docker["live_restore_obstacle"]

    def _confirm(self) -> None:
        began = time.time()
        seen: Dict[str, Any] = {}

        def has_answered() -> bool:
            seen.update(look()[self.name])
            if self.name == "containerd" and self.want.get("cri"):
                return bool(seen["live"] and seen["live"]["cri"])
            if self.name in EMBEDDED:
                return bool(seen["active"] and seen["configured"] and not self._lacks(seen))
            return bool(seen["active"] and (seen["live"] or self.name == "crio"))

        answered = service.settles(has_answered)
        lacks = self._lacks(seen)
        if lacks or not answered:
            kind = NOT_IN_EFFECT.get(self.name, "runtime-not-registered") if seen["active"] else service.START_FAILED
            message = "{0} restarted, but does not report its new settings.".format(self.name)
            raise Problem(kind, message, lacks + service.complaints(self.engine["unit"], began - 5))

    def _after_going_back(self, problem: Problem) -> Problem:
        found = problem.finding
        outcome, evidence = "Its files are as they were.", found["evidence"]
        self._undo()
        if found["id"] != "engine-config-invalid" and self._snapshots and self.engine["active"]:
            try:
                self._restart()
                outcome = "The old files are back, and it runs again."
            except Problem as again:
                outcome = "The old files are back, but it does not start with them either."
                evidence = evidence + again.finding["evidence"]
        return Problem(found["id"], "{0} {1}".format(found["message"], outcome), evidence)

    def _undo(self) -> None:
        for snapshot in [] if self.changes.check_mode else self._snapshots:
            snapshot.restore()

    def _enable(self) -> None:
        unit = self.engine["unit"] + ".service"
        path = commands.require(commands.run(["systemctl", "show", "--property=FragmentPath", unit])).stdout
        self.changes.link("/etc/systemd/system/multi-user.target.wants/" + unit, path.strip().partition("=")[2])


def point_runtime_at(binary: str, changes: Changes) -> None:
    """NVIDIA's runtime hands over to a runc or crun on the PATH, and CRI-O's packages keep theirs elsewhere."""
    path = RUNTIME_CONFIG
    if commands.which("runc") or commands.which("crun") or changes.check_mode:
        return
    setting = "nvidia-container-runtime.runtimes={0}:runc:crun".format(binary)
    edited = commands.require(commands.run(["nvidia-ctk", "config", "--config-file", path, "--set", setting]))
    changes.edit(path, edited.stdout)
