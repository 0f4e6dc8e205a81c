# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What NVIDIA's module has told the kernel log since this boot."""

import re
from typing import Any, Dict, List, Optional, Tuple

from ..core.commands import MAX_OUTPUT_BYTES
from ..system.host import Host
from ..system.pci import ADDRESS, normal_address

MAX_REPEATS = 20
MAX_EVENTS = 200
XID_RECOVERY_ACTION = 154

# The filter runs only when the whole log is more than a command's output may be.
SOURCES = (
    (["dmesg"], "dmesg | grep -aE 'NVRM|module'"),
    (["journalctl", "-k", "-b", "-q", "-o", "cat"], "journalctl -k -b -q -o cat | grep -aE 'NVRM|module'"),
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
_XID_OR_LOAD = re.compile(r"^(?:Xid \((?:PCI:)?({0})[^)\n]*\): (\d{{1,4}})\b|loading NVIDIA).*".format(ADDRESS), re.M)


def collect(host: Host) -> Dict[str, Any]:
    text = _read(host)
    return {"xids": None, "kernel_events": None} if text is None else parse(text)


def parse(text: str) -> Dict[str, Any]:
    """`xids` lists each Xid, up to 20 of a code for a GPU. `kernel_events` has each kind of message once for a GPU."""
    # Syslog and some versions of dmesg escape the line breaks inside a message.
    unescaped = text.replace("#012", "\n").replace("\\x0a", "\n")
    said = "\n".join(line.strip() for line in re.findall(r"NVRM:(.*)", unescaped))
    events = {}
    for kind, pattern in _EVENTS:
        for match in pattern.finditer(said):
            details = match.groupdict()
            address = normal_address(details.pop("gpu", None))
            events[kind, address] = dict(details, kind=kind, pci_address=address, text=_one_line(match.group()))
    rejected = _REJECTED.search(text)
    if rejected:
        events["module-rejected", None] = {"kind": "module-rejected", "pci_address": None, "text": rejected.group()}
    xids, summaries = _xids(said)
    return {"xids": xids, "kernel_events": list(events.values())[:MAX_EVENTS] + summaries}


def _xids(said: str) -> Tuple[List[Dict[str, Any]], List[Dict[str, Any]]]:
    """An Xid is `cleared` once the driver was loaded anew, or has said that the GPU needs no more recovery."""
    xids = []
    summaries: Dict[Tuple[int, Optional[str]], Dict[str, Any]] = {}
    for match in _XID_OR_LOAD.finditer(said):
        address = normal_address(match.group(1))
        if address:
            xid = {"code": int(match.group(2)), "pci_address": address}
            key = (int(match.group(2)), address)
            if key not in summaries and len(summaries) >= MAX_EVENTS:
                continue
            summary = summaries.setdefault(key, dict(xid, kind="xid", count=0))
            summary.update(count=summary["count"] + 1, text=match.group()[:300], cleared=False)
            if summary["count"] <= MAX_REPEATS:
                xids.append(xid)
        if not address or (int(match.group(2)) == XID_RECOVERY_ACTION and "to 0x0 (None)" in match.group()):
            for summary in summaries.values():
                summary["cleared"] |= address in (None, summary["pci_address"])
    return xids, list(summaries.values())


def _one_line(text: str) -> str:
    return " ".join(text.split())[:300]


def _read(host: Host) -> Optional[str]:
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
