# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One node's facts, as the planner and the rules read them. docs/facts.md lists the fields."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...module_utils.components.cuda.facts import Cuda
from ...module_utils.components.driver.facts import Driver
from ...module_utils.facts.node import NodeFacts
from ...module_utils.gpu import ours
from ...module_utils.gpu.signals import Gpu
from ...module_utils.system.kernel import Kernel
from ...module_utils.system.machine import OperatingSystem
from ...module_utils.system.processes import other_holders

FACT_KEYS = ("nvidia_gpus", "nvidia_driver", "cuda", "gpu_node")
# The fact that holds all four for our own use, where no variable or fact of the user's can get in the way.
FACTS = "gpufleet_facts"


def as_ansible_facts(facts: Mapping[str, Any]) -> dict[str, Any]:
    """Ansible makes a variable of each fact. With the prefix, `ansible_facts.cuda` is there and `cuda` stays free."""
    return {FACTS: dict(facts), **{f"ansible_{key}": facts[key] for key in FACT_KEYS}}


@dataclass(frozen=True)
class Node:
    name: str
    gpus: list[Gpu]
    driver: Driver
    cuda: Cuda
    system: NodeFacts
    groups: tuple[str, ...] = ()
    # gpufleet_ignore_gpus
    ignored: tuple[str, ...] = ()

    @classmethod
    def from_facts(cls, name: str, facts: Mapping[str, Any], groups: tuple[str, ...] = ()) -> "Node":
        return cls(name, facts["nvidia_gpus"] or [], facts["nvidia_driver"], facts["cuda"], facts["gpu_node"], groups)

    def ignoring(self, settings: Mapping[str, Any] | None) -> "Node":
        return replace(self, ignored=tuple((settings or {}).get("gpufleet_ignore_gpus") or ()))

    @property
    def kernel(self) -> Kernel:
        return self.system["kernel"]

    @property
    def os(self) -> OperatingSystem:
        return self.system["os"]

    @property
    def architecture(self) -> str:
        return self.os["architecture"]

    @property
    def packages(self) -> dict[str, str]:
        return self.system.get("packages") or {}

    @property
    def usable_gpus(self) -> list[Gpu]:
        """The GPUs that are neither left out nor set aside for virtual machines."""
        return ours.usable(self.gpus, self.ignored)

    @property
    def left_out(self) -> dict[str, str]:
        return ours.left_out(self.gpus, self.ignored)

    @property
    def watched_gpus(self) -> list[Gpu]:
        """Those that the rules look at."""
        aside = self.left_out
        return [gpu for gpu in self.gpus if gpu["pci_address"] not in aside]

    @property
    def is_control_plane_only(self) -> bool:
        return "kubernetes_control_plane" in self.groups and "gpu_nodes" not in self.groups and not self.gpus

    @property
    def schedulers(self) -> list[str]:
        """Which of kubernetes and slurm may place work here."""
        return self.system.get("schedulers") or []

    @property
    def gpu_users(self) -> list[str]:
        """Who would lose their GPUs if the driver went, as lines of evidence. Unknown does not count as nobody."""
        unknown = (self.system.get("unchecked") or {}).get("GPU holders") if self.system["root"] else None
        return other_holders(self.driver["holders"] or ()) + ([unknown] if unknown else [])

    def ours(self, component: str, section: str) -> list[str]:
        """The ledger's runfiles, trees or packages of a component."""
        return list((self.system.get("ledger") or {}).get(component, {}).get(section) or ())

    def is_ours(self, component: str) -> bool:
        """Whether gpufleet has installed or edited anything of this component here."""
        return component in (self.system.get("ledger") or {})
