# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Bringing packages to a wanted state with any manager, and keeping the ledger true while doing it."""

import fnmatch
import glob
import os
import shutil
from typing import Any, Dict, Iterable, List, Optional, Set

from ..core.commands import run, which
from ..core.findings import Problem
from ..core.ledger import Ledger, read_bytes
from .apt import Apt
from .dnf import Dnf
from .inbox import Inbox
from .manager import Manager, Unavailable, is_file

TOOLS = {"apt": "apt-get", "dnf": "dnf", "yum": "yum"}
# What a package's scripts write and its removal leaves behind. A site may edit the settings; the state is made anew.
GENERATED_SETTINGS = {"nvidia-container-toolkit-base": ["/etc/nvidia-container-runtime/config.toml"]}
GENERATED_STATE = {"nvidia-container-toolkit-base": ["/var/run/cdi/nvidia.yaml"]}


def manager_for(name: Optional[str] = None, inbox: Optional[Inbox] = None) -> Manager:
    """The named manager, or the first that the machine has."""
    for candidate in [name] if name else TOOLS:
        if which(TOOLS[candidate]):
            return Apt(inbox) if candidate == "apt" else Dnf(candidate, inbox)
    raise Problem("platform-unsupported", "The node does not have {0}.".format(name or "apt, dnf or yum"))


def install(manager: Manager, params: Dict[str, Any], check_mode: bool, ledger: Ledger) -> Dict[str, Any]:
    if check_mode:
        return _result([], [], []) if params["download_only"] else _predict(manager, params)
    before = manager.installed()
    finished = False
    if _missing(manager, params):
        manager.wait_for_lock(params["lock_timeout"])
        finished = manager.finish_interrupted()
    absent = [name for name in params["optional"] if not manager.providers(name)]
    lacking = not_offered(manager, absent)
    missing = _missing(manager, params) + [name for name in absent if name not in lacking]
    if missing:
        _transact(manager, missing, params, ledger)
    if params["download_only"]:
        if not missing:
            names = [name for name in params["names"] if not is_file(name)]
            manager.require_offered(names)
            along = [
                request for request in params["along"] if manager.providers(request) and _is_offered(manager, request)
            ]
            manager.fetch_again(names + along if params["copy_to"] else [])
        return _result([], [], [], finished)
    stragglers = _stragglers(manager, params["along"])
    if stragglers:
        _transact(manager, stragglers, params, ledger)
    unheld = _unheld(manager, params)
    if unheld:
        manager.wait_for_lock(params["lock_timeout"])
        ledger.add(params["component"], "holds", unheld)
        manager.set_held(unheld, True)
    after = manager.installed()
    changed = sorted(name for name in after if after[name] != before.get(name))
    return _result(changed, sorted(set(before) - set(after)), unheld, bool(missing or finished))


def remove(manager: Manager, params: Dict[str, Any], check_mode: bool, ledger: Ledger) -> Dict[str, Any]:
    installed = manager.installed()
    names = sorted({request.partition("=")[0] for request in params["names"]} & set(installed))
    if names and not check_mode:
        manager.wait_for_lock(params["lock_timeout"])
        manager.finish_interrupted()
        others = manager.dependants(names)
        while others:
            _refuse_removal(others, params)
            names += [name for name in others if name in installed]
            others = [name for name in manager.dependants(names) if name in installed]
        if params["download_only"]:
            return _result([], [], [])
        held = sorted(manager.held() & set(names))
        if held:
            manager.set_held(held, False)
        manager.remove(names, params["purge"])
        ledger.drop("packages", names)
        ledger.drop("holds", names)
    return _result([], names, [])


def not_offered(manager: Manager, requests: List[str]) -> List[str]:
    """Those that are neither installed nor in a repository."""
    lacking = []
    for request in requests:
        try:
            if not is_file(request) and not manager.providers(request):
                manager.require_offered([request])
        except Unavailable:
            lacking.append(request)
    return lacking


def require_signatures(paths: Iterable[str], keys: Optional[str]) -> None:
    """`keys` matches the distribution's own, which dnf imports only when it first installs something."""
    for key in glob.glob(keys) if keys else ():
        run(["rpm", "--import", key])
    for path in paths:
        result = run(["rpm", "--checksig", "--verbose", path], 300)
        signed = [line for line in result.stdout.splitlines() if "signature" in line.lower()]
        if not result.ok or not signed or not all(line.endswith(": OK") for line in signed):
            raise Problem(
                "repository-untrusted",
                "{0} has neither a SHA-256 nor a signature that rpm trusts.".format(path),
                result.tail(),
                "Add #sha256=SUM to its address, or import its signer's key.",
            )


def _missing(manager: Manager, params: Dict[str, Any]) -> List[str]:
    missing = [request for request in params["names"] if not manager.providers(request)]
    return missing + (manager.hold_requirements() if params["hold"] else [])


def _stragglers(manager: Manager, requests: List[str]) -> List[str]:
    """A downgrade leaves behind every dependency that is asked for with `>=`."""
    behind = [
        item for item in requests if item.partition("=")[0] in manager.installed() and not manager.providers(item)
    ]
    return [request for request in behind if _is_offered(manager, request)]


def _is_offered(manager: Manager, request: str) -> bool:
    try:
        manager.require_offered([request])
    except Unavailable:
        return False
    return True


def _unheld(manager: Manager, params: Dict[str, Any]) -> List[str]:
    if not params["hold"]:
        return []
    return sorted({name for request in params["names"] for name in manager.providers(request)} - manager.held())


def _predict(manager: Manager, params: Dict[str, Any]) -> Dict[str, Any]:
    """Without the repositories, which on a bare node are not there yet."""
    return _result(_missing(manager, params), [], _unheld(manager, params))


def _transact(manager: Manager, missing: List[str], params: Dict[str, Any], ledger: Ledger) -> None:
    """This component's holds give way for the transaction. A site's own holds, and other components', never do."""
    before = set(manager.installed())
    own_holds = set(ledger.components().get(params["component"], {}).get("holds", ()))
    named = {request.partition("=")[0] for request in missing}
    blocked = sorted((manager.held() & named & before) - own_holds)
    if blocked:
        raise Problem("package-held", "{0} is held at another version.".format(", ".join(blocked)), missing)
    lifted = sorted(own_holds & manager.held()) if params["hold"] or own_holds & named else []
    if lifted:
        manager.set_held(lifted, False)
    try:
        planned = manager.prepare(missing, bool(params["may_remove"]) or params["download_only"], params["recommends"])
        if params["download_only"]:
            if params["copy_to"]:
                _copy(manager.downloaded(planned), params["copy_to"])
            return
        _refuse_removal(planned.remove, params)
        manager.wait_for_lock(params["lock_timeout"])
        _commit(manager, set(planned.install), before, params, ledger)
        ledger.drop("packages", planned.remove)
        ledger.drop("holds", planned.remove)
    finally:
        remaining = sorted(set(lifted) & set(manager.installed()))
        if remaining:
            manager.set_held(remaining, True)
    still = [request for request in missing if not manager.providers(request)]
    if still:
        raise Unavailable(still, ["The package manager reported success, but did not install this."])


def _copy(paths: List[str], folder: str) -> None:
    os.makedirs(folder, 0o700, exist_ok=True)
    for path in paths:
        shutil.copy(path, folder)


def _commit(manager: Manager, names: Set[str], before: Set[str], params: Dict[str, Any], ledger: Ledger) -> None:
    component, new = params["component"], names - before
    ledger.add(component, "packages", new)
    ours = names & ledger.ours("packages")
    generated = [path for name in ours for path in GENERATED_SETTINGS.get(name, ())]
    for path in generated:
        ledger.keep_original(component, path)
    ledger.add(component, "trees", [path for name in ours for path in GENERATED_STATE.get(name, ())])
    try:
        manager.commit(params["start_services"])
    finally:
        ledger.drop("packages", new - manager.known())
    for path in generated:
        ledger.note_written(component, path, read_bytes(path) or b"")


def _refuse_removal(names: Iterable[str], params: Dict[str, Any]) -> None:
    others = [name for name in names if not any(fnmatch.fnmatchcase(name, rule) for rule in params["may_remove"])]
    if others:
        raise Problem(
            "package-conflict",
            "Changing {0} would take other packages away.".format(", ".join(params["names"])),
            others,
        )


def _result(installed: List[str], removed: List[str], held: List[str], changed: bool = False) -> Dict[str, Any]:
    marks = (("install", installed), ("remove", removed), ("hold", held))
    lines = "".join("{0} {1}\n".format(verb, name) for verb, names in marks for name in names)
    result = {"changed": changed or bool(lines), "installed": installed, "removed": removed, "held": held}
    return dict(result, diff={"prepared": lines}) if lines else result
