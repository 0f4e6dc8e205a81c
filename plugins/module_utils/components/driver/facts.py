# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The fact nvidia_driver. The loaded module, the module on disk and the libraries are read apart: they can differ."""

import re
from typing import Any, Dict, List, Optional, cast

from ...core.findings import Finding
from ...core.typed import TypedDict
from ...gpu import kernel_log, smi
from ...system import dkms, kernel, libraries, modules, packages, processes
from ...system.host import Host, once
from ...system.installer_log import explain

RUNFILE_RECORD = "/var/lib/nvidia/log"
RUNFILE_UNINSTALLER = "/usr/bin/nvidia-uninstall"

# Not the container toolkit, Fabric Manager, firmware for nouveau, or a package that only adds a repository.
DRIVER_PACKAGE = re.compile(
    r"nvidia-(?:tesla-(?:\d+-)?)?(?:driver(?!-(?:local-repo|assistant|pinning))|dkms|headless|utils|compute-utils|smi)"
    r"|nvidia-(?:tesla-(?:\d+-)?)?(?:open-)?kernel-(?:open-)?(?:dkms|source|common-\d)"
    r"|nvidia-(?:open(?:-|$)|\d{3}$|kmod-common)|cuda-drivers"
    r"|libnvidia-(?:compute|ml1?$|(?:gl|cfg1|decode|encode|extra|fbc1|common)-\d)|libcuda1"
    r"|a?kmod-nvidia(?!-fs)|dkms-nvidia|xorg-x11-drv-nvidia|linux-(?:modules|objects)-nvidia-\d{3}"
)
# These come and go with a packaged driver, but alone they do not make one.
COMPANION_PACKAGE = re.compile(
    r"nvidia-(?:fabric-?manager|persistenced|modprobe|settings|xconfig|alternative|support|installer-cleanup)"
    r"|nvidia-(?:kernel-(?:open-)?(?:common|support)|firmware|imex|libxnvctrl)|firmware-nvidia-(?:tesla-)?gsp"
)
OPERATOR_POD = "/var/log/pods/*_nvidia-*/nvidia-driver-ctr"
LISTS = ["packages", "package_set", "library_versions", "stubs", "dkms", "holders", "devices", "blacklists"]


class SmiState(TypedDict):
    status: str
    rc: Optional[int]
    output: str
    lost: List[str]


class Driver(TypedDict):
    loaded_version: Optional[str]
    on_disk_version: Optional[str]
    library_version: Optional[str]
    flavor: Optional[str]
    on_disk_flavor: Optional[str]
    install_method: Optional[str]
    # gpu-operator, vgpu-host or vgpu-guest, if one of them keeps this driver.
    owner: Optional[str]
    runfile_version: Optional[str]
    max_cuda: Optional[str]
    module_path: Optional[str]
    signed: Optional[bool]
    signer: Optional[str]
    signer_enrolled: Optional[bool]
    library_path: Optional[str]
    cuda_library_path: Optional[str]
    xids: Optional[List[Dict[str, Any]]]
    # Each kind of message has details of its own.
    kernel_events: Optional[List[Dict[str, Any]]]
    failed_build: Optional[Finding]
    failed_install: Optional[Finding]
    last_package_change: Optional[str]
    smi: SmiState
    modules: Dict[str, int]
    packages: List[str]
    package_set: List[str]
    library_versions: List[str]
    stubs: List[str]
    dkms: List[Dict[str, Any]]
    holders: List[processes.Holder]
    devices: List[str]
    blacklists: List[Dict[str, Any]]


def unknown() -> Driver:
    """The fact's shape, with nothing known."""
    state = SmiState(status="not-run", rc=None, output="", lost=[])
    nothing = dict.fromkeys(Driver.__annotations__)
    return cast(Driver, dict(nothing, smi=state, modules={}, **{name: [] for name in LISTS}))


def collect(host: Host) -> Driver:
    facts = cast(Driver, {**unknown(), **installed(host), **_running(host)})
    facts["flavor"] = facts["flavor"] or facts["on_disk_flavor"]
    if facts["loaded_version"] and not facts["install_method"]:
        facts["install_method"] = "other"
    facts["owner"] = _owner(host, bool(facts["library_version"]))
    if facts["packages"] and facts["loaded_version"] not in (None, facts["library_version"]):
        facts["last_package_change"] = packages.last_change(host, DRIVER_PACKAGE)
    return facts


@once
def installed(host: Host) -> Dict[str, Any]:
    """What is on disk. None of it asks the driver."""
    release = kernel.release(host)
    module = modules.describe(host, modules.file_for(host, release))
    library = libraries.find(host, libraries.NVML)
    database = packages.database(host)
    names = sorted(filter(DRIVER_PACKAGE.match, set(database.versions) | set(database.unfinished)))
    registered = dkms.registered(host)
    must_be_trusted = module["signer"] and kernel.signatures(host)["signature_enforced"]
    by_runfile = host.exists(RUNFILE_RECORD) or host.exists(RUNFILE_UNINSTALLER)
    has_files = module["path"] or libraries.version_of(library) or any(item["state"] != "broken" for item in registered)
    return {
        "on_disk_version": module["version"],
        "on_disk_flavor": module["flavor"],
        "module_path": module["path"],
        "signed": module["signed"],
        "signer": module["signer"],
        "signer_enrolled": modules.is_enrolled(host, module["signer"]) if must_be_trusted else None,
        "library_version": libraries.version_of(library),
        "library_path": library,
        "library_versions": libraries.nvml_versions(host),
        "cuda_library_path": libraries.find(host, libraries.CUDA),
        "stubs": libraries.stubs(host),
        "install_method": _method(by_runfile, names, bool(has_files)),
        "runfile_version": parse_runfile_record(host.read_bytes(RUNFILE_RECORD, 200) or b""),
        "packages": names,
        "package_set": package_set(names, database),
        "dkms": registered,
        "blacklists": modules.blacklists(host),
        "failed_build": None if module["path"] else dkms.failed_build(host, release),
        "failed_install": None if module["path"] else explain(host.read_end("/var/log/nvidia-installer.log") or ""),
    }


def package_set(names: List[str], database: packages.Database) -> List[str]:
    """The driver's packages, their companions, and whatever else NVIDIA builds at the driver's version."""
    releases = {name: version.split(":")[-1].partition("-")[0] for name, version in database.versions.items()}
    ours = {releases[name] for name in names if re.match(r"\d{3}\.", releases.get(name, ""))}
    alike = [name for name, release in releases.items() if release in ours and re.search("nv|cuda", name)]
    companions = filter(COMPANION_PACKAGE.match, list(releases) + database.unfinished)
    return sorted(set(names).union(alike, companions))


def parse_runfile_record(start: bytes) -> Optional[str]:
    match = re.match(rb"[^\n(]*\((\d+(?:\.\d+)+)\)", start)
    return match.group(1).decode() if match else None


def _method(by_runfile: bool, package_names: List[str], has_files: bool) -> Optional[str]:
    if package_names:
        return "mixed" if by_runfile else "package"
    if by_runfile:
        return "runfile"
    return "other" if has_files else None


def _owner(host: Host, on_the_host: bool) -> Optional[str]:
    """The Operator's pod counts while it restarts too, when no driver is loaded."""
    modes = {gpu["virtualization"] for gpu in (smi.query(host)["report"] or {}).get("gpus", ())}
    if not on_the_host and (host.exists(smi.OPERATOR_SMI) or host.glob(OPERATOR_POD)):
        return "gpu-operator"
    if "Host VGPU" in modes or host.which("nvidia-vgpu-mgr"):
        return "vgpu-host"
    # Only the guest's driver has the daemon that fetches a licence.
    return "vgpu-guest" if "VGPU" in modes or host.which("nvidia-gridd") else None


def _running(host: Host) -> Dict[str, Any]:
    # nvidia-smi goes first: it wakes idle GPUs, and the kernel log then says why one does not start.
    answer = smi.query(host)
    report = answer["report"] or {}
    module = modules.running(host)
    return dict(
        kernel_log.collect(host),
        loaded_version=module["version"] or report.get("driver_version"),
        flavor=module["flavor"],
        max_cuda=report.get("max_cuda"),
        smi=answer["state"],
        modules=modules.loaded(host),
        holders=processes.holders(host) if modules.is_driver_loaded(host) else [],
        devices=host.glob("/dev/nvidia*"),
    )
