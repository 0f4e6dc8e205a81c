# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What systemd and /proc say about the engines' services."""

import re
from typing import Any, Dict, List, NamedTuple, Optional, Sequence

from ...system.host import Host

PROPERTIES = "Id,LoadState,ActiveState,UnitFileState,MainPID,KillMode,ExecStart,RequiredBy,BoundBy,ConsistsOf"
RUNNING = ("active", "reloading")


class Unit(NamedTuple):
    name: str
    active: bool = False
    enabled: bool = False
    kill_mode: str = ""
    # The words of the running command, then those of the one that a restart would run. They may hold secrets.
    words: Sequence[str] = ()
    # The running services that systemd restarts along with this one.
    dependants: Sequence[str] = ()

    def option(self, *names: str) -> Optional[str]:
        return next(iter(self.options(*names)), None)

    def options(self, *names: str) -> List[str]:
        """The values of a flag, written as `--name value` or `--name=value`."""
        values = []
        for word, following in zip(self.words, list(self.words[1:]) + [""]):
            name, equals, value = word.partition("=")
            if name in names:
                values.append(value if equals else following)
        return values

    def facts(self) -> Dict[str, Any]:
        return {
            "unit": self.name,
            "active": self.active,
            "enabled": self.enabled,
            "kill_mode": self.kill_mode,
            "dependants": list(self.dependants),
        }


def show(host: Host, names: Sequence[str]) -> Dict[str, Unit]:
    """The services of these names that exist."""
    shown = _properties(host, [name + ".service" for name in names])
    tied = sorted({name for item in shown for name in _tied(item)})
    running = {item["Id"] for item in _properties(host, tied) if item.get("ActiveState") in RUNNING} if tied else set()
    units = [
        Unit(
            name=item["Id"][: -len(".service")],
            active=item.get("ActiveState") in RUNNING,
            enabled=item.get("UnitFileState") == "enabled",
            kill_mode=item.get("KillMode", ""),
            words=_words(host, item),
            dependants=[name[: -len(".service")] for name in _tied(item) if name in running],
        )
        for item in shown
    ]
    return {unit.name: unit for unit in units}


def last_reload(host: Host, since: float) -> Optional[float]:
    """When systemd last reloaded itself, if it has since that time."""
    journal = host.run(["journalctl", "--quiet", "--boot", "--output=short-unix", "--since=@%d" % since, "_PID=1"])
    times = re.findall(r"(?m)^(\d+\.\d+) \S+ systemd\[1\]: Reloading(?:\.+| requested .*)$", journal.stdout)
    return float(times[-1]) if times else None


def _properties(host: Host, units: Sequence[str]) -> List[Dict[str, str]]:
    output = host.run(["systemctl", "show", "--property=" + PROPERTIES, "--"] + list(units)).stdout
    blocks = [dict(re.findall(r"(?m)^(\w+)=(.*)$", block)) for block in output.split("\n\n")]
    return [block for block in blocks if block.get("LoadState") == "loaded"]


def _tied(item: Dict[str, str]) -> List[str]:
    names = " ".join(item.get(key, "") for key in ("RequiredBy", "BoundBy", "ConsistsOf")).split()
    return sorted({name for name in names if name.endswith(".service")})


def _words(host: Host, item: Dict[str, str]) -> List[str]:
    running = host.read("/proc/{0}/cmdline".format(item.get("MainPID", "0"))) or ""
    configured = re.search(r"argv\[\]=(.*?) ; ", item.get("ExecStart", ""))
    return [word for word in running.split("\0") if word] + (configured.group(1).split() if configured else [])
