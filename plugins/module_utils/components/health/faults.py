# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A fault's life. It opens when it is certain, and stays until the driver shows no more of it and a proof passes."""

from typing import Callable, Dict, List, Optional, Sequence

from ...core.findings import Finding, Proof
from ...gpu.rules import board, xids
from ...gpu.rules.scene import Scene
from ...gpu.signals import Gpu
from ...gpu.xid_log import Event
from .inventory import KEEPS_FAILING, MISSING, Inventory
from .judging import Kinds
from .state import Fault, Moment, State

# These need no second look. A reset, a restart of a service or a boot can show any other for a while.
CERTAIN = (xids.FAULT, "nvswitch-fault", "gpu-slowdown", KEEPS_FAILING)
LOOKS_TO_CONFIRM = 3
SECONDS_TO_BOOT = 300
# A reset leaves no trace where the driver never asked for one.
QUIET_SECONDS = 900
SECONDS_BETWEEN_PROOFS = 600

Prove = Callable[[Sequence[Gpu]], List[Proof]]


def key_of(item: Finding) -> str:
    return f"{item['id']} {address_of(item) or ''}".strip()


def address_of(item: Finding) -> Optional[str]:
    return item["gpu"]["pci_address"] if "gpu" in item else None


class Faults:
    def __init__(self, state: State, moment: Moment, scene: Scene, inventory: Inventory, kinds: Kinds) -> None:
        self.state, self.moment, self.scene, self.inventory, self.kinds = state, moment, scene, inventory, kinds
        self.open = state["faults"]

    def take_in(self, errors: List[Finding]) -> List[str]:
        """Open what is certain, and say what waits for another look."""
        doubts: List[str] = []
        pending: Dict[str, int] = {}
        for key, item in {key_of(item): item for item in errors}.items():
            logged = sum(event["count"] for event in self._behind(item))
            looks = self.state["pending"].get(key, 0) + 1
            settled = looks >= LOOKS_TO_CONFIRM and self.moment.uptime >= SECONDS_TO_BOOT
            if key not in self.open and not (item["id"] in CERTAIN or logged or settled):
                pending[key] = looks
                doubts.append(f"Not confirmed yet: {item['message']} {' '.join(item['evidence'][-1:])}".strip())
                continue
            if key not in self.open:
                self.begin(item, self._counts_against_it(item, errors))
            fault = self.open[key]
            fault["finding"] = item
            if logged > fault["xids"]:
                fault["xids"], fault["last_xid"] = logged, self.moment.uptime
                fault["shown"] = fault["released"] = False
        self.state["pending"] = pending
        return doubts

    def begin(self, item: Finding, strike: bool = False) -> None:
        detail = f"{item['id']}: {item['message']} {' '.join(item['evidence'][1 if 'gpu' in item else 0 :])}"
        self.inventory.note_about(
            item, "missing" if item["id"] == MISSING else "fault" if strike else "finding", detail
        )
        self.open[key_of(item)] = Fault(
            finding=item,
            since=int(self.moment.time),
            xids=0,
            last_xid=self.moment.uptime,
            shown=False,
            released=False,
            next_proof=0,
            waits_for="",
        )

    def let_go(self, errors: List[Finding], without_the_log: List[Finding], prove: Prove) -> None:
        """`without_the_log` holds the errors that the node shows by itself now."""
        ready = []
        for fault in self.open.values():
            fault["waits_for"] = self._obstacle(fault, errors, without_the_log)
            ready += [fault] * (not fault["waits_for"])
        gpus = [gpu for gpu in self.scene.gpus if any(gpu in self._gpus_of(fault) for fault in ready)]
        proofs = prove(gpus) if gpus else []
        for fault in ready:
            self._settle(fault, proofs)

    def _settle(self, fault: Fault, proofs: List[Proof]) -> None:
        item, addresses = fault["finding"], {gpu["pci_address"] for gpu in self._gpus_of(fault)}
        own = [proof for proof in proofs if proof.get("pci_address") in (None, *addresses)]
        failed = [proof["detail"] for proof in own if proof["status"] == "failed"]
        if any(proof["status"] == "busy" for proof in own) and not failed:
            fault["waits_for"] = "the GPU to be idle, so that a proof can run"
        elif failed or {proof.get("pci_address") for proof in own} != addresses:
            fault["next_proof"] = self.moment.uptime + SECONDS_BETWEEN_PROOFS
            fault["waits_for"] = "a proof to pass; the last one failed: " + (" ".join(failed) or "nothing ran")
            self.inventory.note_about(item, "proof", "failed: " + (" ".join(failed) or "nothing ran"))
        else:
            for event in self._behind(item, cleared_too=True):
                event.update(cleared=True, proved=True)
            self.inventory.note_about(item, "repaired", f"{item['id']} is gone, and a kernel proof has passed.")
            del self.open[key_of(item)]

    def _obstacle(self, fault: Fault, errors: List[Finding], without_the_log: List[Finding]) -> str:
        item, gpus = fault["finding"], self._gpus_of(fault)
        addresses = {None, address_of(item), *(gpu["pci_address"] for gpu in gpus)}
        standing = [other for other in without_the_log if address_of(other) in addresses]
        wants_reset = item["id"] == xids.FAULT and any(map(_wants_a_reset, gpus))
        if wants_reset or any(key_of(other) == key_of(item) for other in standing):
            fault["shown"] = True
        if any(other["id"] == KEEPS_FAILING for other in standing):
            return "a new card, or gpufleet-health --release"
        if standing or wants_reset or not gpus or not all(gpu["answers"] for gpu in gpus):
            return "the repair"
        in_the_log = any(key_of(other) == key_of(item) for other in errors)
        quiet = self.moment.uptime - fault["last_xid"] >= QUIET_SECONDS
        if in_the_log and not (fault["shown"] or fault["released"] or quiet):
            return f"a reset, or {QUIET_SECONDS // 60} minutes in which the driver asks for none and logs no more"
        return fault["waits_for"] if self.moment.uptime < fault["next_proof"] else ""

    def _gpus_of(self, fault: Fault) -> List[Gpu]:
        """Its card, or the one that took its slot. All of them stand in for the node, and for a card gone for good."""
        card = fault["finding"].get("gpu")
        if not card:
            return list(self.scene.gpus)
        same = [gpu for gpu in self.scene.gpus if card["uuid"] and gpu["uuid"] == card["uuid"]]
        in_its_slot = [gpu for gpu in self.scene.gpus if gpu["pci_address"] == card["pci_address"]]
        return same or in_its_slot or ([] if self.inventory.absent() else list(self.scene.gpus))

    def _behind(self, item: Finding, cleared_too: bool = False) -> List[Event]:
        return [
            event
            for event in self.scene.events
            if "code" in event
            and (
                event["kind"] == "sxid" if item["id"] == "nvswitch-fault" else event["pci_address"] == address_of(item)
            )
            and (xids.action_for(event) == item["id"] or (cleared_too and not xids.action_for(event)))
            and (cleared_too or not event["cleared"])
        ]

    def _counts_against_it(self, item: Finding, errors: List[Finding]) -> bool:
        """One mishap can open several faults, and what strikes all cards at once is none of theirs."""
        physical = self.kinds.get(item["id"], {}).get("hardware") or ("gpu" in item and item["id"] == xids.FIRMWARE)
        further = any(address_of(fault["finding"]) == address_of(item) for fault in self.open.values())
        shared = len(self.scene.gpus) > 1 and board.is_on_all(item, errors, self.scene.gpus)
        return bool(physical) and not further and not shared and item["id"] != KEEPS_FAILING


def _wants_a_reset(gpu: Gpu) -> bool:
    """A reset ends each of these."""
    health = gpu["health"]
    return bool(health and (health["recovery_action"] or health["repair_pending"] or health["uncorrectable_errors"]))
