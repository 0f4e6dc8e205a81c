# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Starting the probe anywhere, and turning what it says into proofs and findings."""

import inspect
import json
from typing import Dict, Iterable, List, Mapping, Optional, Sequence

from ..core.findings import Finding, Proof, finding, proof
from ..core.typed import TypedDict
from . import probe
from .probe import Record

HOST = "host"
# The subject of a proof that failed before CUDA named any device.
ALL_GPUS = "all"
PROHIBITED = 2

# Each is a finding's id, and what happened to the GPUs that the message names.
_CAUSES = {
    "library": ("libcuda-missing", "The driver's CUDA library cannot be loaded"),
    "wrong": ("gpu-wrong-result", "A result was wrong"),
    "crash": ("gpu-driver-crash", "The driver crashed the test process"),
    "hang": ("gpu-driver-hang", "The driver stopped answering"),
    "internal": ("internal-error", "The test met a case that it does not handle"),
}
_CODES = {
    3: ("gpu-init-failed", "CUDA could not start"),
    34: ("stub-library", "The toolkit's stub was loaded in place of the driver's CUDA library"),
    35: ("driver-too-old-for-cuda", "The driver is older than the CUDA library in use"),
    46: ("gpu-hardware-fault", "CUDA says that the device is unavailable"),
    100: ("gpu-not-in-cuda", "CUDA finds no device"),
    101: ("gpu-not-in-cuda", "CUDA finds no device"),
    214: ("gpu-hardware-fault", "CUDA met an uncorrectable memory error"),
    220: ("gpu-hardware-fault", "CUDA met an uncorrectable NVLink error"),
    221: ("libcuda-missing", "The driver's PTX compiler library cannot be loaded"),
    802: ("fabric-manager", "CUDA is waiting for the NVSwitch fabric"),
    803: ("driver-library-mismatch", "The CUDA library and the loaded kernel module differ in version"),
    804: ("driver-too-old-for-cuda", "A forward-compatibility CUDA library was loaded, which the GPU cannot use"),
}
_OTHER_CODE = ("gpu-kernel-failed", "CUDA reported an error")
_UNKNOWN_ERROR = 999


class Results(TypedDict):
    proofs: List[Proof]
    findings: List[Finding]


def probe_command(
    timeout: float = 60,
    busy: Optional[Mapping[str, str]] = None,
    devices: Optional[Sequence[str]] = None,
    python: str = "python3",
) -> List[str]:
    """The command line that runs the probe where only Python and the driver's libraries are."""
    options = {"timeout": timeout, "busy": busy or None, "devices": devices or None}
    return [python, "-c", inspect.getsource(probe), json.dumps(options)]


def read_probe(output: str, name: str, expected: Optional[int] = None) -> Results:
    """Judge the output of `probe_command`. The proofs' name says where it ran, such as container or pod."""
    report = _report_in(output)
    if report is None:
        message = "The GPU test gave no result ({0} proof).".format(name)
        return failed(name, ALL_GPUS, finding("gpu-probe-failed", message, output.splitlines()[-15:], severity="error"))
    results = judge(report["devices"], name, report["uvm"])
    seen = len(report["devices"])
    if expected and seen < expected and not results["findings"]:
        message = "CUDA lists {0} of {1} GPUs ({2} proof).".format(seen, expected, name)
        listed = [record["uuid"] for record in report["devices"]]
        return merged(results, failed(name, ALL_GPUS, finding("gpu-not-in-cuda", message, listed, severity="error")))
    return results


def judge(records: Iterable[Record], name: str, uvm: bool = True) -> Results:
    """A proof for each of the probe's records, and one finding for all that failed alike."""
    proofs = []
    alike: Dict[Sequence[str], List[Record]] = {}
    for record in records:
        measured = dict(record.get("measured", {}), pci_address=record.get("pci_address"), model=record.get("model"))
        proofs.append(proof(name, record.get("uuid", ALL_GPUS), record["status"], record.get("detail", ""), **measured))
        if record["status"] == "failed":
            alike.setdefault(_diagnose(record, name, uvm), []).append(record)
    return {"proofs": proofs, "findings": [_finding(kind, text, name, group) for (kind, text), group in alike.items()]}


def failed(name: str, subject: str, reason: Finding) -> Results:
    return {"proofs": [proof(name, subject, "failed", reason["message"])], "findings": [reason]}


def merged(*parts: Results) -> Results:
    proofs = [item for part in parts for item in part.get("proofs", ())]
    return {"proofs": proofs, "findings": [item for part in parts for item in part.get("findings", ())]}


def label(record: Record) -> str:
    """A GPU as an operator finds it: by its slot, and for a MIG instance also by its UUID."""
    uuid, address = record.get("uuid", ""), record.get("pci_address")
    if address and uuid.startswith("MIG-"):
        return "{0} {1}".format(address, uuid)
    return address or uuid or "any GPU"


def _report_in(output: str) -> Optional[Record]:
    """The last whole report. An image's entry point and an engine print lines of their own."""
    for line in reversed(output.splitlines()):
        start = line.find('{"' + probe.MARKER)
        if start >= 0:
            try:
                return json.JSONDecoder().raw_decode(line, start)[0]
            except ValueError:
                continue
    return None


def _diagnose(record: Record, name: str, uvm: bool) -> Sequence[str]:
    if record["cause"] != "cuda":
        return _CAUSES[record["cause"]]
    code = record["code"]
    if record.get("compute_mode") == PROHIBITED:
        return "gpu-compute-prohibited", "The compute mode forbids CUDA work"
    if code == _UNKNOWN_ERROR and record["step"] == "cuInit":
        return _CODES[3] if uvm else ("uvm-missing", "CUDA could not start without /dev/nvidia-uvm")
    # On a host, a library newer than the module is an upgrade that waits for a reboot, unless it is CUDA's own.
    if code == 804 and name == HOST and "/compat/" not in (record.get("library") or ""):
        return _CODES[803]
    return _CODES.get(code, _OTHER_CODE)


def _finding(kind: str, text: str, name: str, records: List[Record]) -> Finding:
    evidence = ["{0}: {1}".format(label(record), record["detail"]) for record in records]
    evidence += records[0].get("log", "").splitlines()
    if records[0].get("library"):
        evidence.append("CUDA library: " + records[0]["library"])
    where = "" if "uuid" not in records[0] else " for " + ", ".join(label(record) for record in records)
    return finding(kind, "{0}{1} ({2} proof).".format(text, where, name), evidence, severity="error")
