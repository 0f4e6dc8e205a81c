# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Bringing GPUs to their settings. site, upgrade, a boot, the watch and uninstall all come here."""

import contextlib
from typing import Any, Callable, Dict, Iterator, List, Mapping, NamedTuple

from ...core.files import locked
from ...core.findings import Finding, Problem, finding
from ...system import processes
from ...system.host import Host
from .. import probe
from ..nvml import Nvml, NvmlError
from .device import Device
from .wanted import NEED_IDLE, WORDS, Card, Wanted, changes, shown, waiting

LOCK = "/run/gpufleet/gpu-settings.lock"
# Each Ampere GPU is reset as its MIG mode changes.
READ_SECONDS, SET_SECONDS = 60, 480
WAITS_FOR = {"ecc": "a reboot", "mig": "a reset of the GPU with nothing holding it, or in a guest a reboot"}


class Applied(NamedTuple):
    # By PCI address: what was set, and the card afterwards.
    changes: Dict[str, Dict[str, Any]]
    cards: Dict[str, Card]


def read() -> Dict[str, Card]:
    """By PCI address."""
    return dict(_in_a_child(lambda: {device.address: device.read() for device in _devices()}, READ_SECONDS))


def to_do(cards: Mapping[str, Card], wanted: Mapping[str, Wanted]) -> Dict[str, Dict[str, Any]]:
    """Less what only waits for a reset. Every card is checked before any is changed."""
    found = {}
    for address in sorted(cards.keys() & wanted.keys()):
        left = changes(address, cards[address], wanted[address])
        found[address] = {key: value for key, value in left.items() if key not in waiting(cards[address], left)}
    return {address: left for address, left in found.items() if left}


def needs_idle(planned: Mapping[str, Mapping[str, Any]]) -> bool:
    return any(key in NEED_IDLE for left in planned.values() for key in left)


def divides(planned: Mapping[str, Mapping[str, Any]]) -> bool:
    return any(key in ("mig", "layout") for left in planned.values() for key in left)


def described(cards: Mapping[str, Card], planned: Mapping[str, Mapping[str, Any]]) -> List[str]:
    return [
        f"{WORDS[key]} of {address} is {shown(cards[address], key, cards[address]['now'][key])}, "
        f"not {shown(cards[address], key, value)}"
        for address, left in planned.items()
        for key, value in left.items()
    ]


def pending(cards: Mapping[str, Card], wanted: Mapping[str, Wanted]) -> Iterator[Finding]:
    for address in sorted(cards.keys() & wanted.keys()):
        for key in WAITS_FOR.keys() & waiting(cards[address], changes(address, cards[address], wanted[address])):
            yield finding("gpu-setting-pending", f"The change to {WORDS[key]} of {address} waits for {WAITS_FOR[key]}.")


def apply(wanted: Mapping[str, Wanted], after_a_load: bool = False) -> Applied:
    """Set, then read back. A driver that has just been loaded has no jobs, whoever has it open."""
    with locked(LOCK, SET_SECONDS):
        cards = read()
        planned = to_do(cards, wanted)
        if needs_idle(planned) and not after_a_load:
            refuse_under_jobs()
        # A reset takes a lock off the clocks and leaves no trace, so they are always set again.
        work = {address: own for address, own in wanted.items() if address in planned or own.get("clocks")}
        refusals = _in_a_child(lambda: _set_all(work), SET_SECONDS) if work else []
        cards = read() if work else cards
    left = described(cards, to_do(cards, wanted))
    if refusals or left:
        kind = "gpu-settings-lost" if after_a_load else "gpu-setting-failed"
        raise Problem(kind, "A GPU setting did not take effect.", refusals + left)
    return Applied(planned, cards)


def refuse_under_jobs() -> None:
    holders = processes.other_holders(processes.all_holders(Host()))
    if holders:
        fix = "Run gpufleet.stack.upgrade, which drains the node; or end them and run again."
        raise Problem("gpu-in-use", "The change needs idle GPUs, and processes are using them.", holders, fix)


def _devices() -> Iterator[Device]:
    nvml = Nvml()
    for index in range(*nvml.numbers("nvmlDeviceGetCount_v2")):
        # The hardware's rules name a GPU that is lost, and the others still get their settings.
        with contextlib.suppress(NvmlError):
            yield Device(nvml, index)


def _set_all(wanted: Mapping[str, Wanted]) -> List[str]:
    refusals = []
    for device in (device for device in _devices() if device.address in wanted):
        try:
            _set(device, wanted[device.address])
        except NvmlError as error:
            refusals.append(f"{device.address}: {error}")
    return refusals


def _set(device: Device, wanted: Wanted) -> None:
    before = device.read()
    if "mig" in changes(device.address, before, wanted):
        if before["now"]["layout"] and not wanted["mig"]:
            device.set("layout", [])
        device.set("mig", wanted["mig"])
    card = device.read()
    try:
        left = to_do({device.address: card}, {device.address: wanted}).get(device.address, {})
    except Problem:
        # Only now has this driver listed its profiles.
        device.set("mig", before["now"]["mig"])
        raise
    if wanted.get("clocks"):
        left["clocks"] = wanted["clocks"]
    for key in (key for key in WORDS if key in left and key != "mig"):
        device.set(key, left[key])


def _in_a_child(work: Callable[[], Any], seconds: int) -> Any:
    def job(note: probe.Note) -> None:
        note(step="NVML")
        try:
            note(result=work())
        except Problem as problem:
            note(problem=problem.finding)

    (record,) = probe.isolated([job], seconds)
    if "problem" in record:
        raise Problem(*(record["problem"][key] for key in ("id", "message", "evidence")))
    if "result" not in record:
        raise Problem("gpu-setting-failed", "The driver did not answer about its settings.", [record["detail"]])
    return record["result"]
