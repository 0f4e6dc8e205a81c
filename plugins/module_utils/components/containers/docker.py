# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Facts about Docker: its file, its flags, and the running daemon's own report."""

import calendar
import json
import time
from typing import Any, Dict, List, Optional

from ...core.versions import at_least
from ...system.host import Host
from . import cdi, config_text, daemon_json, units
from .config_text import Malformed, dig, table_at
from .wants import View, version_of, with_found

CONFIG = "/etc/docker/daemon.json"
SNAP_UNIT = "snap.docker.dockerd"
SNAP_CONFIG = "/var/snap/docker/current/config/daemon.json"
SOCKET = "unix:///var/run/docker.sock"
MAX_INSPECTED = 500
HEALTH_CHECK_SECONDS = 2
VISIBLE_DEVICES = "NVIDIA_VISIBLE_DEVICES"


def client(unit: units.Unit) -> List[str]:
    """The docker command for this node's daemon, whatever root's context or DOCKER_HOST says."""
    sockets = [address for address in unit.options("-H", "--host") if address.startswith("unix:///")]
    return ["docker", "--host", sockets[0] if sockets else SOCKET]


def facts(host: Host, unit: units.Unit) -> Dict[str, Any]:
    # Asking a stopped Docker would start it, through its socket unit.
    report = info(host, unit) if unit.active else None
    version = report["ServerVersion"] if report else version_of(host, "dockerd")
    snap = unit.name == SNAP_UNIT
    path = SNAP_CONFIG if snap else unit.option("--config-file") or CONFIG
    flags = daemon_json.flag_keys(unit.words)
    result: Dict[str, Any] = dict(unit.facts(), version=version, snap=snap, config=path, flags=flags)
    result.update(error=None, configured=None)
    config: Dict[str, Any] = {}
    try:
        config = daemon_json.parse(config_text.read(host, path))
        result["configured"] = with_found(host, _with_flags(daemon_json.view(config, version), unit))
    except Malformed as error:
        result["error"] = error.at(path)
    except PermissionError:
        host.could_not_check("Docker's configuration", "{0} needs root".format(path))
    containers = _running(host, unit) if report and report.get("ContainersRunning") else []
    return dict(
        result,
        client=client(unit),
        clashes=[key for key in flags if key in config],
        live=_live(report, result["configured"]) if report else None,
        running=report.get("ContainersRunning", 0) if report else None,
        live_restore=bool(dig(report, "LiveRestoreEnabled")),
        live_restore_obstacle=_obstacle(config, flags, report),
        attached=[_name(item) for item in containers if dig(item, "Config", "StdinOnce")],
        entered=_entered(host, unit, containers),
        exposed=_exposed(host, containers, version) if dig(report, "CgroupDriver") == "systemd" else [],
    )


def info(host: Host, unit: units.Unit) -> Optional[Dict[str, Any]]:
    result = host.run(client(unit) + ["info", "--format", "{{json .}}"])
    report = _json(result.stdout)
    if dig(report, "ServerVersion"):
        return dict(report)
    reasons = dig(report, "ServerErrors") or result.stderr.splitlines() or ["docker info gave no answer"]
    host.could_not_check("the running Docker", reasons[0])
    return None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _with_flags(view: View, unit: units.Unit) -> View:
    for value in unit.options("--add-runtime"):
        name, _equals, binary = value.partition("=")
        view["runtimes"][name] = {"binary": binary}
    return dict(view, default_runtime=unit.option("--default-runtime") or view["default_runtime"])


def _live(report: Dict[str, Any], configured: Optional[View]) -> View:
    view: View = {
        "runtimes": {name: {"binary": dig(entry, "path")} for name, entry in table_at(report, "Runtimes").items()},
        "default_runtime": report.get("DefaultRuntime"),
    }
    if "cdi" in (configured or {}):
        view["cdi"] = bool(report.get("CDISpecDirs"))
    return view


def _obstacle(config: Dict[str, Any], flags: List[str], report: Optional[Dict[str, Any]]) -> Optional[str]:
    if dig(report, "Swarm", "LocalNodeState") not in (None, "", "inactive"):
        return "a swarm member cannot use live-restore"
    if config.get("live-restore") is False or "live-restore" in flags:
        return "the site has switched live-restore off"
    return None


def _running(host: Host, unit: units.Unit) -> List[Dict[str, Any]]:
    ids = host.run(client(unit) + ["ps", "--quiet"]).stdout.split()[:MAX_INSPECTED]
    return (_json(host.run(client(unit) + ["inspect"] + ids).stdout) or []) if ids else []


def _entered(host: Host, unit: units.Unit, containers: List[Dict[str, Any]]) -> List[str]:
    """The containers with a command under `docker exec`. A health check is one too, but not for long."""
    first = {command for item in containers for command in item.get("ExecIDs") or ()}
    if any(item.get("ExecIDs") and dig(item, "Config", "Healthcheck") for item in containers):
        time.sleep(HEALTH_CHECK_SECONDS)
        containers = _running(host, unit)
    return [_name(item) for item in containers if first.intersection(item.get("ExecIDs") or ())]


def _name(container: Dict[str, Any]) -> str:
    return str(container["Name"]).lstrip("/")


def _exposed(host: Host, containers: List[Dict[str, Any]], version: Optional[str]) -> List[Dict[str, Any]]:
    """The containers whose GPUs systemd does not know of, and so takes away when it reloads."""
    # From 1.18.0 the runtime, unlike --gpus, goes through CDI.
    runtime_uses_hook = bool(containers) and not at_least(version_of(host, "nvidia-ctk") or "0", "1.18.0")
    flag_uses_hook = bool(containers) and not (at_least(version or "0", "29.2") and cdi.specs(host))
    started = {
        _name(item): calendar.timegm(time.strptime(item["State"]["StartedAt"][:19], "%Y-%m-%dT%H:%M:%S"))
        for item in containers
        if _has_gpus_from_hook(item, runtime_uses_hook, flag_uses_hook)
    }
    reloaded = units.last_reload(host, min(started.values())) if started else None
    return [
        {"name": name, "reloaded": bool(reloaded and reloaded > moment + 1)} for name, moment in sorted(started.items())
    ]


def _has_gpus_from_hook(container: Dict[str, Any], runtime_uses_hook: bool, flag_uses_hook: bool) -> bool:
    settings = table_at(container, "HostConfig")
    devices = [str(device.get("PathOnHost")) for device in settings.get("Devices") or ()]
    if settings.get("Privileged") or any(path.startswith("/dev/nvidia") for path in devices):
        return False
    visible = dict(item.partition("=")[::2] for item in dig(container, "Config", "Env") or ()).get(VISIBLE_DEVICES, "")
    if runtime_uses_hook and settings.get("Runtime") == "nvidia" and visible not in ("", "void", "none"):
        return True
    return flag_uses_hook and any(request.get("Driver") != "cdi" for request in settings.get("DeviceRequests") or ())
