# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which of a node's cards are ours to plan for and to prove."""

import re
from typing import Any, Dict, Iterable, List, Mapping, Sequence, TypeVar

from ..core.findings import Problem
from ..system.pci import is_for_a_guest
from .models import DEVICES, model_of

Card = TypeVar("Card", bound=Mapping[str, Any])
IGNORED, CONSOLE = "ignored", "console"
# The last branch for Kepler. Nobody puts a card that old beside newer ones in order to compute on it.
LAST_FOR_KEPLER = 470
NO_LAST_BRANCH = 10000


def usable(gpus: Sequence[Card], ignore: Iterable[str]) -> List[Card]:
    aside = left_out(gpus, ignore)
    return [gpu for gpu in gpus if gpu["pci_address"] not in aside and not is_for_a_guest(gpu)]


def left_out(gpus: Sequence[Card], ignore: Iterable[str]) -> Dict[str, str]:
    """Why, by PCI address. A console's card is left out only if it would hold the compute cards' driver back."""
    names = set(map(normal_name, ignore))
    aside = {gpu["pci_address"]: IGNORED for gpu in gpus if names & {gpu["pci_address"], gpu["pci_id"]}}
    rest = [gpu for gpu in gpus if gpu["pci_address"] not in aside and not is_for_a_guest(gpu)]
    for_compute = [_last_branch(gpu) for gpu in rest if (gpu["pci_id"] or "")[5:] in DEVICES]
    for gpu in rest if for_compute else ():
        for_display = gpu.get("boot_display") or _last_branch(gpu) <= LAST_FOR_KEPLER
        if for_display and _last_branch(gpu) < min(for_compute):
            aside[gpu["pci_address"]] = CONSOLE
    return aside


def normal_name(typed: str) -> str:
    """An id or an address, as lspci, nvidia-smi or sysfs prints it."""
    text = str(typed).strip(" []").lower()
    if re.fullmatch(r"10de:[0-9a-f]{4}", text):
        return text
    address = re.fullmatch(r"(?:([0-9a-f]{4,8}):)?([0-9a-f]{2}:[0-9a-f]{2})(\.[0-7])?", text)
    if not address:
        message = "{0!r} is neither a PCI address, such as 0000:03:00.0, nor an id, such as 10de:128b.".format(typed)
        raise Problem("setting-invalid", message, fix="Write it in quotes, since YAML reads 03:00.0 as a number.")
    return "{0:04x}:{1}{2}".format(int(address.group(1) or "0", 16), address.group(2), address.group(3) or ".0")


def _last_branch(gpu: Mapping[str, Any]) -> int:
    return int((model_of(gpu["pci_id"]) or {}).get("last_branch") or NO_LAST_BRANCH)
