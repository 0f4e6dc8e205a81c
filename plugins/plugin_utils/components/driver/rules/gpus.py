# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What keeps each GPU from working. A GPU gets one cause, the earliest in the chain from the bus to the firmware."""

from collections.abc import Iterator

from .....module_utils.core.findings import Finding, finding
from .....module_utils.gpu.models import model_of
from .....module_utils.gpu.ours import CONSOLE, IGNORED, normal_name
from .....module_utils.gpu.rules import card, xids
from .....module_utils.gpu.rules.scene import label
from .....module_utils.gpu.signals import Gpu
from .....module_utils.system.pci import is_for_a_guest
from ....core.catalog import Catalog
from ....core.evidence import logged, said_by_smi, scene_of
from ....core.node import Node
from ....core.settings import Settings
from ....planner.gpu_limits import model


def missing(node: Node, settings: Settings) -> Iterator[Finding]:
    """GPUs that have left the bus altogether, so that only the log, nvidia-smi or the inventory knows of them."""
    scene, present = scene_of(node), {gpu["pci_address"] for gpu in node.gpus}
    named = {event["pci_address"] for event in logged(node, "off-bus") + xids.of_kind(scene, xids.OFF_BUS)}
    gone = sorted((named | set(node.driver["smi"]["lost"])) - present - set(map(normal_name, node.ignored)))
    for address in gone:
        signs = card.signs_of_loss(scene, address) + _called_lost(node, address)
        yield scene.named(finding("gpu-off-bus", f"The GPU at {address} has fallen off the bus.", signs), address)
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
    if lost := card.off_bus(scene_of(node), gpu, _called_lost(node, address)):
        return lost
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
    if stopped := card.firmware(scene_of(node), gpu):
        return stopped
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


def _called_lost(node: Node, address: str) -> list[str]:
    if address not in node.driver["smi"]["lost"]:
        return []
    return [line for line in said_by_smi(node) if address in line.lower()] or ["nvidia-smi: GPU is lost"]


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
