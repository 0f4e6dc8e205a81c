# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns what the TensorFlow probe said, and what TensorFlow logged, into proofs and findings."""

import json
import re
from typing import Any, Dict, List, Optional, Sequence

from ...core.commands import Result
from ...core.findings import Finding, finding, proof
from .tensorflow_probe import MARK

MIN_UTILISATION = 70
_LIBRARY = re.compile(r"Could not (?:load dynamic|dlopen) library '(lib(?:cu|nccl)[^']+)'")
_CUDNN = re.compile(
    r"Loaded runtime CuDNN library|Could not create cudnn handle|DNN library is not found|"
    r"DNN library initialization failed|libdevice not found|Can't find libdevice"
)
# Newer releases name no library.
_LIBRARIES = re.compile(r"Cannot dlopen some GPU libraries")
_NOT_COVERED = re.compile(
    r"no kernel image is available|CUDA_ERROR_NO_BINARY_FOR_GPU|CUDA_ERROR_INVALID_PTX|CUDA_ERROR_UNSUPPORTED_PTX|"
    r"invalid device function|Ignoring visible gpu device .* with Cuda compute capability"
)
_ON_CPU = re.compile(r"Cannot assign a device for operation|Could not satisfy explicit device")
_DRIFT = re.compile(
    r"Descriptors cannot (?:not )?be created directly|module 'numpy' has no attribute|_ARRAY_API not found|"
    r"numpy\.core\.\w+ failed to import|compiled using NumPy 1\.x"
)
_CLUES = re.compile(
    r"cuInit|Skipping registering GPU|kernel driver does not appear|Could not find cuda drivers|Ignoring visible"
)


def judge(where: str, said: Result, devices: Optional[Sequence[str]]) -> Dict[str, List[Any]]:
    """`where` names the environment or the image. `devices` are the GPUs that TensorFlow had to find, if known."""
    name, record = "tensorflow " + where, _record(said.stdout)
    if record is None:
        cause = _no_answer(where, said)
        return {
            "findings": [cause],
            "proofs": [proof(name, item, "failed", cause["message"]) for item in devices or ["all"]],
        }
    findings, proofs = [], []
    for gpu in record["gpus"]:
        fault = _gpu_fault(where, gpu, said)
        measured = {key: gpu[key] for key in ("tflops", "utilisation") if key in gpu}
        detail = fault["message"] if fault else "TensorFlow {0} computed on it.".format(record["version"])
        proofs.append(proof(name, gpu["subject"], "failed" if fault else "passed", detail, **measured))
        findings += [fault] if fault else []
    seen = [gpu["subject"] for gpu in record["gpus"]]
    unseen = [item for item in devices if item not in seen] if devices else ([] if seen else ["all"])
    if unseen:
        findings += _unseen(where, record, unseen, said)
        proofs += [proof(name, item, "failed", "TensorFlow does not list it.") for item in unseen]
    return {"findings": findings, "proofs": proofs}


def _record(output: str) -> Optional[Dict[str, Any]]:
    for line in output.splitlines():
        if line.startswith(MARK):
            try:
                return dict(json.loads(line[len(MARK) :]))
            except ValueError:
                return None
    return None


def _lines(pattern: Any, text: str) -> List[str]:
    return [line.strip() for line in text.splitlines() if pattern.search(line)][:10]


def _no_answer(where: str, said: Result) -> Finding:
    if _DRIFT.search(said.output):
        message = "TensorFlow in {0} cannot be imported beside its numpy or protobuf.".format(where)
        return finding("python-dependency-drift", message, _lines(_DRIFT, said.output), severity="error")
    what = "did not finish in time" if said.timed_out else "ended with exit status {0}".format(said.rc)
    return _known_cause(where, said.output) or finding(
        "framework-check-failed", "TensorFlow in {0} {1}.".format(where, what), said.tail(), severity="error"
    )


def _known_cause(where: str, text: str) -> Optional[Finding]:
    if _NOT_COVERED.search(text):
        message = "TensorFlow in {0} has no kernels for a GPU of this node.".format(where)
        return finding("framework-gpu-not-covered", message, _lines(_NOT_COVERED, text), severity="error")
    # The driver's library is no part of an environment; without it there is simply no GPU.
    missing = sorted({name for name in _LIBRARY.findall(text) if not name.startswith("libcuda.")})
    if missing or _CUDNN.search(text) or _LIBRARIES.search(text):
        message = "TensorFlow in {0} cannot load {1}.".format(
            where, ", ".join(missing) or "the CUDA libraries that it needs"
        )
        evidence = _lines(_LIBRARY, text) + _lines(_CUDNN, text) + _lines(_LIBRARIES, text)
        return finding("framework-library-missing", message, evidence, severity="error")
    return None


def _gpu_fault(where: str, gpu: Dict[str, Any], said: Result) -> Optional[Finding]:
    subject = "TensorFlow in {0} on {1}".format(where, gpu["subject"])
    if gpu["error"] and _ON_CPU.search(gpu["error"]):
        return finding(
            "framework-on-cpu", subject + " can run an operation only on the CPU.", [gpu["error"]], severity="error"
        )
    if gpu["error"]:
        return _known_cause(where, gpu["error"] + "\n" + said.stderr) or finding(
            "framework-check-failed", subject + " failed.", gpu["error"].splitlines(), severity="error"
        )
    if gpu["faults"]:
        return finding("gpu-wrong-result", subject + " computed a wrong result.", gpu["faults"], severity="error")
    if gpu.get("utilisation") is not None and gpu["utilisation"] <= MIN_UTILISATION:
        message = "{0} kept it only {1}% busy under load.".format(subject, gpu["utilisation"])
        return finding("framework-gpu-idle", message, severity="error")
    return None


def _unseen(where: str, record: Dict[str, Any], unseen: List[str], said: Result) -> List[Finding]:
    cause = _known_cause(where, said.stderr)
    if cause and cause["id"] == "framework-gpu-not-covered":
        return [cause]
    lacks = "no GPU" if not record["gpus"] else "not " + ", ".join(unseen)
    message = "TensorFlow {0} in {1} finds {2}, so its work runs on the CPU.".format(record["version"], where, lacks)
    evidence = (
        _lines(_CLUES, said.stderr) if record["cuda_build"] else ["This build of TensorFlow has no CUDA support."]
    )
    return [finding("framework-on-cpu", message, evidence, severity="error")] + ([cause] if cause else [])
