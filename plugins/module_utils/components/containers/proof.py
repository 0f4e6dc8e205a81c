# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The GPU probe in a container of each engine."""

import re
import uuid
from typing import Any, Dict, List, Optional, Sequence

from ...core import commands
from ...core.findings import Problem, finding
from ...gpu import results
from ...gpu.survey import Survey
from . import mount_requests
from .config_text import dig
from .facts import Containers
from .wants import NVIDIA_RUNTIME, cdi_arguments, gpu_arguments

# {"name": the proof's, "engine", "cdi": bool, "client": argv, "runtime": containerd's nvidia binary}
Run = Dict[str, Any]

# What an engine says when it cannot start the container, and the finding that stands for it.
CAUSES = (
    (r"could not select device driver|[Uu]nknown (or invalid )?runtime", "runtime-not-registered"),
    (r"unresolvable CDI devices", "cdi-too-new"),
    (r"failed to stat CDI host device|cannot stat .*lib\w*(nvidia|cuda)", "cdi-stale"),
    (r"NVML: (Unknown Error|Insufficient Permissions)|insufficient permissions", "container-no-cgroups"),
    (r"driver/library version mismatch", "driver-library-mismatch"),
)
# An engine that was running before the toolkit came has not seen its hook, whatever its files say.
FIXES = {
    "runtime-not-registered": "Restart Docker when its containers may stop: it looks for the toolkit only at start."
}


def runs_for(name: str, facts: Containers) -> List[Run]:
    """One container for each way in which this engine hands out GPUs."""
    engine = facts["engines"].get(name)
    if not engine or not engine["active"]:
        raise Problem("engine-start-failed", "{0} is not running, so nothing was proved in it.".format(name))
    run = {"name": name, "engine": name, "client": engine.get("client", [name]), "cdi": name == "podman"}
    if name == "containerd":
        run["client"] = ["ctr", "--address", engine["socket"], "--namespace", "k8s.io"]
        run["runtime"] = dig(engine, "configured", "runtimes", "nvidia", "binary") or NVIDIA_RUNTIME
        run["by_mounts"] = facts["toolkit"]["mount_requests"]
    if name == "docker" and dig(engine, "live", "cdi") and facts["cdi"]:
        return [run, dict(run, name="docker-cdi", cdi=True)]
    return [run]


def prove(run: Run, image: str, found: Survey, timeout: int) -> results.Results:
    name = "gpufleet-proof-" + uuid.uuid4().hex[:8]
    # `all` means the whole GPUs to NVIDIA's hook, and a GPU in MIG mode computes only in its instances.
    devices = (found.devices or []) if any(gpu["mig_enabled"] for gpu in found.gpus) else []
    probe = results.probe_command(timeout, found.busy, found.devices)
    limit = 120 + timeout * max(len(found.devices or ()), 1)
    result = None
    try:
        result = commands.run(command(run, name, image, devices, probe), limit)
    finally:
        if not (result and result.ok):
            _remove(run, name)
    return judge(run["name"], result.output, len(found.devices or ()))


def command(run: Run, name: str, image: str, devices: Sequence[str], probe: List[str]) -> List[str]:
    if run["engine"] == "containerd":
        visible = "--env=NVIDIA_VISIBLE_DEVICES=" + (",".join(devices) or "all")
        gpus = ["--runc-binary", run["runtime"], visible, "--env=NVIDIA_DRIVER_CAPABILITIES=compute,utility"]
        gpus += mount_requests.ctr_arguments(devices) if run.get("by_mounts") else []
        return run["client"] + ["run", "--rm"] + gpus + [image, name] + probe
    if run["engine"] == "docker" and not run["cdi"]:
        gpus = gpu_arguments("docker", devices)
    else:
        gpus = cdi_arguments() if run["engine"] == "docker" else gpu_arguments("podman")
    options = ["--rm", "--name", name, "--network=none", "--entrypoint", probe[0]]
    return run["client"] + ["run"] + options + gpus + [image] + probe[1:]


def judge(name: str, output: str, expected: Optional[int]) -> results.Results:
    outcome = results.read_probe(output, name, expected)
    kind = next((kind for pattern, kind in CAUSES if re.search(pattern, output)), None)
    if not kind or not outcome["findings"]:
        return outcome
    message = "The container was not given the GPUs ({0} proof).".format(name)
    reason = finding(kind, message, output.splitlines()[-8:], FIXES.get(kind), "error")
    return results.failed(name, results.ALL_GPUS, reason)


def without_image(run: Run, image: str, evidence: Sequence[str]) -> results.Results:
    message = "{0} does not have {1} and could not get it, so nothing was proved.".format(run["engine"], image)
    reason = finding("container-image-unavailable", message, evidence, severity="error")
    return results.failed(run["name"], results.ALL_GPUS, reason)


def _remove(run: Run, name: str) -> None:
    if run["engine"] == "containerd":
        commands.run(run["client"] + ["tasks", "delete", "--force", name])
        commands.run(run["client"] + ["containers", "delete", name])
    else:
        commands.run(run["client"] + ["rm", "--force", name])
