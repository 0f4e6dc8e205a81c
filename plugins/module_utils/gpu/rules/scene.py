# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the hardware rules look at, and how their findings name a GPU. `doctor` and the node's watch both use them."""

from typing import Any, Iterable, List, Mapping, NamedTuple, Optional, Sequence

from ...core.findings import Card, Finding, finding
from ..signals import Gpu
from ..xid_log import Event


class Past(NamedTuple):
    """What only someone who looks again and again can know of a GPU."""

    seconds: float
    # Since the look before.
    pcie_replays: int
    nvlink_replays: int
    nvlink_recoveries: int
    nvlink_crc_errors: int
    # Of the last ten looks, those that found the hardware braking.
    braked: int


class Scene(NamedTuple):
    gpus: Sequence[Gpu]
    events: Sequence[Event]
    # Whether the node has NVSwitches, and whether their links should be up by now.
    switches: bool = False
    switches_set_up: bool = False
    # By PCI address.
    past: Optional[Mapping[str, Past]] = None

    def logged(self, kind: str, address: Optional[str] = None) -> List[Event]:
        return [event for event in self.events if event["kind"] == kind and address in (None, event["pci_address"])]

    def past_of(self, gpu: Gpu) -> Optional[Past]:
        return (self.past or {}).get(gpu["pci_address"])

    def siblings(self, gpu: Gpu) -> List[Gpu]:
        """The other working GPUs of its model."""
        return [
            other for other in self.gpus if other is not gpu and other["answers"] and other["pci_id"] == gpu["pci_id"]
        ]

    def card(self, address: str) -> Card:
        """The log may still know a card that no longer answers."""
        known: List[Mapping[str, Any]] = [gpu for gpu in self.gpus if gpu["pci_address"] == address]
        known += self.logged("identity", address)

        def first(key: str) -> Any:
            return next((source[key] for source in known if source.get(key) is not None), None)

        return {"index": first("index"), "uuid": first("uuid"), "serial": first("serial"), "pci_address": address}

    def named(self, item: Finding, address: str) -> Finding:
        card = self.card(address)
        said = [f"{word} {value}" for word, value in (("UUID", card["uuid"]), ("serial", card["serial"])) if value]
        whole = item.copy()
        whole["gpu"], whole["evidence"] = card, ([", ".join(said)] if said else []) + item["evidence"]
        return whole

    def about(
        self,
        gpu: Gpu,
        kind: str,
        predicate: str,
        evidence: Iterable[str] = (),
        fix: Optional[str] = None,
        severity: Optional[str] = None,
    ) -> Finding:
        return self.named(finding(kind, f"{label(gpu)} {predicate}.", evidence, fix, severity), gpu["pci_address"])


def label(gpu: Gpu) -> str:
    name = gpu["name"] or "The GPU"
    numbered = name if gpu.get("index") is None else f"GPU {gpu['index']} ({name})"
    return f"{numbered} at {gpu['pci_address']}"
