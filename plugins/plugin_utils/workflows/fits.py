# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What fits a GPU that nobody has bought yet: the real planner, asked about a bare node that is made up for it."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils.components.environments.frameworks import FRAMEWORKS
from ...module_utils.core.commands import NOT_FOUND, Result
from ...module_utils.core.findings import Problem
from ...module_utils.facts import node
from ...module_utils.gpu.models import DEVICES, model_of
from ...module_utils.gpu.signals import Gpu
from ...module_utils.system.host import Host
from ...module_utils.system.pci import VENDOR
from ..components import ALL
from ..core.catalog import Catalog
from ..core.node import Node
from ..core.spelling import nearest
from ..planner.draft import Draft
from .planning import make_plan

WISHES = {"driver": "nvidia_driver_version", "flavor": "nvidia_driver_flavor", "cuda": "cuda_version"}
ANSWER_FIELDS = ("version", "flavor", "reason")


class EmptyHost(Host):
    """A machine with no programs. Given an empty folder, the real collectors read from it the facts of a bare node."""

    def __init__(self, folder: str) -> None:
        super().__init__(os.path.realpath(folder))
        self.is_root, self.environment = True, {}

    def which(self, name: str) -> None:
        return None

    def run(self, argv: Sequence[str], patience: float = 1) -> Result:
        return Result(list(argv), NOT_FOUND, "", "")


def answer(
    gpu_names: str, question: Mapping[str, Any], catalog_overlay: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """`question` has the lookup's options. A combination that cannot work is an answer; a bad question raises."""
    catalog = Catalog(catalog_overlay)
    cards = [_gpu(name, slot, catalog) for slot, name in enumerate(gpu_names.split(","))]
    bare = Node.from_facts("imagined", bare_facts(cards, question, catalog), ("gpu_nodes",))
    draft = make_plan(Draft(node=bare, settings=ALL.read_settings(_variables(question)), catalog=catalog))
    findings = [item for item in draft.findings if item["severity"] != "info"]
    for item in findings:
        if item["id"] in ("setting-invalid", "version-unknown", "internal-error"):
            raise Problem(item["id"], item["message"], item["evidence"], item["fix"])
    plan = draft.plan
    return {
        "fits": not any(item["severity"] == "error" for item in findings),
        "gpus": [card["name"] for card in cards],
        "system": f"{question['os']} on {bare.architecture} with kernel {bare.kernel['release']}",
        **{part: _only(plan[part], ANSWER_FIELDS) for part in ("driver", "cuda", "fabric_manager")},
        "environment": next(map(_environment, plan["environments"]), None),
        "toolkits": [toolkit["version"] for toolkit in plan["toolkits"]],
        "findings": [_only(item, ("id", "severity", "message", "fix")) for item in findings],
    }


def bare_facts(cards: list[dict[str, Any]], question: Mapping[str, Any], catalog: Catalog) -> dict[str, Any]:
    """The facts of a fresh installation with room on every disk."""
    name = question["os"]
    platform, stock = catalog.entry("platforms", name), catalog.entry("stock_systems", name)
    if not platform:
        raise Problem("setting-invalid", f"The os {name} is not one of {', '.join(catalog['platforms'])}.")
    release = question.get("kernel") or stock.get("kernel")
    if not isinstance(release, str) or not re.match(r"\d+\.\d+", release):
        raise Problem("setting-invalid", f"Give the kernel of {name} as a release in quotes, such as kernel='6.8'.")
    with tempfile.TemporaryDirectory() as empty:
        facts: dict[str, Any] = dict(node.collect(EmptyHost(empty)))
    system, switched = facts["gpu_node"], bool(question.get("nvswitch"))
    system["os"].update(id=platform["ids"][0], version=platform["version"], architecture=question["architecture"])
    system["os"].update(codename=stock.get("codename"), glibc=stock.get("glibc"))
    system["kernel"].update(release=release, headers=True)
    needs_nvlsm = switched and any((model_of(card["pci_id"]) or {}).get("needs_nvlsm") for card in cards)
    system.update(root=True, systemd=True, disks={}, nvswitch={"present": switched, "needs_nvlsm": needs_nvlsm})
    return dict(facts, nvidia_gpus=cards)


def _variables(question: Mapping[str, Any]) -> dict[str, Any]:
    variables = {name: question[option] for option, name in WISHES.items() if question.get(option)}
    asked = [framework for framework in FRAMEWORKS if question.get(framework)]
    if len(asked) > 1:
        raise Problem("setting-invalid", f"Ask about {' and '.join(asked)} one at a time.")
    environments = [{"name": "asked", name: question[name], "python": question.get("python")} for name in asked]
    # The others bring their own CUDA.
    toolkit = ["cuda"] if asked in ([], ["tensorflow"]) or question.get("cuda") else []
    return dict(variables, gpufleet_components=["driver", *toolkit, *asked], gpufleet_environments=environments)


def _gpu(name: str, slot: int, catalog: Catalog) -> dict[str, Any]:
    pci_id = _pci_id(name.strip())
    model = {**(model_of(pci_id) or {}), **catalog.entry("gpus", pci_id)}
    if not model:
        raise Problem("setting-invalid", f"The GPU {pci_id} is not known. Describe it in gpufleet_catalog.gpus.")
    return {
        **{field: model.get(field) for field in Gpu.__annotations__},
        "name": model.get("name") or pci_id,
        "pci_id": pci_id,
        "pci_address": f"0000:{slot + 1:02x}:00.0",
        "on_bus": True,
        "mig_devices": [],
        "processes": [],
    }


def _pci_id(name: str) -> str:
    """Each word must be a word of the model's name, so that A10 does not find the A100."""
    if re.fullmatch(r"[0-9a-f]{4}:[0-9a-f]{4}", name.lower()):
        return name.lower()
    asked = _words(name) - {"nvidia"}
    found = {device: model for device, model in DEVICES.items() if asked and asked <= _words(model[0])}
    if not found:
        near = nearest(name.upper(), {word for device in DEVICES.values() for word in device[0].split()})
        raise Problem("setting-invalid", f"No GPU is called '{name}'; the nearest is {near}. A PCI id works too.")
    if len({capability for _name, capability in found.values()}) > 1:
        examples = ", ".join(sorted({model for model, _capability in found.values()})[:6])
        raise Problem("setting-invalid", f"'{name}' fits GPUs of several generations, such as {examples}.")
    return f"{VENDOR}:{min(found, key=lambda device: len(found[device][0]))}"


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def _environment(planned: Mapping[str, Any]) -> dict[str, Any]:
    libraries = {name: (planned[name] or {}).get("version") for name in ("cuda", "cudnn", "nccl") if name in planned}
    return {planned["framework"]: planned[planned["framework"]], "python": planned["python"], **libraries}


def _only(section: Mapping[str, Any] | None, fields: tuple[str, ...]) -> dict[str, Any] | None:
    return {field: section[field] for field in fields if field in section} if section else None
