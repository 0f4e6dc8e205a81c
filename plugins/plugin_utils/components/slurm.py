# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node that offers its GPUs to a Slurm cluster that exists."""

from collections.abc import Iterator

from ...module_utils.components.slurm import gres
from ...module_utils.core.findings import Finding, Problem, finding
from ..core.evidence import driver_answers
from ..planner.component import Component, always
from ..planner.draft import Draft


def plan_slurm(draft: Draft) -> None:
    slurm = draft.node.system.get("slurm")
    if not slurm:
        said = (
            "Slurm's controller does not answer for" if "slurm" in draft.node.schedulers else "Slurm is not set up on"
        )
        raise Problem("slurm-unreachable", f"{said} this node.")
    if not slurm["elsewhere"] and any(differences(draft)):
        draft.will("write the GPUs into gres.conf, and restart slurmd if slurm.conf agrees")


def findings(draft: Draft) -> Iterator[Finding]:
    node, slurm = draft.node, draft.node.system.get("slurm")
    if not slurm or not node.usable_gpus or not driver_answers(node):
        return
    # A site may hand out whole nodes, and never tell Slurm of a GPU.
    counts = bool(slurm["gres"]) or draft.wants("slurm")
    for item in gres.difference(gres.units(node.usable_gpus, slurm), slurm):
        yield item if counts else {**item, "severity": "info"}
    if slurm["gres"] and not slurm["confines_devices"]:
        yield finding("slurm-devices-unconfined", "A job can use GPUs that Slurm has not given it.")


def differences(draft: Draft) -> Iterator[str]:
    slurm = draft.node.system.get("slurm")
    if not slurm:
        yield "Slurm does not answer for it"
    elif not slurm["sites_lines"]:
        kinds = [line.partition(" Type=")[2].split(" ")[0] for line in slurm["our_lines"]]
        if not slurm["elsewhere"] and kinds != [unit.kind for unit in gres.units(draft.node.usable_gpus, slurm)]:
            yield "gres.conf does not describe its GPUs"
        elif not slurm["elsewhere"] and slurm.get("restart_owed"):
            yield "a run ended before slurmd had read the new gres.conf"


COMPONENT = Component(
    name="slurm",
    roles=("slurm",),
    needs=always("driver"),
    after=("driver", "gpu_settings"),
    plan=plan_slurm,
    rules=findings,
    drift=differences,
)
