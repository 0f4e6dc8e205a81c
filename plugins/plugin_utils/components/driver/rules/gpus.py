# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What keeps each GPU from working. A GPU gets one cause, the earliest in the chain from the bus to the firmware."""

from collections.abc import Iterator, Mapping
from typing import Any

from .....module_utils.core.findings import Finding, finding
from .....module_utils.gpu.gpus import Gpu
from .....module_utils.gpu.models import model_of
from .....module_utils.gpu.ours import CONSOLE, IGNORED, normal_name
from .....module_utils.system.pci import is_for_a_guest
from ....core.catalog import Catalog
from ....core.evidence import label, logged, said_by_smi
from ....core.node import Node
from ....core.settings import Settings
from ....planner.gpu_limits import model
from . import xids


def missing(node: Node, settings: Settings) -> Iterator[Finding]:
    """GPUs that have left the bus altogether, so that only the log, nvidia-smi or the inventory knows of them."""
    present = {gpu["pci_address"] for gpu in node.gpus}
    named = {event["pci_address"] for event in logged(node, "off-bus") + xids.of_kind(node, "gpu-off-bus")}
    gone = sorted((named | set(node.driver["smi"]["lost"])) - present - set(map(normal_name, node.ignored)))
    for address in gone:
        yield finding("gpu-off-bus", f"The GPU at {address} has fallen off the bus.", _signs_of_loss(node, address))
    expected = settings.get("gpufleet_expected_gpus")
    if expected and not node.is_control_plane_only and len(present) + len(gone) < expected:
        message = f"gpufleet_expected_gpus is {expected}, but the PCI bus has {len(present)}."
        yield finding("gpu-off-bus", message, ["Present: " + (", ".join(sorted(present)) or "none")])


def left_out(node: Node) -> Iterator[Finding]:
    reasons = {IGNORED: "gpufleet_ignore_gpus names it", CONSOLE: "it is a display card, older than the compute cards"}
    for gpu in node.gpus:
        if why := node.left_out.get(gpu["pci_address"]):
            yield finding("gpu-left-out", f"{label(gpu)} is neither planned for nor proved: {reasons[why]}.")


def unreachable(node: Node, gpu: Gpu) -> Finding | None:
    """Causes that no driver of NVIDIA's could get past."""
    address = gpu["pci_address"]
    signs = ["Its PCI configuration space reads as all ones."] if gpu["on_bus"] is False else []
    # A GPU that answers now has come back since the log complained of it.
    if not gpu["answers"] or xids.of_kind(node, "gpu-off-bus", address):
        signs += _signs_of_loss(node, address)
    if signs:
        return finding("gpu-off-bus", f"{label(gpu)} has fallen off the bus.", signs)
    if gpu["bound_driver"] is None and (events := logged(node, "bar-unassigned", address)):
        return finding("pci-bar-unassigned", f"{label(gpu)} was given no address space.", [events[0]["text"]])
    return _held_by_another(node, gpu)


def misfit(node: Node, gpu: Gpu, catalog: Catalog) -> Finding | None:
    """The driver's branch or flavour cannot drive this model. A GPU that answers has proved the tables wrong."""
    version, flavor = node.driver["loaded_version"] or node.driver["on_disk_version"], node.driver["flavor"]
    if gpu["answers"] or not version:
        return None
    address, limits = gpu["pci_address"], model(gpu, catalog)
    known = model_of(gpu["pci_id"]) or catalog.entry("gpus", gpu["pci_id"] or "")
    # The legacy message names no GPU; it is about one that the module passed over.
    refusals = logged(node, "unsupported", address)
    if gpu["bound_driver"] is None and (not known or limits.needs(version)):
        refusals += [event for event in logged(node, "unsupported") if not event["pci_address"]]
    needs = limits.needs(version) or next((f"branch {e['branch']}" for e in refusals if e.get("branch")), None)
    if needs or (refusals and gpu["bound_driver"] is None):
        message = f"Driver {version} does not support {label(gpu)}, which needs {needs or 'a newer release'}."
        return finding("driver-unsupported-gpu", message, [event["text"] for event in refusals])
    for needed in ("open", "proprietary"):
        events = logged(node, "needs-" + needed, address)
        # Confidential virtual machines make newer GPUs ask for the proprietary modules too, which would not help.
        trusts_log = not known or needed == "open"
        if flavor not in (None, needed) and ((known and limits.modules == needed) or (events and trusts_log)):
            message = f"{label(gpu)} needs the {needed} kernel modules, but the {flavor} ones are installed."
            return finding(f"{needed}-modules-required", message, [event["text"] for event in events])
    return None


def not_started(node: Node, gpu: Gpu, could_be_asked: bool) -> Finding | None:
    """For a GPU that the loaded driver should be able to run."""
    address = gpu["pci_address"]
    if timeouts := xids.of_kind(node, "gpu-init-failed", address):
        message = f"The firmware of {label(gpu)} stopped answering, and the GPU needs a reset."
        return finding("gpu-init-failed", message, map(xids.quoted, timeouts))
    # When the libraries keep nvidia-smi from trying, an old complaint in the log proves nothing.
    if gpu["answers"] or not node.driver["loaded_version"] or not could_be_asked:
        return None
    events = logged(node, "init-failed", address) + logged(node, "needs-proprietary", address)
    if gpu["answers"] is False:
        events += [event for event in logged(node, "init-failed") if not event["pci_address"]]
    if events:
        evidence = [event["text"] for event in events] + said_by_smi(node)
        return finding("gpu-init-failed", f"The driver could not start {label(gpu)}.", evidence)
    if gpu["bound_driver"] is None:
        return finding("gpu-init-failed", f"The driver is loaded but has not taken {label(gpu)}.", said_by_smi(node))
    if gpu["answers"] is False and node.driver["smi"]["status"] == "ok":
        return finding("gpu-off-bus", f"{label(gpu)} is in sysfs, but nvidia-smi no longer lists it.")
    if gpu["answers"] is False:
        return finding("gpu-init-failed", f"The driver holds {label(gpu)} but cannot use it.", said_by_smi(node))
    return None


def wear(node: Node, gpu: Gpu) -> Iterator[Finding]:
    """Faults of a GPU that has started."""
    health: Mapping[str, Any] = gpu["health"] or {}
    faults = [xids.quoted(event) for event in xids.of_kind(node, "gpu-hardware-fault", gpu["pci_address"])]
    if health.get("recovery_action"):
        faults.append(f"The driver asks for this recovery action: {health['recovery_action']}")
    if health.get("repair_failed"):
        faults.append("A bad row of memory could not be remapped.")
    if health.get("sram_threshold_exceeded"):
        faults.append("Uncorrectable SRAM errors have passed NVIDIA's limit.")
    doubts = [line for line in said_by_smi(node) if "infoROM" in line and gpu["pci_address"] in line.lower()]
    if health.get("repair_pending"):
        doubts.append("Bad memory is set aside only at the next reset.")
    if health.get("uncorrectable_errors"):
        doubts.append(f"Uncorrectable ECC errors since the driver loaded: {health['uncorrectable_errors']}")
    if faults:
        yield finding("gpu-hardware-fault", f"{label(gpu)} has a fault that needs a reset or repair.", faults + doubts)
    elif doubts:
        yield finding("gpu-hardware-fault", f"{label(gpu)} works, but shows damage.", doubts, severity="warning")
    else:
        yield from xids.harmless(node, gpu)
    yield from _narrow_link(gpu)


def _narrow_link(gpu: Gpu) -> Iterator[Finding]:
    link: Mapping[str, Any] = gpu["link"] or {}
    # Grace Hopper and its successors reach the processor over NVLink, and keep one PCIe lane for set-up.
    beside_grace = any(family in (gpu["name"] or "") for family in ("GH200", "GB200", "GB300", "GB10"))
    if link.get("width") and link.get("max_width") and link["width"] < link["max_width"] and not beside_grace:
        yield finding("pcie-link-narrow", f"{label(gpu)} runs on {link['width']} of {link['max_width']} PCIe lanes.")


def _signs_of_loss(node: Node, address: str) -> list[str]:
    signs = [xids.quoted(event) for event in xids.of_kind(node, "gpu-off-bus", address)]
    signs += [event["text"] for event in logged(node, "off-bus", address)]
    # nvidia-smi says the same of a GPU whose firmware failed, and then the log knows better.
    failed = logged(node, "init-failed", address) or xids.of_kind(node, "gpu-init-failed", address)
    if address in node.driver["smi"]["lost"] and (signs or not failed):
        signs += [line for line in said_by_smi(node) if address in line.lower()] or ["nvidia-smi: GPU is lost"]
    return signs


def _held_by_another(node: Node, gpu: Gpu) -> Finding | None:
    """Only the link in sysfs decides: the driver's own messages name nouveau whoever holds the GPU."""
    holder = gpu["bound_driver"]
    if holder in (None, "nvidia"):
        return None
    evidence = [f"/sys/bus/pci/devices/{gpu['pci_address']}/driver points at {holder}"]
    if is_for_a_guest(gpu):
        advice = f"Nothing, if that is intended. Otherwise remove the GPU from the {holder} settings, and reboot."
        message = f"{holder} reserves {label(gpu)} for a virtual machine, so it is left alone."
        return finding("other-driver-bound", message, evidence, advice, "warning")
    fix = None
    for entry in node.driver["blacklists"]:
        if entry["module"].replace("_", "") == holder.lower().replace("_", "").replace("-", ""):
            evidence.append(f"{entry['path']} blacklists it")
            fix = (
                "Rebuild the initramfs and reboot: the blacklist is newer than this boot."
                if entry["since_boot"]
                else "The blacklist is older than this boot, so the initramfs lacks it. Rebuild that, and reboot."
            )
    kind = "nouveau-bound" if holder == "nouveau" else "other-driver-bound"
    # Where NVIDIA's module is missing, that is the fault, and the kernel's own driver only fills the gap.
    severity = None if node.driver["module_path"] or node.driver["loaded_version"] else "warning"
    return finding(kind, f"{holder} holds {label(gpu)}.", evidence, fix, severity)
