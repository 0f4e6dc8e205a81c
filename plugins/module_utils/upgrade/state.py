# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An upgrade's record on the node: who is working there, how far it got, and what has to be put back.

    {"format": 1,
     "owner": null | {"id", "controller", "expires"},
     "phase": null | "draining" | "swapping" | "rolling-back",      anything but null: unfinished, perhaps drained
     "work": Work,
     "slurm_was_drained": bool, "services": [units that we stopped], "gpus": [their settings],
     "modules": [those that sat on the driver], "files": {path: the text of declared settings, or null}}

Each entry is written before the step that it describes, and every step can be done twice.
"""

import contextlib
import json
import os
import time
from typing import Any, Dict, Iterator, List, Optional

from ..components.driver.places import UPGRADE_STATE
from ..core.files import locked, write_atomically
from ..core.findings import Problem
from ..core.typed import TypedDict

PATH = UPGRADE_STATE
FORMAT = 1


class Identity(TypedDict):
    version: str
    flavor: Optional[str]
    method: Optional[str]


class KernelChange(TypedDict):
    old: str
    new: str


class Work(TypedDict, total=False):
    # Only a driver that works is worth going back to.
    old: Optional[Identity]
    new: Identity
    swaps: bool
    kernel: Optional[KernelChange]
    # A file of 1.0.0 lacks these two. `by` is site or upgrade.
    by: str
    old_is_ours: bool
    # The settings that need idle GPUs, in words.
    settings: List[str]


def read(path: str = PATH) -> Dict[str, Any]:
    try:
        with open(path, encoding="utf-8") as stream:
            state = dict(json.load(stream))
        if state["format"] != FORMAT:
            raise ValueError("it has format {0}, and this release reads {1}".format(state["format"], FORMAT))
        return state
    except FileNotFoundError:
        return {"format": FORMAT, "owner": None, "phase": None}
    except (ValueError, KeyError, TypeError) as error:
        raise Problem("file-unusable", "{0} cannot be read.".format(path), [str(error)]) from None


@contextlib.contextmanager
def editing(path: str = PATH) -> Iterator[Dict[str, Any]]:
    with locked(os.path.join(os.path.dirname(path), "ledger.lock"), 60):
        state = read(path)
        yield state
        if state["owner"] or state["phase"]:
            write_atomically(path, json.dumps(state, indent=1, sort_keys=True).encode())
        elif os.path.exists(path):
            os.unlink(path)


def remember(key: str, value: Any) -> Any:
    """Keep the first value given for a key. A second attempt sees the node as the first one left it."""
    with editing() as state:
        return state.setdefault(key, value)


def advance(
    owner: Dict[str, Any], step: str, work: Optional[Dict[str, Any]], take_from: Optional[str], path: str = PATH
) -> Dict[str, Any]:
    with editing(path) as state:
        return stepped(state, owner, step, work, take_from, time.time())


def stepped(
    state: Dict[str, Any], owner: Dict[str, Any], step: str, work: Any, take_from: Optional[str], now: float
) -> Dict[str, Any]:
    """Only a claim takes the lease. Any other step needs a run that has held it ever since, lapsed or not."""
    holder = state["owner"]
    is_ours = bool(holder) and holder["id"] == owner["id"]
    if step == "released":
        state["owner"] = None if is_ours else holder
        return {"holder": None, "phase": state["phase"]}
    if holder and not is_ours and holder["id"] != take_from and holder["expires"] > now:
        return {"holder": holder}
    if step != "claimed" and not is_ours:
        return {"lost": True}
    state["owner"] = {"id": owner["id"], "controller": owner["controller"], "expires": now + owner["lease"]}
    if step in ("draining", "swapping", "rolling-back"):
        state.update(phase=step, work=work)
    elif step == "finished":
        for key in set(state) - {"format", "owner"}:
            del state[key]
        state["phase"] = None
    return {"holder": None, "phase": state["phase"], "lapsed": is_ours and holder["expires"] <= now}
