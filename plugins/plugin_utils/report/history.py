# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a node's file remembers from run to run: its GPUs, its last proof, and the failures that still stand.

{"gpus": [{pci_address, uuid}], "proved": null | {time, driver},
 "cards": {uuid: its record},
 "standing": [{finding, since, gpu: null | {pci_address, uuid}, proof: null | {name, subject, [across_nodes]}}]}
"""

import re
from collections.abc import Iterator
from typing import Any

from ...module_utils.core.findings import Proof, finding
from ...module_utils.gpu.burn_in import NAME as BURN_IN
from ...module_utils.gpu.signals import Gpu
from ..core.acceptance import NCCL_PROOF
from ..core.finding_catalog import completed, kinds
from . import cards as card_records
from .record import Record

History = dict[str, Any]
Failure = dict[str, Any]
Card = dict[str, str | None]

NOTHING: History = {"gpus": [], "proved": None, "standing": []}
_ADDRESS = re.compile(r"\b[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]\b")


def of(record: Record | None) -> History:
    """A file of release 1.0 has no history, but holds the run from which one starts."""
    return NOTHING if record is None else record.get("history") or after(record, NOTHING)


def after(record: Record, before: History) -> History:
    """The history with this run added."""
    if not record["facts"] or record["facts"].get("nvidia_gpus") is None:
        return before
    cards = _cards(record, before)
    failures = [item for item in before["standing"] if not _is_replaced(item, record, cards)]
    records = card_records.after(record, before.get("cards", {}))
    failures = [item for item in failures if not _is_repaired(item, records)]
    failures += _hardware_faults(record, cards + before["gpus"])
    failures = [item for item in failures if not _is_disproved(item, record)] + list(_failed_proofs(record))
    # The first sighting is kept.
    unique = {(item["finding"]["id"], str(item["proof"]), str(item["gpu"])): item for item in reversed(failures)}
    passed = any(item["status"] == "passed" and _gpu_of(item, record) for item in record["proofs"])
    proved = {"time": record["time"], "driver": record["facts"]["nvidia_driver"].get("loaded_version")}
    standing = list(unique.values())[::-1]
    return {"gpus": cards, "proved": proved if passed else before["proved"], "standing": standing, "cards": records}


def missing_cards(record: Record, history: History) -> list[Card]:
    present = {gpu["pci_address"] for gpu in _gpus(record)}
    return [card for card in history["gpus"] if card["pci_address"] not in present]


def _gpus(record: Record) -> list[Gpu]:
    return (record["facts"] and record["facts"].get("nvidia_gpus")) or []


def _cards(record: Record, before: History) -> list[Card]:
    """A card that is missing stays listed, until the node has as many again or the inventory gives the number."""
    uuids = {card["pci_address"]: card["uuid"] for card in before["gpus"]}
    cards: list[Card] = [
        {"pci_address": gpu["pci_address"], "uuid": gpu.get("uuid") or uuids.get(gpu["pci_address"])}
        for gpu in _gpus(record)
    ]
    lost = 0 if _has_its_number(record) else max(len(before["gpus"]) - len(cards), 0)
    return cards + missing_cards(record, before)[:lost]


def _has_its_number(record: Record) -> bool:
    expected = (record["settings"] or {}).get("gpufleet_expected_gpus")
    return expected is not None and len(_gpus(record)) >= expected


def _is_replaced(failure: Failure, record: Record, cards: list[Card]) -> bool:
    card = failure["gpu"]
    if card and card["uuid"]:
        return all(other["uuid"] != card["uuid"] for other in cards)
    return bool(card) and _has_its_number(record) and not _proved_gpu(failure, record)


def _is_repaired(failure: Failure, records: card_records.Cards) -> bool:
    uuid = (failure["gpu"] or {}).get("uuid")
    return not failure["proof"] and card_records.repaired_since(records, uuid, failure["since"])


def _hardware_faults(record: Record, cards: list[Card]) -> Iterator[Failure]:
    for item in record["findings"]:
        if item["severity"] == "error" and kinds().get(item["id"], {}).get("stands") and "since" not in item:
            for address in _ADDRESS.findall(item["message"].lower()) or [None]:
                uuid = next((card["uuid"] for card in cards if card["pci_address"] == address), None)
                gpu = address and {"pci_address": address, "uuid": uuid}
                yield {"finding": item, "since": record["time"], "gpu": gpu, "proof": None}


def _failed_proofs(record: Record) -> Iterator[Failure]:
    for item in record["proofs"]:
        if item["status"] == "failed":
            gpu = _gpu_of(item, record)
            where = gpu["pci_address"] if gpu else item["subject"]
            across = {"across_nodes": True} if item.get("nodes", 1) > 1 else {}
            message = f"The proof '{item['name']}' failed on {where}{', across nodes' * bool(across)}."
            said = finding("proof-failed", message, [item.get("detail", "")])
            yield {
                "finding": completed([said])[0],
                "since": record["time"],
                "gpu": gpu and {"pci_address": gpu["pci_address"], "uuid": gpu.get("uuid")},
                "proof": {"name": item["name"], "subject": item["subject"], **across},
            }


def _is_disproved(failure: Failure, record: Record) -> bool:
    """It takes the same proof. Another will do for a fault, and for a proof that a whole, good run no longer has."""
    gpu, proof = _proved_gpu(failure, record), failure["proof"]
    if failure["gpu"] and not gpu:
        return False
    tried = [item for item in record["proofs"] if not gpu or _gpu_of(item, record) is gpu]
    if not proof:
        return _all_passed(tried)
    same = [item for item in tried if item["name"] == proof["name"]]
    if same:
        return _all_passed(_as_hard(proof, same))
    return _is_dropped(proof["name"], record) and _all_passed(tried)


def _as_hard(failed: dict[str, Any], same: list[Proof]) -> list[Proof]:
    """A node that passes by itself says nothing of the way to the others."""
    again = [item for item in same if item["subject"] == failed["subject"]]
    # NCCL's subjects are its rounds. Others are names, which may have changed.
    if not again and failed["name"] != NCCL_PROOF:
        again = same
    return [item for item in again if not (failed.get("across_nodes") and item.get("lacked_company"))]


def _is_dropped(name: str, record: Record) -> bool:
    """Whether the node no longer has that proof. Most runs leave out the burn-in and NCCL, which says nothing."""
    if name == BURN_IN or any(item["name"] == name for item in record["proofs"]):
        return False
    if name == NCCL_PROOF and (not record.get("acceptance") or (record["settings"] or {}).get("acceptance_nccl")):
        return False
    return not record.get("narrowed") and not any(item["severity"] == "error" for item in record["findings"])


def _all_passed(proofs: list[Proof]) -> bool:
    return {item["status"] for item in proofs} == {"passed"}


def _proved_gpu(failure: Failure, record: Record) -> Gpu | None:
    """The failure's GPU as the node has it now, which may be in another slot."""
    card = failure["gpu"]
    keys = [key for key in ("uuid", "pci_address") if card and card[key]]
    return next((gpu for key in keys for gpu in _gpus(record) if gpu.get(key) == card[key]), None)


def _gpu_of(proof: Proof, record: Record) -> Gpu | None:
    for gpu in _gpus(record):
        names = [gpu["pci_address"], gpu.get("uuid"), *(unit.get("uuid") for unit in gpu.get("mig_devices") or ())]
        if proof["subject"] in names or proof.get("pci_address") == gpu["pci_address"]:
            return gpu
    return None
