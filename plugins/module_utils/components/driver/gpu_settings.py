# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a driver forgets when it is unloaded: persistence, power limits, clocks, compute mode and the MIG layout.

Clocks locked with `-lgc` cannot be read back from the driver, so they are not among these.
"""

import re
from typing import Any, Dict, List

from ...core.commands import require, run

Saved = Dict[str, Any]

FLAGS = (("persistence_mode", "-pm"), ("power.limit", "-pl"), ("compute_mode", "-c"), ("mig.mode.current", "-mig"))
FIELDS = ["uuid"] + [field for field, _flag in FLAGS]
CLOCKS = ["clocks.applications.memory", "clocks.applications.graphics"]
DEFAULT_CLOCKS = ["clocks.default_applications.memory", "clocks.default_applications.graphics"]
TIMEOUT = 120

_GPU_INSTANCE = re.compile(r"^\|\s+\d+\s+MIG \S+\s+(\d+)\s+(\d+)\s+(\d+):\d+", re.MULTILINE)
_COMPUTE_INSTANCE = re.compile(r"^\|\s+\d+\s+(\d+)\s+MIG (\S+)\s+(\d+)\*?\s+\d+", re.MULTILINE)


def read() -> List[Saved]:
    """Nothing, if the driver does not answer: a node in that state has nothing to keep."""
    gpus = _query(FIELDS) or _query(FIELDS[:-1])  # drivers before 450 do not know MIG
    clocks = {row["uuid"]: row for row in _query(["uuid"] + CLOCKS + DEFAULT_CLOCKS)} if gpus else {}
    for gpu in gpus:
        gpu["mig"] = _layout(gpu["uuid"]) if gpu.get("mig.mode.current") == "Enabled" else []
        chosen, usual = (
            [clocks.get(gpu["uuid"], {}).get(f, "") for f in fields] for fields in (CLOCKS, DEFAULT_CLOCKS)
        )
        gpu["clocks"] = ",".join(chosen) if chosen != usual and all(map(str.isdigit, chosen)) else None
    return gpus


def _query(fields: List[str]) -> List[Saved]:
    answer = run(["nvidia-smi", "--query-gpu=" + ",".join(fields), "--format=csv,noheader,nounits"], TIMEOUT)
    rows = [line.split(", ") for line in answer.stdout.splitlines()] if answer.ok else []
    return [dict(zip(fields, row)) for row in rows if len(row) == len(fields)]


def parse_layout(gpu_instances: str, compute_instances: str) -> List[Dict[str, Any]]:
    """Each GPU instance's profile and place, and the profiles of the compute instances in it."""
    inside = _COMPUTE_INSTANCE.findall(compute_instances)
    layout = [
        {
            "profile": profile,
            "start": int(start),
            "compute": sorted(kind for owner, _name, kind in inside if owner == instance),
            # A compute instance that fills its GPU instance has no "1c." before its name.
            "whole": any(owner == instance and not re.match(r"\d+c\.", name) for owner, name, _kind in inside),
        }
        for profile, instance, start in _GPU_INSTANCE.findall(gpu_instances)
    ]
    return sorted(layout, key=lambda unit: unit["start"])


def restore(saved: List[Saved]) -> List[str]:
    """Set what differs from before, and return what that was."""
    now = {gpu["uuid"]: gpu for gpu in read()} if saved else {}
    restored = []
    for gpu in saved:
        current = now.get(gpu["uuid"], gpu)
        for field, flag in FLAGS:
            value = gpu.get(field, "[N/A]")
            if value != current.get(field, value) and not value.startswith(("[", "N/A")):
                _smi("-i", gpu["uuid"], flag, value.upper())
                restored.append("{0} of {1}".format(field, gpu["uuid"]))
        if gpu.get("clocks") not in (None, current.get("clocks")):
            _smi("-i", gpu["uuid"], "-ac", gpu["clocks"])
            restored.append("application clocks of " + gpu["uuid"])
        if gpu["mig"] != current["mig"]:
            _rebuild_layout(gpu["uuid"], gpu["mig"], bool(current["mig"]))
            restored.append("MIG layout of " + gpu["uuid"])
    return restored


def _layout(uuid: str) -> List[Dict[str, Any]]:
    return parse_layout(*(run(["nvidia-smi", "mig", "-i", uuid, flag], TIMEOUT).stdout for flag in ("-lgi", "-lci")))


def _rebuild_layout(uuid: str, layout: List[Dict[str, Any]], half_made: bool) -> None:
    if half_made:
        run(["nvidia-smi", "mig", "-i", uuid, "-dci"], TIMEOUT)
        _smi("mig", "-i", uuid, "-dgi")
    for unit in layout:
        made = _smi("mig", "-i", uuid, "-cgi", "{profile}:{start}".format(**unit), *(["-C"] if unit["whole"] else []))
        instance = re.search(r"GPU instance ID\s+(\d+)", made)
        if instance and unit["compute"] and not unit["whole"]:
            _smi("mig", "-i", uuid, "-gi", instance.group(1), "-cci", ",".join(unit["compute"]))


def _smi(*arguments: str) -> str:
    result = run(["nvidia-smi"] + list(arguments), TIMEOUT)
    return require(result, "gpu-settings-lost", "nvidia-smi {0} failed.".format(" ".join(arguments))).stdout
