# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Why the driver as a whole does not work. Each check gives the first cause that it finds, and none of the effects."""

import re
from collections.abc import Iterator

from .....module_utils.core.findings import Finding, finding
from ....core.evidence import driver_answers, logged, said_by_smi
from ....core.node import Node

SMI_NO_PERMISSION = 4
PREBUILT = re.compile(r"kmod-nvidia(?!.*dkms)|linux-modules-nvidia-")


def owners_is_down(node: Node) -> Finding | None:
    """Putting a driver on the host would get in the Operator's way."""
    if node.driver.get("owner") != "gpu-operator" or node.driver["loaded_version"]:
        return None
    fix = "Read the log of the Operator's pod nvidia-driver-daemonset on this node."
    return finding("driver-not-loaded", "The GPU Operator's driver container has not loaded the driver.", fix=fix)


def absent(node: Node) -> Finding | None:
    driver = node.driver
    if driver["install_method"]:
        return None
    evidence = []
    if failed := driver["failed_install"]:
        evidence = [f"An earlier installer run failed ({failed['id']}): {failed['message']}", *failed["evidence"]]
    return finding("driver-missing", "No NVIDIA driver is installed.", evidence)


def module_unavailable(node: Node) -> Finding | None:
    """No driver is loaded, and there is none that the kernel could load."""
    driver, release = node.driver, node.kernel["release"]
    if driver["loaded_version"]:
        return None
    if driver["module_path"]:
        return _refused_signature(node)
    if stale := stale_dkms(node):
        return {**stale, "message": f"{stale['message']} No module was built for kernel {release}."}
    if failed := driver["failed_build"]:
        return {**failed, "message": f"DKMS could not build the module for kernel {release}. {failed['message']}"}
    others = [kernel for kernel in node.kernel["installed"] if kernel["driver_version"]]
    evidence = [f"Kernel {kernel['release']} has {kernel['driver_version']}" for kernel in others]
    if not driver["dkms"]:
        evidence.append("The driver is not registered with DKMS.")
    if not node.kernel["headers"]:
        evidence.append("This kernel's headers are not installed.")
    message = f"The driver is installed, but kernel {release} has no module of it."
    return finding("module-missing-for-kernel", message, evidence + said_by_smi(node), _prebuilt_advice(node))


def _prebuilt_advice(node: Node) -> str | None:
    """Modules that come ready-built appear some days after their kernel, and DKMS has no source to build from."""
    prebuilt = [name for name in node.driver["packages"] if PREBUILT.match(name)]
    if not prebuilt or node.driver["dkms"]:
        return None
    older = [kernel["release"] for kernel in node.kernel["installed"] if kernel["has_module"]]
    back = f"boot the previous kernel, {older[-1]}" if older else "boot the previous kernel"
    return (
        f"Install this kernel's prebuilt module, the successor of {prebuilt[-1]}. Until there is one, {back}. "
        "Or set nvidia_driver_method to package and run the site playbook, which moves the node to DKMS."
    )


def libraries_unusable(node: Node) -> Finding | None:
    driver = node.driver
    stubs = [path for path in (driver["library_path"], driver["cuda_library_path"]) if "/stubs/" in (path or "")]
    if stubs:
        return finding("stub-library", f"Programs load the stub {stubs[0]} in place of the driver.", driver["stubs"])
    if driver["smi"]["status"] == "ok":
        return None
    if mismatch := _mismatch(node):
        return mismatch
    not_found = "couldn't find libnvidia-ml" in driver["smi"]["output"]
    if driver["loaded_version"] and not_found:
        fix = "Install the driver's own libnvidia-ml, at the module's version, and run ldconfig."
        return finding("stub-library", "The module is loaded, but NVML cannot be found.", said_by_smi(node), fix)
    return None


def unexplained(node: Node) -> Finding | None:
    """What is left to say when no cause has been found."""
    driver, smi = node.driver, node.driver["smi"]
    if not driver["loaded_version"]:
        blocked = [f"{entry['path']} blacklists it" for entry in driver["blacklists"] if entry["module"] == "nvidia"]
        return finding("driver-not-loaded", f"{driver['module_path']} is not loaded.", blocked)
    if smi["status"] == "hung":
        return finding("gpu-init-failed", "The driver hangs: nvidia-smi did not answer in time.", said_by_smi(node))
    if smi["status"] == "garbled":
        return finding("nvidia-smi-failed", "nvidia-smi's report cannot be read.", said_by_smi(node), None, "warning")
    if smi["status"] == "failed" and not (smi["rc"] == SMI_NO_PERMISSION and not node.system["root"]):
        return finding("nvidia-smi-failed", f"nvidia-smi ended with status {smi['rc']}.", said_by_smi(node))
    return None


def stale_dkms(node: Node) -> Finding | None:
    broken = [f"{entry['module']}/{entry['version']}" for entry in node.driver["dkms"] if entry["state"] == "broken"]
    if not broken:
        return None
    evidence = [f"/var/lib/dkms/{name}/source leads nowhere" for name in broken]
    return finding("dkms-stale", f"DKMS lists {', '.join(broken)}, whose source is gone.", evidence)


def leftovers(node: Node) -> Iterator[Finding]:
    """Disorder that does no harm yet."""
    driver = node.driver
    if stale := stale_dkms(node):
        yield {**stale, "severity": "warning"}
    if driver["install_method"] == "mixed":
        message = "The driver was installed both by a runfile and from packages."
        # Some cloud images are made that way, and work for as long as both are of one release.
        versions = {node.packages.get(name, "").split(":")[-1].partition("-")[0] for name in driver["packages"]}
        severity = "info" if versions == {driver["runfile_version"]} else "warning"
        yield finding("driver-installs-mixed", message, _installations(node), severity=severity)
    elif len(driver["library_versions"]) > 1:
        message = f"The libraries of drivers {' and '.join(driver['library_versions'])} lie side by side."
        yield finding("driver-installs-mixed", message, _installations(node), severity="warning")
    elif overwritten := _overwritten(node):
        message = f"DKMS installed module {overwritten} for this kernel, but the file is {driver['on_disk_version']}."
        yield finding("driver-installs-mixed", message, _installations(node), severity="warning")
    if driver["stubs"]:
        message = "A folder of stub libraries is on the loader's path, where it can hide the driver's."
        yield finding("stub-library", message, driver["stubs"], severity="warning")


def uvm(node: Node) -> Iterator[Finding]:
    if node.kernel["wsl"] or not driver_answers(node) or "/dev/nvidia-uvm" in node.driver["devices"]:
        return
    if node.system["tools"]["nvidia-modprobe"]:
        message = "/dev/nvidia-uvm is missing. Containers cannot use CUDA until a program on the host has made it."
        yield finding("uvm-missing", message, severity="warning")
    else:
        yield finding("uvm-missing", "/dev/nvidia-uvm is missing, and so is nvidia-modprobe, which makes it.")


def _overwritten(node: Node) -> str | None:
    """The version that DKMS believes to be on disk, if another is."""
    here = [
        e["version"] for e in node.driver["dkms"] if (e["kernel"], e["state"]) == (node.kernel["release"], "installed")
    ]
    return here[0] if here and node.driver["on_disk_version"] not in (None, *here) else None


def _refused_signature(node: Node) -> Finding | None:
    driver, rejections = node.driver, logged(node, "module-rejected")
    if not node.kernel["signature_enforced"]:
        return None
    if driver["signed"] is False:
        why = "is not signed"
    elif driver["signer_enrolled"] is False or rejections:
        why = f"is signed by {driver['signer'] or 'a key'}, which the kernel does not trust"
    else:
        return None
    how = "Secure Boot is on" if node.kernel["secure_boot"] else "The kernel enforces module signatures"
    message = f"{how}, and the module {why}."
    evidence = [driver["module_path"] or "", *(event["text"] for event in rejections)]
    return finding("secure-boot-untrusted", message, evidence)


def _mismatch(node: Node) -> Finding | None:
    driver = node.driver
    loaded, on_disk, library = driver["loaded_version"], driver["on_disk_version"], driver["library_version"]
    events = [event for event in logged(node, "api-mismatch") if event["module"] == loaded]
    smi_says_so = "version mismatch" in driver["smi"]["output"]
    if events and (not library or (smi_says_so and library == loaded)):
        library = events[-1]["library"]
    module = loaded or on_disk
    if not (smi_says_so or (module and library and module != library)):
        return None
    evidence = said_by_smi(node) + [event["text"] for event in events]
    if driver["last_package_change"]:
        evidence.append("The packages were upgraded on " + driver["last_package_change"])
    if on_disk and library and on_disk != library:
        message = f"The module on disk is {on_disk} but the libraries are {library}, so a reboot will not help."
        return finding("driver-installs-mixed", message, _installations(node) + evidence)
    message = f"The loaded module is {loaded} but the libraries are {library or 'of another version'}."
    fix = None if on_disk else "Build the libraries' module for this kernel, or run the site playbook; then reboot."
    return finding("driver-library-mismatch", message, evidence, fix)


def _installations(node: Node) -> list[str]:
    driver = node.driver
    lines = [f"{driver['module_path']} is {driver['on_disk_version']}"] if driver["on_disk_version"] else []
    if driver["install_method"] in ("runfile", "mixed"):
        lines.append(f"A runfile installed {driver['runfile_version'] or 'a driver'}")
    return lines + [f"Package {name} {node.packages.get(name, '(not set up)')}" for name in driver["packages"]]
