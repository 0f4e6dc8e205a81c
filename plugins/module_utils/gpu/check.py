# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The proof on the host: the probe, held against what the PCI bus and nvidia-smi say is there."""

from typing import List, Optional, Sequence

from ..core.files import without_bom
from ..core.findings import Problem, finding
from ..system.host import Host
from . import compiled, probe
from .compiled import Toolkit
from .probe import Record
from .results import ALL_GPUS, HOST, Results, failed, judge, merged
from .survey import Survey, survey

MAX_TIMEOUT = 3600


def check(
    host: Host, timeout: int, ptx: Optional[str] = None, ignore: Sequence[str] = (), toolkits: Sequence[Toolkit] = ()
) -> Results:
    require_range("timeout", timeout, 1, MAX_TIMEOUT)
    if ptx is not None and not ptx.strip():
        raise Problem("setting-invalid", "ptx is empty.", fix="Give a kernel, or leave the option out.")
    host.timeout = min(host.timeout, timeout)
    found = survey(host, ignore)
    report = probe.run(timeout, found.devices, found.busy, ptx and without_bom(ptx))
    results = account_for(found, report["devices"], HOST, report["uvm"])
    working = [item["subject"] for item in results["proofs"] if item["status"] == "passed"]
    return merged(results, *(compiled.prove(toolkit, working[0], timeout) for toolkit in toolkits if working))


def require_range(name: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise Problem("setting-invalid", "{0} is {1}; it must be from {2} to {3}.".format(name, value, lowest, highest))


def account_for(found: Survey, records: List[Record], name: str, uvm: bool) -> Results:
    """Judge the records, and add what is wrong with each GPU that has none."""
    records = [
        dict(item, pci_address=found.addresses.get(item.get("uuid", ""), item.get("pci_address"))) for item in records
    ]
    results = judge(records, name, uvm)
    if results["findings"] and not found.gpus and all("uuid" not in record for record in records):
        evidence = [record["detail"] for record in records]
        return failed(
            name, ALL_GPUS, finding("no-gpu", "The node has no NVIDIA GPU to test.", evidence, severity="error")
        )
    # A failure before CUDA named any device explains them all.
    unexplained = all(record["pci_address"] for record in records)
    tried = {record["pci_address"] for record in records}
    for gpu in found.gpus:
        address = gpu["pci_address"]
        if gpu["mig_enabled"] and not gpu["mig_devices"]:
            message = "{0} is in MIG mode and has no instance, so nothing ran on it.".format(address)
            results["findings"].append(finding("mig-without-instances", message, severity="warning"))
        elif unexplained and address not in tried:
            message = "CUDA does not list {0} ({1} proof).".format(address, name)
            evidence = ["{0}: {1}, bound to {2}".format(address, gpu["name"], gpu["bound_driver"] or "no driver")]
            missing = finding("gpu-not-in-cuda", message, evidence, severity="error")
            results = merged(results, failed(name, gpu["uuid"] or address, missing))
    return results
