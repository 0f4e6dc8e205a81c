# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns what the probe of PyTorch or JAX said into proofs and findings. A cause is looked for only after a failure."""

import contextlib
import json
import re
from typing import Any, Dict, List, Mapping, Optional, Sequence

from ...core.commands import Result
from ...core.findings import Finding, finding, proof
from ...core.versions import leading
from . import exercises
from .frameworks import FRAMEWORKS
from .gpu_code import reaches
from .probe_frame import MARK

_NOT_COVERED = re.compile(r"no kernel image is available|CUDA_ERROR_NO_BINARY_FOR_GPU|Unsupported gpu architecture")
_OLD_DRIVER = re.compile(r"driver on your system is too old|driver version is insufficient")
_NO_LIBRARY = re.compile(
    r"lib(?:cu|nv|nccl)\S*(?: not found|: cannot open shared object)|Unable to load (?:cu|CU)\w+|Outdated \w+ install"
)
_NO_GPU = re.compile(r"No CUDA GPUs are available|Found no NVIDIA driver|NO_DEVICE|No visible GPU|cuInit|Error 80\d")


def last_record(output: str) -> Optional[Dict[str, Any]]:
    for line in reversed(output.splitlines()):
        with contextlib.suppress(ValueError):
            if line.startswith(MARK):
                return dict(json.loads(line[len(MARK) :]))
    return None


class Verdict:
    """`capabilities` are those of the GPUs that had to be found, in CUDA's order; empty if only CUDA can tell."""

    def __init__(self, framework: str, where: str, said: Result, capabilities: Mapping[str, Optional[str]]) -> None:
        self.name, self.said, self.capabilities = "{0} {1}".format(framework, where), said, capabilities
        self.record = last_record(said.stdout) or {"build": None, "error": None, "gpus": [], "shadows": []}
        self.build = self.record["build"] or {}
        self.title = " ".join(filter(None, (FRAMEWORKS[framework].title, self.build.get("version"))))
        self.subject = "{0} in {1}".format(self.title, where)

    def results(self) -> Dict[str, Any]:
        gpus = self.record["gpus"]
        devices = list(self.capabilities) or ["GPU {0}".format(index) for index in range(len(gpus))] or ["all"]
        findings, proofs = [], []
        for index, device in enumerate(devices):
            fault = self._fault(device, gpus[index] if index < len(gpus) else None)
            detail = fault["message"] if fault else "{0} computed on it.".format(self.title)
            proofs.append(proof(self.name, device, "failed" if fault else "passed", detail))
            findings += [fault] if fault and fault not in findings else []
        if not findings and self.record["shadows"]:
            message = self.subject + " works, but with libraries from outside in place of its own."
            findings.append(finding("framework-library-shadowed", message, self.record["shadows"], severity="warning"))
        known = {key: self.record[key] for key in ("version", "python", "has_pip") if key in self.record}
        return {"findings": findings, "proofs": proofs, "build": dict(known, **self.build) or None}

    def _fault(self, device: str, gpu: Optional[Dict[str, Any]]) -> Optional[Finding]:
        if gpu and "results" in gpu:
            faults = exercises.faults(gpu["results"])
            said = "computed a wrong result on {0}".format(device)
            return self._error("gpu-wrong-result", said, faults + self.record["shadows"]) if faults else None
        error = gpu["error"] if gpu else self.record["error"]
        return self._cause(device, error.splitlines() if error else self.said.tail(), gpu is not None)

    def _cause(self, device: str, evidence: List[str], listed: bool) -> Finding:
        evidence = [line for line in evidence if not line.startswith(MARK)]
        log, capability = "\n".join(evidence + [self.said.stderr]), self.capabilities.get(device)
        cuda, driver, targets = self.build.get("cuda"), self.record.get("driver_cuda"), self.build.get("targets")
        if self.build.get("cpu_only"):
            return self._error("framework-cpu-build", "can use no GPU: " + self.build["cpu_only"], evidence)
        if (capability and targets and not reaches(targets, capability)) or _NOT_COVERED.search(log):
            said = "has no code for compute capability {0}".format(capability or "of this GPU")
            return self._error("framework-gpu-not-covered", said, ["It has " + " ".join(targets or ())] + evidence)
        if (cuda and driver and driver < int(leading(cuda, 1))) or _OLD_DRIVER.search(log):
            said = "is built for CUDA {0}, for which the driver is too old".format(cuda)
            return self._error("framework-driver-too-old", said, evidence)
        unseen = self.build and self.record["finished"] and not listed
        if unseen and (_NO_GPU.search(log) or not self.record["error"]):
            return self._error("framework-on-cpu", "does not find {0}".format(device), evidence)
        shadows = self._shadows(log)
        if shadows and not self.said.timed_out:
            said = "fails with libraries from outside in place of its own"
            return self._error("framework-library-shadowed", said, shadows + evidence)
        if _NO_LIBRARY.search(log):
            return self._error("framework-library-missing", "cannot load a CUDA library", _lines(log) or evidence)
        said = "did not finish in time" if self.said.timed_out else "failed"
        return self._error("framework-check-failed", said, evidence)

    def _shadows(self, log: str) -> List[str]:
        """A library that broke the import is unloaded again, and cuDNN ends the process over one that it loads late."""
        can_tell = self.build and self.record["finished"]
        likely = [path for path in self.record.get("may_shadow", ()) if not can_tell or path in log]
        return sorted(set(self.record["shadows"] + likely))

    def _error(self, kind: str, clause: str, evidence: Sequence[str]) -> Finding:
        return finding(kind, "{0} {1}.".format(self.subject, clause), evidence, severity="error")


def _lines(log: str) -> List[str]:
    return list(dict.fromkeys(line.strip() for line in log.splitlines() if _NO_LIBRARY.search(line)))[:10]
