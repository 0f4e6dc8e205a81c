# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which cards the node has, against those that it had, and their records."""

import os
from typing import Dict, Iterator, List, Optional

from ...core.findings import Finding, finding
from ...gpu import cards
from ...gpu.cards import CardRecord
from ...gpu.rules.scene import Scene
from ...gpu.signals import Gpu
from .state import Moment, Slot, State
from .store import BOARD, Store

KEEPS_FAILING, MISSING = "gpu-keeps-failing", "gpu-count-dropped"


class Inventory:
    def __init__(self, store: Store, state: State, moment: Moment, gpus: List[Gpu], expected: Optional[int]) -> None:
        self.store, self.slots, self.moment, self.gpus, self.expected = store, state["slots"], moment, gpus, expected
        self.node = os.uname().nodename

    def take_stock(self, left_out: List[str]) -> None:
        """A GPU that does not answer is taken for the one that was last in its slot."""
        had = len(set(self.slots) - set(left_out))
        for gpu in self.gpus:
            address, before = gpu["pci_address"], self.slots.get(gpu["pci_address"])
            if gpu["answers"] and gpu["uuid"] and cards.UUID.fullmatch(gpu["uuid"]):
                if before and all(other["uuid"] != before["uuid"] for other in self.gpus):
                    self.note(before["uuid"], "replaced", f"by {gpu['uuid']}, serial {gpu['serial']}", address)
                    self.note(
                        gpu["uuid"], "replaced", f"in place of {before['uuid']}, serial {before['serial']}", address
                    )
                self.slots[address] = Slot(index=gpu["index"], uuid=gpu["uuid"], serial=gpu["serial"])
                cards.observe(self.store.card(gpu["uuid"]), gpu, self.moment.time, self.node)
            elif before:
                gpu["index"], gpu["uuid"], gpu["serial"] = before["index"], before["uuid"], before["serial"]
        moved = [
            address for address, slot in self.absent().items() if slot["uuid"] in (gpu["uuid"] for gpu in self.gpus)
        ]
        for address in set(moved + left_out) & set(self.slots):
            del self.slots[address]
        # A cloud gives a machine other addresses when it starts again.
        if len(self.gpus) >= (self.expected or had):
            self.forget_absent()

    def absent(self) -> Dict[str, Slot]:
        present = {gpu["pci_address"] for gpu in self.gpus}
        return {address: slot for address, slot in self.slots.items() if address not in present}

    def forget_absent(self) -> None:
        for address, slot in self.absent().items():
            self.note(slot["uuid"], "missing", "It has left the node.", address)
            del self.slots[address]

    def findings(self, scene: Scene) -> Iterator[Finding]:
        for address, slot in self.absent().items():
            known = scene._replace(events=[dict(slot, kind="identity", pci_address=address)])
            message = f"GPU {slot['index']} at {address} is no longer on the PCI bus."
            yield known.named(finding(MISSING, message, severity="error"), address)
        if self.expected and len(self.gpus) + len(self.absent()) < self.expected:
            yield finding(
                "gpu-off-bus", f"gpufleet_expected_gpus is {self.expected}, but the PCI bus has {len(self.gpus)}."
            )
        for gpu in self.gpus:
            faults = self._strikes(self.record_of(gpu["uuid"])) if gpu["uuid"] else []
            if faults:
                yield scene.about(gpu, KEEPS_FAILING, f"has had {len(faults)} faults, and stays out", faults)
        faults = self._strikes(self.store.card(BOARD))
        if faults:
            yield finding(KEEPS_FAILING, f"The node's board has had {len(faults)} faults, and stays out.", faults)

    def record_of(self, uuid: Optional[str]) -> CardRecord:
        return self.store.card(uuid if uuid and cards.UUID.fullmatch(uuid) else BOARD)

    def note(self, uuid: Optional[str], kind: str, detail: str, address: Optional[str]) -> None:
        cards.note(self.record_of(uuid), kind, detail, self.moment.time, self.node, address)

    def note_about(self, item: Finding, kind: str, detail: str) -> None:
        card = item.get("gpu")
        self.note(card["uuid"] if card else None, kind, detail, card["pci_address"] if card else None)

    @staticmethod
    def _strikes(record: CardRecord) -> List[str]:
        return [f"{cards.date_of(entry)} on {entry['node']}: {entry['detail']}" for entry in cards.strikes(record)]
