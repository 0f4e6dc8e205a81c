# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The hardware rules that `doctor` uses, applied to one look at the node and to what earlier looks have counted."""

from typing import Any, Dict, Iterator, List, Mapping, Optional, Sequence

from ...core.findings import Finding, finding
from ...gpu.known import accepted
from ...gpu.rules import board, card, started, xids
from ...gpu.rules.scene import Past, Scene
from ...gpu.signals import Gpu
from ...system import libraries, pci, processes, switches
from ...system.host import Host
from ..containers import cdi
from .settings import Settings
from .state import Moment, State

LOOKS_KEPT = 10
Kinds = Mapping[str, Mapping[str, Any]]
DRIVER_TROUBLE = {
    "hung": ("gpu-init-failed", "The driver hangs."),
    "failed": ("gpu-init-failed", "The driver does not answer NVML."),
    "not-run": ("driver-not-loaded", "The driver is not loaded."),
    "mismatch": ("driver-library-mismatch", "The loaded module and the libraries differ."),
    "no-library": ("stub-library", "The module is loaded, but NVML cannot be found."),
}


def look_back(state: State, gpus: Sequence[Gpu], moment: Moment) -> Dict[str, Past]:
    """Hold each GPU against its last sample, which this one then replaces. A counter that fell was reset."""
    past = {}
    for gpu in (gpu for gpu in gpus if gpu["answers"]):
        links: Mapping[str, Any] = gpu["nvlink"] or {}
        counts = [gpu["pcie"] and gpu["pcie"]["replays"], *map(links.get, ("replays", "recoveries", "crc_errors"))]
        last = state["samples"].get(gpu["pci_address"]) or {"uptime": moment.uptime, "counts": counts, "braked": []}
        braked = last["braked"][1 - LOOKS_KEPT :] + [card.is_braked(gpu)]
        new = [0 if None in pair else max(pair[0] - pair[1], 0) for pair in zip(counts, last["counts"])]
        past[gpu["pci_address"]] = Past(moment.uptime - last["uptime"], new[0], new[1], new[2], new[3], sum(braked))
        if gpu["health"] and gpu["health"]["inforom_corrupt"] is None:
            gpu["health"]["inforom_corrupt"] = last.get("inforom")
        inforom = gpu["health"] and gpu["health"]["inforom_corrupt"]
        state["samples"][gpu["pci_address"]] = {
            "uptime": moment.uptime,
            "counts": counts,
            "braked": braked,
            "inforom": inforom,
        }
    return past


class Judge:
    def __init__(self, host: Host, settings: Settings, kinds: Kinds, answer: Dict[str, Any], gpus: List[Gpu]) -> None:
        self.host, self.settings, self.kinds, self.gpus = host, settings, kinds, gpus
        self.answer = answer["state"]
        self.driver: Optional[str] = answer["report"] and answer["report"]["driver_version"]
        self.switches = switches.on_the_bus(host)
        self.service = None
        if self.switches or any(gpu["fabric_state"] in board.WAITING for gpu in gpus):
            active = processes.is_running(host, switches.MANAGER)
            self.service = {"version": None, "active": active, "shared": switches.are_shared(host)}
        self.of_the_node = list(self._of_the_node())

    def scene(self, events: Sequence[Dict[str, Any]], past: Mapping[str, Past]) -> Scene:
        set_up = self.switches and board.switches_set_up(self.gpus, self.service)
        return Scene(self.gpus, events, self.switches, set_up, past)

    def findings(self, scene: Scene, more: Sequence[Finding] = ()) -> List[Finding]:
        found = [*self.of_the_node, *xids.of_switches(scene), *self._gone(scene), *more]
        for gpu in self.gpus:
            found += self._of_a_gpu(scene, gpu)
        return [self.completed(item) for item in found]

    def completed(self, item: Finding) -> Finding:
        whole, kind = item.copy(), self.kinds.get(item["id"], {})
        whole["severity"], whole["fix"] = (
            item["severity"] or kind.get("severity", "error"),
            item["fix"] or kind.get("fix"),
        )
        return accepted(whole, self.settings["known_findings"], self.gpus)

    def _of_a_gpu(self, scene: Scene, gpu: Gpu) -> Iterator[Finding]:
        lost = ["NVML: GPU is lost"] * (gpu["pci_address"] in self.answer["lost"])
        cause = card.off_bus(scene, gpu, lost) or card.firmware(scene, gpu)
        if cause:
            yield cause
        elif gpu["answers"] or not self.driver or xids.of_kind(scene, xids.FAULT, gpu["pci_address"]):
            yield from started.findings(scene, gpu)
        elif gpu["answers"] is False or gpu["bound_driver"] != "nvidia":
            evidence = [event["text"] for event in scene.logged("init-failed", gpu["pci_address"])]
            yield scene.about(gpu, "gpu-init-failed", "does not answer", evidence + self.answer["output"].splitlines())

    def _gone(self, scene: Scene) -> Iterator[Finding]:
        on_the_bus = {device["pci_address"] for device in pci.gpus(self.host)} | {
            gpu["pci_address"] for gpu in self.gpus
        }
        for address in sorted({event["pci_address"] for event in xids.of_kind(scene, xids.OFF_BUS)} - on_the_bus):
            message = f"The GPU at {address} has fallen off the bus."
            yield scene.named(finding(xids.OFF_BUS, message, card.signs_of_loss(scene, address)), address)

    def _of_the_node(self) -> Iterator[Finding]:
        if self.answer["status"] in DRIVER_TROUBLE and self.gpus:
            yield finding(*DRIVER_TROUBLE[self.answer["status"]], evidence=[self.answer["output"]])
        if not self.driver:
            return
        yield from board.fabric_manager(self.gpus, self.switches, self.service, self.driver, True)
        yield from board.compat_library(self.gpus, libraries.find(self.host, libraries.CUDA), self.driver)
        for spec in cdi.specs(self.host):
            if spec["renumbered"]:
                # Only doctor knows whether an engine reads the spec.
                message = f"{spec['path']} does not describe this node as it is now."
                yield finding("cdi-stale", message, spec["renumbered"], severity="warning")
