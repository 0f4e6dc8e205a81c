# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A GPU's ways to the rest of the machine: PCIe, NVLink and the fabric. Only what its board has is expected."""

import math
from typing import Any, Iterator, Mapping

from ...core.findings import Finding
from ..models import BESIDE_GRACE, nvlinks_of
from ..signals import Gpu, NvLink
from .scene import Scene

IN_A_GUEST = ("Pass-Through", "VGPU")
GIGATRANSFERS = {1: 2.5, 2: 5, 3: 8, 4: 16, 5: 32, 6: 64}
# DCGM's limits: replays a minute for each lane and GT/s, CRC errors a second, and errors a bit.
REPLAY_RATE, CRC_RATE, BIT_ERROR_RATE = 0.06, 100, 1e-12
# Ours, for a single look, which has no rate: totals since the driver loaded.
MANY_PCIE_REPLAYS, MANY_NVLINK_ERRORS = 5000, 100
LOADED = 80
CLOUD_LANES = 8
WHOLE_BOARD = 8
MILD_FABRIC = ("limited capacity", "degraded bandwidth")


def pcie(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    if (gpu["pci_id"] or "")[5:] in BESIDE_GRACE:
        return
    yield from _lanes(scene, gpu)
    link: Mapping[str, Any] = gpu.get("pcie") or {}
    now, best = link.get("generation"), link.get("max_generation")
    # An idle GPU lowers its link's speed to save power.
    if now and best and now < best and (gpu.get("utilization") or 0) >= LOADED:
        yield scene.about(gpu, "pcie-link-slow", f"works on PCIe generation {now}, where {best} is possible")
    past = scene.past_of(gpu)
    if past:
        lanes = (gpu["link"] and gpu["link"]["width"]) or 16
        limit = math.ceil(GIGATRANSFERS.get(best or 3, 64) * REPLAY_RATE * lanes)
        if past.pcie_replays > limit * max(past.seconds / 60, 1):
            evidence = [f"{past.pcie_replays} in {past.seconds:.0f} s; the limit is {limit} a minute."]
            yield scene.about(gpu, "pcie-replays", "has to send PCIe packets again", evidence)
    elif (link.get("replays") or 0) >= MANY_PCIE_REPLAYS:
        yield scene.about(
            gpu, "pcie-replays", "has to send PCIe packets again", [f"{link['replays']} since its reset."]
        )


def nvlink(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    """MIG switches the links off, and on a board with NVSwitches they come up only with Fabric Manager."""
    links = gpu.get("nvlink")
    if links and not gpu["mig_enabled"] and scene.switches == scene.switches_set_up:
        yield from _links_down(scene, gpu, links)
        yield from _link_errors(scene, gpu, links)


def fabric(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    if gpu.get("fabric_state") != "Completed":
        return
    status, signs = gpu.get("fabric_status"), gpu.get("fabric_health") or []
    if status not in (None, "Success"):
        yield scene.about(gpu, "fabric-fault", "could not join the NVLink fabric", [f"Status: {status}", *signs])
    elif signs:
        severity = "warning" if set(signs) <= set(MILD_FABRIC) else "error"
        yield scene.about(gpu, "fabric-fault", "reports trouble in the NVLink fabric", signs, severity=severity)


def _lanes(scene: Scene, gpu: Gpu) -> Iterator[Finding]:
    link: Mapping[str, Any] = gpu["link"] or {}
    above: Mapping[str, Any] = gpu.get("upstream") or {}
    width, guest = link.get("width"), gpu.get("virtualization") in IN_A_GUEST
    if width and width < (link.get("max_width") or 0):
        widths = [(other["link"] and other["link"]["width"]) or 0 for other in scene.siblings(gpu)]
        # A guest cannot see the slot, and clouds do put cards into narrow ones. Modules always get all their lanes.
        slot = CLOUD_LANES * all(other <= width for other in widths) if guest else above.get("slot_width")
        by_design = width == slot and width >= CLOUD_LANES and not nvlinks_of(gpu["pci_id"])
        said = f"runs on {width} of {link['max_width']} PCIe lanes"
        if by_design:
            yield scene.about(
                gpu, "pcie-link-narrow", said + ", as its slot is built", (), "Nothing has to be done.", "info"
            )
        else:
            yield scene.about(gpu, "pcie-link-narrow", said)
    elif width and not guest and (above.get("narrow_width") or width) < width:
        said = f"is behind the bridge {above['narrow_bridge']}, which runs on only {above['narrow_width']} PCIe lanes"
        yield scene.about(gpu, "pcie-link-narrow", said)


def _links_down(scene: Scene, gpu: Gpu, links: NvLink) -> Iterator[Finding]:
    active, built = links["active"], nvlinks_of(gpu["pci_id"])
    others = [other["nvlink"] for other in scene.siblings(gpu) if not other["mig_enabled"]]
    best = max((other["active"] for other in others if other), default=0)
    on_switches = scene.switches or gpu.get("fabric_state") == "Completed"
    if not built:
        # A card with no link up has no bridge.
        expected = best if active else 0
    elif scene.switches:
        expected = built
    else:
        # A guest that has part of a board without switches sees the links to the other part as down.
        part = gpu.get("virtualization") in IN_A_GUEST and len(scene.gpus) < WHOLE_BOARD and not on_switches
        expected = 0 if part and active else best
    if active < expected:
        evidence = ["Down: " + ", ".join(map(str, links["down"]))] * bool(links["down"])
        # With no link up anywhere, the site may have switched NVLink off.
        severity = "error" if built and (active or best) and (on_switches or not active) else "warning"
        yield scene.about(gpu, "nvlink-down", f"has {active} of {expected} NVLinks up", evidence, severity=severity)


def _link_errors(scene: Scene, gpu: Gpu, links: NvLink) -> Iterator[Finding]:
    past, severity = scene.past_of(gpu), "warning"
    if past:
        counts = (past.nvlink_replays, past.nvlink_recoveries, past.nvlink_crc_errors)
        when, many = f"in {past.seconds:.0f} s", any(counts[:2]) or counts[2] >= MANY_NVLINK_ERRORS
        severity = "error" if counts[2] >= CRC_RATE * max(past.seconds, 1) else severity
    else:
        counts = (links["replays"] or 0, links["recoveries"] or 0, links["crc_errors"] or 0)
        when, many = "since the driver loaded", bool(counts[1]) or max(counts) >= MANY_NVLINK_ERRORS
    evidence = ["{1} replays, {2} recoveries and {3} CRC errors {0}.".format(when, *counts)] * many
    if (links["bit_error_rate"] or 0) > BIT_ERROR_RATE:
        evidence.append(f"One link's bit error rate is {links['bit_error_rate']:g}.")
    if evidence:
        yield scene.about(gpu, "nvlink-errors", "has errors on its NVLinks", evidence, severity=severity)
