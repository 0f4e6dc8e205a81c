# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which settings each GPU gets, whether the cards can take them, and whether now is safe."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from ....module_utils.components.containers.cdi import Readers
from ....module_utils.components.gpu_settings.facts import GpuSettings
from ....module_utils.core.findings import Finding, Problem, finding
from ....module_utils.gpu.settings import apply, declared
from ....module_utils.gpu.settings.wanted import Wanted
from ...core.evidence import driver_answers
from ...planner import idle
from ...planner.draft import Draft
from ..containers.toolkit import readers_among
from . import mig_parted, typed

# The driver forgets these when its last user closes the GPU.
NEED_PERSISTENCE = {"power_limit", "clocks", "compute_mode", "instances"}
AGENTS = {"slurm": "slurmd", "kubernetes": "the kubelet"}
UNSEEN = GpuSettings(cards={}, unread=None, at_boot={}, mig_manager=None, layout_untold=False)


class GpuSettingsPlan(TypedDict):
    # By PCI address.
    gpus: dict[str, Wanted]
    # Set if the node has a CDI spec, which names each MIG instance.
    cdi_readers: Readers | None


def plan_settings(draft: Draft) -> None:
    found, asked = _found(draft), _asked(draft)
    wanted = declared.ours(asked, found["mig_manager"])
    if wanted != asked:
        draft.findings.append(finding("mig-managed-elsewhere", f"MIG is left to {found['mig_manager']}."))
    if found["unread"] and driver_answers(draft.node):
        raise Problem("gpu-setting-failed", "The GPUs' settings could not be read.", [found["unread"]])
    if not draft.settings["nvidia_driver_persistence"] and any("persistence" in own for own in wanted.values()):
        raise Problem("setting-invalid", "These GPU settings last only with nvidia_driver_persistence.")
    planned, containers = apply.to_do(found["cards"], wanted), draft.node.system.get("containers")
    if planned or not _kept_for_boot(found, wanted):
        draft.will("apply the GPUs' settings")
    if apply.divides(planned) or found.get("layout_untold"):
        for scheduler in draft.node.schedulers:
            draft.will(f"restart {AGENTS[scheduler]}")
    if apply.needs_idle(planned):
        idle.require(draft, "change MIG or the compute mode")
    readers = readers_among(draft, containers["engines"]) if containers and containers["cdi"] else None
    draft.plan["gpu_settings"] = GpuSettingsPlan(gpus=wanted, cdi_readers=readers)


def waiting(draft: Draft) -> Iterator[Finding]:
    found = _found(draft)
    with suppress(Problem):
        yield from apply.pending(found["cards"], declared.ours(found["at_boot"], found["mig_manager"]))


def differences(draft: Draft) -> Iterator[str]:
    found = _found(draft)
    if not draft.node.system.get("gpu_settings"):
        return
    try:
        wanted = declared.ours(_asked(draft), found["mig_manager"])
        lines = apply.described(found["cards"], apply.to_do(found["cards"], wanted))
    except Problem as problem:
        yield f"its GPU settings cannot be applied ({problem})"
        return
    yield from lines or ["its GPU settings would not return at a boot"] * (not _kept_for_boot(found, wanted))
    if found.get("layout_untold"):
        yield "a run ended before it had told the node's services of a new MIG layout"
    if found["unread"]:
        yield f"its GPU settings cannot be read ({found['unread']})"


def _found(draft: Draft) -> GpuSettings:
    return draft.node.system.get("gpu_settings") or UNSEEN


def _asked(draft: Draft) -> dict[str, Wanted]:
    """Later entries win, setting by setting."""
    node, settings = draft.node, draft.settings
    entries = [(node.gpus, typed.for_all(settings)), *mig_parted.entries(settings, node, _found(draft)["cards"])]
    wanted = {gpu["pci_address"]: Wanted() for gpu in node.usable_gpus}
    for gpus, values in entries + list(typed.for_some(settings, node)):
        for own in (wanted[gpu["pci_address"]] for gpu in gpus if gpu["pci_address"] in wanted):
            if "mig" in values:
                own.pop("instances", None)
            own.update(values)
    for own in (own for own in wanted.values() if NEED_PERSISTENCE & own.keys()):
        own["persistence"] = True
    return {address: own for address, own in wanted.items() if own}


def _kept_for_boot(found: GpuSettings, wanted: dict[str, Wanted]) -> bool:
    """The node adds the instances' places."""
    kept = {
        name: {key: value for key, value in own.items() if key != "layout"} for name, own in found["at_boot"].items()
    }
    return bool(kept == wanted)
