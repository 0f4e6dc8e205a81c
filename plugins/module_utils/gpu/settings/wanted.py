# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A GPU's settings as they are and as they are wanted, and the difference. The controller and the node share this."""

from typing import Any, Dict, List, Optional, cast

from ...core.findings import Problem
from ...core.typed import TypedDict
from .layout import Instance, Profile, solve

COMPUTE_MODES = {"default": 0, "prohibited": 2, "exclusive_process": 3}
# A job would lose its GPU, or its next process would.
NEED_IDLE = ("mig", "layout", "compute_mode")
WORDS = {
    "persistence": "persistence",
    "mig": "MIG mode",
    "layout": "the MIG layout",
    "compute_mode": "the compute mode",
    "power_limit": "the power limit",
    "clocks": "the locked clocks",
    "application_clocks": "the application clocks",
    "ecc": "ECC",
}


class Wanted(TypedDict, total=False):
    """What is left out is left alone."""

    persistence: bool
    mig: bool
    # By profile. With these, `layout` only says which places are preferred.
    instances: Dict[str, int]
    layout: List[Instance]
    compute_mode: str
    power_limit: float
    # The lowest and the highest in MHz. Empty takes our own lock off.
    clocks: List[int]
    # The memory's, then the processors'.
    application_clocks: List[int]
    ecc: bool


class Card(TypedDict):
    uuid: str
    subsystem: int
    # By the keys of WORDS. None where the card has no such thing.
    now: Dict[str, Any]
    # The modes that it takes at its next reset.
    pending: Dict[str, Optional[bool]]
    ranges: Dict[str, Optional[List[float]]]
    profiles: List[Profile]


def changes(address: str, card: Card, wanted: Wanted) -> Dict[str, Any]:
    """The values to set, in order. Refuses what this card cannot do, with what it can."""
    try:
        values = _resolved(card, wanted)
    except Problem as problem:
        raise Problem("gpu-setting-invalid", f"The GPU at {address} {problem}", problem.finding["evidence"]) from None
    now, pending = card["now"], card["pending"]
    return {
        key: values[key]
        for key in WORDS
        if key in values and (now[key] != values[key] or pending.get(key, values[key]) != values[key])
    }


def beside_jobs(wanted: Wanted) -> Wanted:
    return cast(Wanted, {key: value for key, value in wanted.items() if key not in (*NEED_IDLE, "instances")})


def waiting(card: Card, left: Dict[str, Any]) -> List[str]:
    """Those of the changes that the card has taken, and makes at its next reset."""
    keys = [key for key, value in left.items() if key in card["pending"] and card["pending"][key] == value]
    return keys + ["layout"] * ("mig" in keys and "layout" in left)


def shown(card: Card, key: str, value: Any) -> str:
    if key == "layout":
        names = {profile["id"]: profile["name"] for profile in card["profiles"]}
        parts = [
            f"{names.get(item['profile'])}{'' if item['compute'] is None else ' (divided)'}" for item in value or ()
        ]
        return ", ".join(parts) or "empty"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return " to ".join(map(str, value)) + " MHz" if value else "none"
    return f"{value:g} W" if isinstance(value, float) else str(value)


def _resolved(card: Card, wanted: Wanted) -> Dict[str, Any]:
    values: Dict[str, Any] = dict(wanted)
    for key in [key for key in WORDS if key in values and card["now"][key] is None]:
        if values.pop(key) not in (False, []):
            raise Problem("gpu-setting-invalid", f"does not let {WORDS[key]} be set.")
    for key, unit in (("power_limit", "W"), ("clocks", "MHz")):
        limits, asked = card["ranges"][key], values.get(key) or []
        for value in asked if isinstance(asked, list) else [asked]:
            if limits and asked != card["now"][key] and not limits[0] <= value <= limits[1]:
                raise Problem("gpu-setting-invalid", f"takes {limits[0]:g} to {limits[1]:g} {unit}, and not {value:g}.")
    if values.get("compute_mode", "default") != "default" and values.get("mig", card["now"]["mig"]):
        raise Problem("gpu-setting-invalid", "has no compute mode of its own under MIG.")
    # Some drivers list their profiles only once MIG is on.
    if "instances" in values and (card["profiles"] or card["now"]["mig"]):
        values["layout"] = solve(
            card["profiles"], values["instances"], card["now"]["layout"] or values.get("layout", [])
        )
    return values
