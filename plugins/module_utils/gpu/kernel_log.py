# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What NVIDIA's module has told the kernel log since this boot."""

import re
from typing import Any, Dict, Optional, Sequence

from ..core.commands import MAX_OUTPUT_BYTES
from ..system.host import Host
from ..system.pci import ADDRESS, normal_address
from . import xid_log
from .xid_log import MAX_EVENTS, Event

MAX_REPEATS = 20

# The filter runs only when the whole log is more than a command's output may be.
SOURCES = (
    (["dmesg"], "dmesg | grep -aE 'NVRM|SXid|module'"),
    (["journalctl", "-k", "-b", "-q", "-o", "cat"], "journalctl -k -b -q -o cat | grep -aE 'NVRM|SXid|module'"),
)


def _sentence(pattern: str) -> "re.Pattern[str]":
    """The driver wraps a message at different words from release to release."""
    return re.compile(pattern.replace(" ", r"\s+").replace("<gpu>", "(?P<gpu>{0})".format(ADDRESS)))


_THE_GPU = r"The NVIDIA GPU <gpu> \(PCI ID: \S+\) installed in this system "
_EVENTS = (
    ("off-bus", _sentence(_THE_GPU + "has fallen off the bus")),
    ("off-bus", _sentence(r"GPU (?:at )?<gpu>:? (?:GPU )?has fallen off the bus")),
    ("bar-unassigned", _sentence(r"BAR\d is 0M @ 0x0 \(PCI:<gpu>\)")),
    ("needs-open", _sentence(_THE_GPU + "requires use of the NVIDIA open kernel modules")),
    ("needs-proprietary", _sentence(_THE_GPU + r"is not supported by open nvidia\.ko")),
    ("unsupported", _sentence(_THE_GPU + r"is not supported by the (?:NVIDIA )?[\d.]+ (?:NVIDIA Linux )?driver")),
    ("unsupported", _sentence(r"supported through the NVIDIA (?P<branch>\d+)\.\w+ Legacy drivers")),
    ("init-failed", _sentence(r"(?:GPU <gpu>: )?RmInitAdapter failed!(?: \([^)\n]{0,40}\))?")),
    ("bound-elsewhere", _sentence(r"GPU <gpu> is already bound to (?P<driver>[\w-]+)")),
    (
        "api-mismatch",
        _sentence(
            r"API mismatch: the client (?:'.{0,64}' \(pid \d+\) )?has the version (?P<library>\d+(?:\.\d+)+), "
            r"but this kernel module has the version (?P<module>\d+(?:\.\d+)+)"
        ),
    ),
)
# The kernel does not say which module it refused. "module verification failed" is not here: that module loaded.
_REJECTED = re.compile(r"Loading of [a-z ]{0,40}module[a-z ]{0,40} is rejected|unsigned module loading is restricted")
_IDENTITY = re.compile(r"GPU at (?:PCI:)?({0}): (GPU-[0-9a-f-]+)(?:\nGPU Board Serial Number: (\w+))?".format(ADDRESS))


def collect(host: Host) -> Dict[str, Any]:
    text = read(host)
    return {"xids": None, "kernel_events": None} if text is None else parse(text)


def parse(text: str, earlier: Sequence[Event] = ()) -> Dict[str, Any]:
    """`xids` lists each Xid, up to 20 of a code for a GPU. `kernel_events` has each kind of message once for a GPU.

    `earlier` holds the events of the part of the log before `text`.
    """
    # Syslog and some versions of dmesg escape the line breaks inside a message.
    lines = [
        line
        for line in text.replace("#012", "\n").replace("\\x0a", "\n").split("\n")
        if "NVRM:" in line or "SXid" in line
    ]
    said = "\n".join(line.partition("NVRM:")[2].strip() for line in lines)
    events = {(event["kind"], event["pci_address"]): event for event in earlier if "code" not in event}
    for kind, pattern in _EVENTS:
        for match in pattern.finditer(said):
            details = match.groupdict()
            address = normal_address(details.pop("gpu", None))
            events[kind, address] = dict(details, kind=kind, pci_address=address, text=_one_line(match.group()))
    for where, uuid, serial in _IDENTITY.findall(said):
        address = normal_address(where)
        events["identity", address] = {
            "kind": "identity",
            "pci_address": address,
            "uuid": uuid,
            "serial": serial or None,
        }
    rejected = _REJECTED.search(text)
    if rejected:
        events["module-rejected", None] = {"kind": "module-rejected", "pci_address": None, "text": rejected.group()}
    summaries = xid_log.summarise(lines, [event for event in earlier if "code" in event])
    xids = [
        {"code": event["code"], "pci_address": event["pci_address"]}
        for event in summaries
        for _repeat in range(
            min(event["count"], MAX_REPEATS) if event["kind"] == "xid" and not event["inferred"] else 0
        )
    ]
    return {"xids": xids, "kernel_events": list(events.values())[:MAX_EVENTS] + summaries}


def _one_line(text: str) -> str:
    return " ".join(text.split())[:300]


def read(host: Host) -> Optional[str]:
    reasons = []
    for argv, filtered in SOURCES:
        result = host.run(argv)
        # journalctl shows an empty log, and no error, to a user who may not read it.
        if result.ok and (result.stdout.strip() or argv[0] == "dmesg"):
            if _is_cut(result.stdout):
                result = host.run(["sh", "-c", filtered])
            if _is_cut(result.stdout) or result.timed_out:
                host.could_not_check("kernel log", "It is so large that only a part was read.")
            return result.stdout
        reasons += result.tail(1)
    host.could_not_check("kernel log", "Xids and the driver's messages are unknown: " + "; ".join(reasons))
    return None


def _is_cut(output: str) -> bool:
    return len(output.encode("utf-8", "replace")) >= MAX_OUTPUT_BYTES
