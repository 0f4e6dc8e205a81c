# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What `nvidia-smi nvlink` says of each GPU's links. Its XML has nothing of them."""

import re
from typing import Dict, Optional

from ..system.host import Host
from . import smi
from .signals import NvLink

_TITLE = re.compile(r"^GPU \d+: .*\(UUID: (GPU-[0-9a-fA-F-]+)\).*$", re.M)


def query(host: Host) -> Dict[str, NvLink]:
    """By UUID."""
    states = smi.run(host, "nvlink", "-s")
    if states.timed_out:
        host.could_not_check("NVLink", "nvidia-smi did not list the links in time.")
    return parse(states.stdout, smi.run(host, "nvlink", "-e").stdout if "GB/s" in states.stdout else "")


def parse(states: str, errors: str) -> Dict[str, NvLink]:
    counters, found = _by_gpu(errors), {}
    for uuid, text in _by_gpu(states).items():
        links = re.findall(r"^\s*Link (\d{1,3}): (.*)$", text, re.M)
        down = [int(number) for number, state in links if "inactive" in state.lower()]
        own = counters.get(uuid, "")
        found[uuid] = NvLink(
            active=len(links) - len(down),
            down=down,
            replays=_total(own, "Replay Errors"),
            recoveries=_total(own, "Recovery Errors"),
            crc_errors=_total(own, "CRC Errors"),
            bit_error_rate=max(map(float, re.findall(r"Effective BER: (\d{1,3}e-\d{1,3})", own)), default=None),
        )
    return found


def _by_gpu(text: str) -> Dict[str, str]:
    parts = _TITLE.split(text)
    return dict(zip(parts[1::2], parts[2::2]))


def _total(text: str, counter: str) -> Optional[int]:
    counts = re.findall(counter + r": (\d{1,20})", text)
    return sum(map(int, counts)) if counts else None
