# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The running kernel, the compiler that built it, and the kernels that could boot next."""

import re
from typing import Dict, List, Optional, Tuple, cast

from ..core.typed import TypedDict
from . import dkms, modules, packages
from .compilers import parse_compiler
from .host import Host

SECURE_BOOT = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"


class InstalledKernel(TypedDict):
    release: str
    headers: bool
    has_module: bool
    driver_version: Optional[str]


class Kernel(TypedDict):
    release: str
    compiler: Optional[str]
    compiler_version: Optional[str]
    headers: bool
    secure_boot: Optional[bool]
    signature_enforced: Optional[bool]
    package: Optional[str]
    wsl: bool
    next: Optional[str]
    installed: List[InstalledKernel]


def unknown() -> Kernel:
    """What a failed collector leaves. Nothing is planned from it."""
    return cast(Kernel, dict(dict.fromkeys(Kernel.__annotations__), installed=[]))


def collect(host: Host) -> Kernel:
    running = release(host)
    banner = parse_banner(host.read("/proc/version") or "")
    if not banner["compiler"]:
        host.could_not_check("kernel compiler", "/proc/version does not name it.")
    # Removed kernels and lone header packages leave folders in /lib/modules.
    bootable = sorted((name for name in host.names_in("/lib/modules") if _has_image(host, name)), key=release_key)
    signing = signatures(host)
    return Kernel(
        secure_boot=signing["secure_boot"],
        signature_enforced=signing["signature_enforced"],
        release=running,
        compiler=banner["compiler"],
        compiler_version=banner["compiler_version"],
        headers=_has_headers(host, running),
        package=packages.owner_of_kernel(host, running),
        wsl=is_wsl(host),
        next=_next(host, bootable),
        installed=[_installed(host, name) for name in sorted(set(bootable) | {running}, key=release_key)],
    )


def release(host: Host) -> str:
    return host.value("/proc/sys/kernel/osrelease") or parse_banner(host.read("/proc/version") or "")["release"] or ""


def is_wsl(host: Host) -> bool:
    return "microsoft" in release(host).lower()


def release_key(name: str) -> Tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", re.split(r"\.(?:el|fc|amzn)\d", name)[0]))


def parse_banner(text: str) -> Dict[str, Optional[str]]:
    """/proc/version. The builder's name comes before the compiler and the linker after it; both can mislead."""
    match = re.search(r"Linux version (\S+)(?: \([^)]*@[^)]*\))?(.*)", text)
    family, version = parse_compiler(match.group(2).partition(" #")[0] if match else "")
    return {"release": match.group(1) if match else None, "compiler": family, "compiler_version": version}


def signatures(host: Host) -> Dict[str, Optional[bool]]:
    """Whether Secure Boot is on, and whether the kernel refuses modules that no trusted key has signed."""
    variable = host.read_bytes(SECURE_BOOT, 5)
    secure_boot: Optional[bool] = variable is not None and variable[4:] == b"\1"
    efivars_unreadable = host.exists(SECURE_BOOT) or not host.names_in("/sys/firmware/efi/efivars")
    if variable is None and host.exists("/sys/firmware/efi") and efivars_unreadable:
        state = re.search(r"SecureBoot (enabled|disabled)", host.run(["mokutil", "--sb-state"]).stdout)
        secure_boot = state.group(1) == "enabled" if state else None
    if secure_boot is None:
        host.could_not_check("Secure Boot", "Neither the EFI variable nor mokutil could be read.")
    lockdown = host.value("/sys/kernel/security/lockdown")
    locked = bool(secure_boot) if lockdown is None else "[none]" not in lockdown
    forced = host.value("/sys/module/module/parameters/sig_enforce") == "Y"
    return {"secure_boot": secure_boot, "signature_enforced": locked or forced}


def _has_image(host: Host, name: str) -> bool:
    return any(host.exists(path.format(name)) for path in ("/boot/vmlinuz-{0}", "/lib/modules/{0}/vmlinuz"))


def _has_headers(host: Host, name: str) -> bool:
    return host.exists("/lib/modules/{0}/build/Makefile".format(name))


def _installed(host: Host, name: str) -> InstalledKernel:
    path = modules.file_for(host, name)
    built = [
        item["version"] for item in dkms.registered(host) if (item["kernel"], item["state"]) == (name, "installed")
    ]
    # modinfo has to unpack a compressed module, which takes long enough to avoid for kernels that are not running.
    version = built[0] if path and built and name != release(host) else modules.describe(host, path)["version"]
    return {"release": name, "headers": _has_headers(host, name), "has_module": bool(path), "driver_version": version}


def _next(host: Host, bootable: List[str]) -> Optional[str]:
    """The kernel that GRUB's one-time or default entry names, or else the newest."""
    paths = ["/etc/default/grub"] + host.glob("/etc/default/grub.d/*.cfg") + host.glob("/boot/grub*/grubenv")
    text = "\n".join(host.read(path) or "" for path in paths)
    settings = dict(re.findall(r"^(GRUB_DEFAULT|saved_entry|next_entry)=(.*)", text, re.M))
    default = settings.get("GRUB_DEFAULT", "").strip("'\" ")
    entry = settings.get("next_entry") or (settings.get("saved_entry", "") if default == "saved" else default)
    named = [name for name in bootable if name in entry]
    if named:
        return max(named, key=len)
    return bootable[-1] if bootable else None
