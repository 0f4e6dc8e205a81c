# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the driver says of the GPUs before, during and after a burn-in."""

import itertools
import time
from statistics import median_high
from typing import Any, Callable, Dict, Iterable, Iterator, List, Mapping, NamedTuple, Optional, Set, Tuple

from ..core.findings import Finding, finding
from ..system.host import Host
from . import gpus, kernel_log
from .probe import Note

SECONDS_BETWEEN_SAMPLES = 1
MAX_SAMPLES = 80
# Seconds since the start, watts, MHz and degrees.
Sample = List[Optional[float]]
# The other reasons for lowered clocks, such as the power limit, are normal under load.
SLOWDOWNS = {"hw_slowdown", "sw_thermal_slowdown", "hw_thermal_slowdown", "hw_power_brake_slowdown"}
ECC_SEVERITIES = {"correctable": "warning", "uncorrectable": "error"}
# A row of memory was set aside; many errors were corrected. Neither lost data.
HARMLESS_XIDS = (63, 92)


class Reading(NamedTuple):
    # The entries of nvidia_gpus, by PCI address.
    gpus: Mapping[str, Mapping[str, Any]]
    # The kernel log's summary of each Xid, by PCI address and code.
    xids: Optional[Dict[Tuple[str, int], Dict[str, Any]]]

    def errors(self, address: str, kind: str) -> Optional[int]:
        return (self.gpus.get(address, {}).get("health") or {}).get(kind + "_errors")


def read(host: Host) -> Reading:
    events = kernel_log.collect(host)["kernel_events"]
    xids = {(event["pci_address"], event["code"]): event for event in events or () if event["kind"] == "xid"}
    return Reading({gpu["pci_address"]: gpu for gpu in gpus.collect(host)}, None if events is None else xids)


def watch(new_host: Callable[[], Host], started: float, progress: Callable[[str], None], note: Note) -> None:
    """A job that notes each GPU's samples, and every reason for lowered clocks that it has seen, until it is ended."""
    seen: Dict[str, Set[str]] = {}
    samples: Dict[str, List[Sample]] = {}
    every = 1
    for turn in itertools.count():
        found, second = gpus.collect(new_host()), round(time.monotonic() - started, 1)
        for gpu in found:
            seen.setdefault(gpu["pci_address"], set()).update(gpu["slowdowns"])
            if turn % every == 0:
                samples.setdefault(gpu["pci_address"], []).append(
                    [second, gpu["power_w"], gpu["clock_mhz"], gpu["temperature_c"]]
                )
        if any(len(own) > MAX_SAMPLES for own in samples.values()):
            samples, every = {address: own[::2] for address, own in samples.items()}, 2 * every
        note(slowdowns={address: sorted(reasons) for address, reasons in seen.items()}, samples=samples)
        watts, heat = (
            sum(gpu["power_w"] or 0 for gpu in found),
            max((gpu["temperature_c"] or 0 for gpu in found), default=0),
        )
        progress(f"{second:.0f} s, {watts:.0f} W, up to {heat} °C")
        time.sleep(SECONDS_BETWEEN_SAMPLES)


def under_load(samples: List[Sample], start: float, end: float) -> Dict[str, Any]:
    """Medians of the load's second half, and the highest temperature."""
    warm = [sample for sample in samples if (start + end) / 2 <= (sample[0] or 0) <= end]
    found: Dict[str, Any] = {"seconds_to_load": round(start, 1), "samples": samples}
    for name, column, own, summary in (
        ("power_w", 1, warm, median_high),
        ("clock_mhz", 2, warm, median_high),
        ("temperature_c", 3, samples, max),
    ):
        values = [value for value in (sample[column] for sample in own) if value is not None]
        found[name] = summary(values) if values else None
    return found


def changes(host: Host, address: str, before: Reading, after: Reading, slowdowns: Iterable[str]) -> Iterator[Finding]:
    for kind, severity in ECC_SEVERITIES.items():
        old, new = before.errors(address, kind), after.errors(address, kind)
        if old is None or new is None:
            host.could_not_check("ECC errors of " + address, "nvidia-smi gives no counts; ECC may be off or absent.")
        elif new > old:
            message = "{0} had {1} new {2} ECC errors.".format(address, new - old, kind)
            yield finding("burn-in-ecc", message, ["before: {0}, after: {1}".format(old, new)], severity=severity)
    yield from _new_xids(address, before, after)
    reasons = SLOWDOWNS & {*slowdowns, *after.gpus.get(address, {}).get("slowdowns", ())}
    if reasons:
        message = "{0} lowered its clocks under load.".format(address)
        yield finding("burn-in-throttled", message, sorted(reasons), severity="warning")


def _new_xids(address: str, before: Reading, after: Reading) -> Iterator[Finding]:
    if before.xids is None or after.xids is None:
        return
    for (where, code), xid in sorted(after.xids.items()):
        earlier = before.xids.get((where, code))
        # The log is a ring, so a count can stay the same while its last line is new.
        if where == address and (not earlier or xid["count"] > earlier["count"] or xid["text"] != earlier["text"]):
            message = "{0} logged Xid {1} during the burn-in.".format(address, code)
            severity = "warning" if code in HARMLESS_XIDS else "error"
            yield finding("burn-in-xid", message, [xid["text"]], severity=severity)
