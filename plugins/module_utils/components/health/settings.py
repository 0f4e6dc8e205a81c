# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where the node's watch keeps its files, and what the role tells it."""

import json
from typing import Dict, List, NamedTuple, Optional, cast

from ...core.typed import TypedDict
from ..driver.places import WATCH_FOLDER, WATCH_LOCK

PROGRAM = "/usr/local/sbin/gpufleet-health"
SETTINGS = "/etc/gpufleet/health.json"
TIMER, SERVICE = "gpufleet-health.timer", "gpufleet-health.service"
METRICS_FILE = "gpufleet_health.prom"
# The timer fires each minute.
STALE_SECONDS = 600


class Folders(NamedTuple):
    # Lasts across reboots.
    state: str = "/var/lib/gpufleet/health"
    # In memory: the locks, and the last verdict, which anyone may read.
    run: str = WATCH_FOLDER

    @property
    def verdict(self) -> str:
        return self.run + "/verdict.json"

    @property
    def driver_lock(self) -> str:
        """Held by the child that has the driver open."""
        return f"{self.run}/{WATCH_LOCK}"


class Settings(TypedDict):
    action: str
    max_drained: int
    timeout: int
    metrics_dir: Optional[str]
    expected_gpus: Optional[int]
    ignore_gpus: List[str]
    known_findings: List[Dict[str, str]]


DEFAULTS = Settings(
    action="record", max_drained=1, timeout=30, metrics_dir=None, expected_gpus=None, ignore_gpus=[], known_findings=[]
)


def as_text(settings: Settings) -> str:
    return json.dumps({"written_by": "gpufleet", **settings}, indent=1, sort_keys=True) + "\n"


def parse(text: str) -> Settings:
    """Raises ValueError."""
    given = json.loads(text)
    for name, default in DEFAULTS.items():
        kinds = type(default) if default is not None else (str if name == "metrics_dir" else int, type(None))
        if not isinstance(given, dict) or not isinstance(given.get(name, default), kinds):
            raise ValueError(f"{name} has a value of the wrong kind")
    return cast(Settings, {name: given.get(name, default) for name, default in DEFAULTS.items()})
