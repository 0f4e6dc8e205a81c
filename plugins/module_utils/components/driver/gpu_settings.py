# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A note of the GPUs' settings, taken before the driver is unloaded, and their return.

Clocks that someone else has locked cannot be read back from the driver, so they are not among these.
"""

import re
from typing import Any, Dict, List, cast

from ...core.commands import run
from ...core.findings import Problem
from ...gpu.settings import apply, declared
from ...gpu.settings.device import locked_clocks
from ...gpu.settings.wanted import WORDS, Card, Wanted, changes

Saved = Dict[str, Any]

FIELDS = ["uuid", "persistence_mode", "power.limit", "compute_mode", "mig.mode.current"]
ECC = "ecc.mode.pending"
CLOCKS = ["clocks.applications.memory", "clocks.applications.graphics"]
DEFAULT_CLOCKS = ["clocks.default_applications.memory", "clocks.default_applications.graphics"]
SWITCHES = {"persistence_mode": "persistence", "mig.mode.current": "mig", ECC: "ecc"}
TIMEOUT = 120

_GPU_INSTANCE = re.compile(r"^\|\s+\d+\s+MIG \S+\s+(\d+)\s+(\d+)\s+(\d+):\d+", re.MULTILINE)
_COMPUTE_INSTANCE = re.compile(r"^\|\s+\d+\s+(\d+)\s+MIG (\S+)\s+(\d+)\*?\s+\d+", re.MULTILINE)


def read() -> List[Saved]:
    """Nothing, if the driver does not answer: a node in that state has nothing to keep."""
    gpus = _query(FIELDS) or _query(FIELDS[:-1])  # drivers before 450 do not know MIG
    clocks = {row["uuid"]: row for row in _query(["uuid", ECC] + CLOCKS + DEFAULT_CLOCKS)} if gpus else {}
    for gpu in gpus:
        gpu["mig"] = _layout(gpu["uuid"]) if gpu.get("mig.mode.current") == "Enabled" else []
        chosen, usual = (
            [clocks.get(gpu["uuid"], {}).get(f, "") for f in fields] for fields in (CLOCKS, DEFAULT_CLOCKS)
        )
        gpu["clocks"] = ",".join(chosen) if chosen != usual and all(map(str.isdigit, chosen)) else None
        gpu.update({ECC: clocks.get(gpu["uuid"], {}).get(ECC), "locked": locked_clocks().get(gpu["uuid"], [])})
    return gpus


def _query(fields: List[str]) -> List[Saved]:
    answer = run(["nvidia-smi", "--query-gpu=" + ",".join(fields), "--format=csv,noheader,nounits"], TIMEOUT)
    rows = [line.split(", ") for line in answer.stdout.splitlines()] if answer.ok else []
    return [dict(zip(fields, row)) for row in rows if len(row) == len(fields)]


def parse_layout(gpu_instances: str, compute_instances: str) -> List[Dict[str, Any]]:
    """Each GPU instance's profile and place, and the profiles of the compute instances in it."""
    inside = _COMPUTE_INSTANCE.findall(compute_instances)
    layout = [
        {
            "profile": profile,
            "start": int(start),
            "compute": sorted(kind for owner, _name, kind in inside if owner == instance),
            # A compute instance that fills its GPU instance has no "1c." before its name.
            "whole": any(owner == instance and not re.match(r"\d+c\.", name) for owner, name, _kind in inside),
        }
        for profile, instance, start in _GPU_INSTANCE.findall(gpu_instances)
    ]
    return sorted(layout, key=lambda unit: unit["start"])


def restore(saved: List[Saved]) -> List[str]:
    """Set what differs from before, or from what the inventory declares, and return what that was."""
    wanted = declared.current()
    now = read() if saved or wanted else []
    if not now or (not wanted and saved == now):
        return []
    before = {gpu["uuid"]: as_wanted(gpu) for gpu in saved}
    for address, card in apply.read().items():
        wanted[address] = merged(address, card, before.get(card["uuid"], Wanted()), wanted.get(address, Wanted()))
    applied = apply.apply(wanted, after_a_load=True)
    return [f"{WORDS[key]} of {address}" for address, keys in applied.changes.items() for key in keys]


def merged(address: str, card: Card, earlier: Wanted, own: Wanted) -> Wanted:
    """What was there, under the declared settings if they go with it.

    They do not after a card has been replaced, or halfway through a rollback. A later step then brings the right ones.
    """
    # A newer driver may have dropped a setting.
    kept = {key: value for key, value in earlier.items() if card["now"][key] is not None}
    replaced = ["layout"] * ("instances" in own or own.get("mig") is False) + ["compute_mode"] * own.get("mig", False)
    both = cast(Wanted, {**{key: value for key, value in kept.items() if key not in replaced}, **own})
    try:
        changes(address, card, both)
    except Problem:
        return cast(Wanted, kept)
    return both


def as_wanted(gpu: Saved) -> Wanted:
    known = {field: value for field, value in gpu.items() if not str(value).startswith(("[", "N/A", "None"))}
    wanted: Dict[str, Any] = {key: known[field] == "Enabled" for field, key in SWITCHES.items() if field in known}
    readers: Dict[str, Any] = {
        "power.limit": ("power_limit", float),
        "compute_mode": ("compute_mode", str.lower),
        "clocks": ("application_clocks", lambda text: [int(clock) for clock in text.split(",")]),
        "locked": ("clocks", list),
    }
    wanted.update({key: read_as(known[field]) for field, (key, read_as) in readers.items() if field in known})
    if wanted.get("mig"):
        wanted.pop("compute_mode", None)
        wanted["layout"] = [
            {
                "profile": int(unit["profile"]),
                "start": unit["start"],
                "compute": None if unit["whole"] else sorted(map(int, unit["compute"])),
            }
            for unit in gpu["mig"]
        ]
    return cast(Wanted, wanted)


def _layout(uuid: str) -> List[Dict[str, Any]]:
    return parse_layout(*(run(["nvidia-smi", "mig", "-i", uuid, flag], TIMEOUT).stdout for flag in ("-lgi", "-lci")))
