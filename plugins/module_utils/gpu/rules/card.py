# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Faults of a card itself: its place on the bus, its firmware, its memory, its heat and its licence."""

from typing import Any, Iterator, List, Mapping, Optional, Sequence

from ...core.findings import Finding
from ..signals import Gpu
from . import xids
from .scene import Scene

# DCGM's limits, and Azure's for corrected errors.
MAX_REMAPPED_ROWS, MAX_RETIRED_PAGES, MAX_CORRECTED = 512, 63, 20 * 10**6
# Only for a driver too old to judge them itself.
MAX_SRAM_ERRORS = 4
# These are for whoever runs the job or the fabric; the card is sound.
MILD_ACTIONS = ("Drain P2P", "Recover IMEX Domain")
BRAKES = {
    "hw_thermal_slowdown": "its hardware has slowed it for heat",
    "hw_power_brake_slowdown": "the server's power brake is on",
}
# Any change of clocks raises this one for a moment.
ANY_BRAKE = "hw_slowdown"
BRAKED_LOOKS = 3
BRAKED_SECONDS = 600
HOT = 80
REPLACE = "Admin: drain the node, and send the vendor what the support playbook makes. Vendor: replace the card."
COOL = "Admin: drain the node. Data centre staff: check its fans, filters, heat sinks and power supplies."


def signs_of_loss(scene: Scene, address: str) -> List[str]:
    signs = [xids.quoted(event) for event in xids.of_kind(scene, xids.OFF_BUS, address)]
    return signs + [event["text"] for event in scene.logged("off-bus", address)]


def off_bus(scene: Scene, gpu: Gpu, said_by_driver: Sequence[str]) -> Optional[Finding]:
    """`said_by_driver` holds the driver's words, if it calls this GPU lost."""
    address = gpu["pci_address"]
    signs = ["Its PCI configuration space reads as all ones."] if gpu["on_bus"] is False else []
    # A GPU that answers now has come back since the log complained of it.
    if not gpu["answers"] or xids.of_kind(scene, xids.OFF_BUS, address):
        signs += signs_of_loss(scene, address)
    # The driver says the same of a GPU whose firmware failed, and then the log knows better.
    if signs or not (scene.logged("init-failed", address) or xids.of_kind(scene, xids.FIRMWARE, address)):
        signs += said_by_driver
    return scene.about(gpu, xids.OFF_BUS, "has fallen off the bus", signs) if signs else None


def firmware(scene: Scene, gpu: Gpu) -> Optional[Finding]:
    timeouts = [xids.quoted(event) for event in xids.of_kind(scene, xids.FIRMWARE, gpu["pci_address"])]
    return scene.about(gpu, xids.FIRMWARE, "needs a reset: its firmware has stopped", timeouts) if timeouts else None


def wear(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    health: Mapping[str, Any] = gpu["health"] or {}
    events = xids.of_kind(scene, xids.FAULT, gpu["pci_address"])
    codes = "Xid " + ", ".join(dict.fromkeys(str(event["code"]) for event in events))
    faults, worn, doubts = [xids.quoted(event) for event in events], list(_worn_out(health)), list(_damage(health))
    action = health.get("recovery_action")
    if action:
        (doubts if action in MILD_ACTIONS else faults).append(f"The driver asks for this recovery action: {action}")
    if worn:
        yield scene.about(gpu, xids.FAULT, "has memory that is beyond repair", worn + faults + doubts, REPLACE)
    elif faults:
        cabled = any(event["code"] == 54 for event in events)
        fix = "Admin: drain the node. Data centre staff: connect the card's power cables." if cabled else None
        said = "needs a reset or repair" + (f" after {codes}" if events else "")
        yield scene.about(gpu, xids.FAULT, said, faults + doubts, fix)
    elif doubts:
        yield scene.about(gpu, xids.FAULT, "works, but shows damage", doubts, severity="warning")
    else:
        yield from xids.lesser(scene, gpu)


def is_braked(gpu: Gpu) -> bool:
    return not {ANY_BRAKE, *BRAKES}.isdisjoint(gpu.get("slowdowns") or ())


def slowdown(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    """Being idle, the power limit and application clocks also lower the clocks, and are normal."""
    now, past, heat = gpu.get("slowdowns") or [], scene.past_of(gpu), gpu.get("temperature_c")
    reasons = [text for name, text in BRAKES.items() if name in now]
    evidence = ["Active: " + ", ".join(now)] * bool(now) + [f"Temperature: {heat} °C"] * (heat is not None)
    seconds = gpu.get("slowdown_seconds") or 0
    evidence += [f"Under hardware slowdown for {seconds} s since the driver loaded."] * bool(seconds)
    if past and past.braked >= BRAKED_LOOKS:
        evidence.append(f"{past.braked} of the last ten checks found it so.")
        said = "runs slowly: " + (" and ".join(reasons) or "its hardware keeps slowing it down")
        yield scene.about(gpu, "gpu-slowdown", said, evidence, COOL, "error")
        return
    # Some idle cards raise this flag when they are cold.
    if "sw_thermal_slowdown" in now and (gpu.get("utilization") or (heat or HOT) >= HOT):
        reasons.append("the driver has slowed it for heat")
    if reasons:
        yield scene.about(gpu, "gpu-slowdown", "runs slowly: " + " and ".join(reasons), evidence)
    elif seconds >= BRAKED_SECONDS:
        yield scene.about(gpu, "gpu-slowdown", "has been slowed by heat or the power brake", evidence)


def readiness(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    """A sound card that will still not do its work."""
    if gpu.get("mig_enabled") and not gpu["mig_devices"]:
        yield scene.about(gpu, "mig-without-instances", "is in MIG mode and has no instance, so nothing can run on it")
    licence = gpu.get("licence") or ""
    if licence.startswith("Unlicensed") and gpu.get("virtualization") == "VGPU":
        severity = "error" if "(Restricted" in licence else "warning"
        yield scene.about(gpu, "vgpu-unlicensed", "has no vGPU licence", [licence], severity=severity)


def unknowns(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    health: Mapping[str, Any] = gpu["health"] or {}
    unread = list(gpu.get("unread") or ())
    if gpu.get("mig_devices") and health.get("remapped_rows", 0) is None and gpu.get("virtualization") != "VGPU":
        unread.append("row remapping: the driver does not report it while there are MIG instances")
    if unread:
        yield scene.about(gpu, "gpu-signal-unknown", "could not be read in full", unread)


def _worn_out(health: Mapping[str, Any]) -> Iterator[str]:
    if health.get("repair_failed"):
        yield "Bad memory could not be remapped."
    if health.get("sram_threshold_exceeded"):
        yield "Uncorrectable SRAM errors have passed NVIDIA's limit."
    if (health.get("remapped_rows") or 0) >= MAX_REMAPPED_ROWS:
        yield f"Rows remapped for uncorrectable errors: {health['remapped_rows']}"
    if (health.get("retired_pages") or 0) >= MAX_RETIRED_PAGES:
        yield f"Retired pages: {health['retired_pages']}"


def _damage(health: Mapping[str, Any]) -> Iterator[str]:
    if health.get("inforom_corrupt"):
        yield "Its infoROM is corrupted."
    if health.get("repair_pending"):
        yield "Bad memory is set aside only at the next reset."
    mended = health.get("repair_pending") is False and (health.get("remapped_rows") or health.get("retired_pages"))
    if health.get("uncorrectable_errors") and not mended:
        yield f"Uncorrectable ECC errors since the driver loaded: {health['uncorrectable_errors']}"
    if health.get("sram_threshold_exceeded") is None and (health.get("lifetime_sram_errors") or 0) > MAX_SRAM_ERRORS:
        yield f"Uncorrectable SRAM errors in its life: {health['lifetime_sram_errors']}"
    if (health.get("lifetime_correctable_errors") or 0) >= MAX_CORRECTED:
        yield f"Corrected ECC errors in its life: {health['lifetime_correctable_errors']}"
