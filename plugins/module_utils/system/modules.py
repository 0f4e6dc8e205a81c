# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""NVIDIA's kernel module and its rivals: what is loaded, and what is on disk for each kernel."""

import os
import re
from typing import Any, Dict, List, Optional

from .host import Host, once

PROC_VERSION = "/proc/driver/nvidia/version"
OF_INTEREST = re.compile(r"nvidia(?!fb)|nv_peer_mem|gdrdrv|nouveau|nova")
# Distributions rename the file: nvidia-current.ko, nvidia-tesla-470.ko. nvidiafb.ko is not the driver.
_MODULE_FILE = re.compile(r"nvidia(?:[-_](?:current|tesla|legacy|open|\d+(?:xx)?))*\.ko(?:\.(?:xz|zst|gz))?")
_USUAL_FOLDERS = ("updates/dkms", "updates", "extra", "extra/nvidia", "weak-updates", "kernel/drivers/video")


def loaded(host: Host) -> Dict[str, int]:
    """Each loaded module of interest, with its use count."""
    counts = {}
    for fields in (line.split() for line in (host.read("/proc/modules") or "").splitlines()):
        if len(fields) > 2 and OF_INTEREST.match(fields[0]):
            counts[fields[0]] = fields[2]
    for name in filter(OF_INTEREST.match, host.names_in("/sys/module")):
        counts[name] = host.value("/sys/module/{0}/refcnt".format(name)) or counts.get(name, "0")
    return {name: int(count) if count.isdigit() else 0 for name, count in counts.items()}


def is_driver_loaded(host: Host) -> bool:
    return host.exists(PROC_VERSION) or "nvidia" in loaded(host)


def running(host: Host) -> Dict[str, Optional[str]]:
    """The version and flavor of the loaded driver."""
    found = parse_proc_version(host.read(PROC_VERSION) or "")
    return dict(found, version=found["version"] or host.value("/sys/module/nvidia/version"))


def parse_proc_version(text: str) -> Dict[str, Optional[str]]:
    match = re.search(r"NVRM version:(.*?)\s(\d+(?:\.\d+)+)(?:\s|$)", text)
    if not match:
        return {"version": None, "flavor": None}
    return {"version": match.group(2), "flavor": "open" if "Open Kernel Module" in match.group(1) else "proprietary"}


def file_for(host: Host, release: str) -> Optional[str]:
    """The file that modprobe would load as the driver under that kernel."""
    base = "/lib/modules/{0}/".format(release)
    index = host.read(base + "modules.dep")
    if index is None:
        paths = [base + folder + "/" + name for folder in _USUAL_FOLDERS for name in host.names_in(base + folder)]
    else:
        paths = [os.path.join(base, line.partition(":")[0]) for line in index.splitlines() if "nvidia" in line]
    return next((path for path in paths if _MODULE_FILE.fullmatch(os.path.basename(path)) and host.exists(path)), None)


def describe(host: Host, path: Optional[str]) -> Dict[str, Any]:
    return dict(parse_modinfo(_modinfo(host, path) if path else ""), path=path)


def parameter_names(host: Host, path: Optional[str]) -> List[str]:
    return re.findall(r"^parm:\s*(\w+):", _modinfo(host, path) if path else "", re.M)


@once
def _modinfo(host: Host, path: str) -> str:
    result = host.run(["modinfo", host.path(path)])
    if not result.ok:
        host.could_not_check(path, " ".join(result.tail(1)) or "modinfo failed.")
    return result.stdout


def parse_modinfo(text: str) -> Dict[str, Any]:
    fields = {key: value.strip() for key, value in re.findall(r"^(version|license|signer|sig_id):(.*)$", text, re.M)}
    flavor = "open" if "GPL" in fields.get("license", "") else "proprietary"
    return {
        "version": fields.get("version") or None,
        "flavor": flavor if "license" in fields else None,
        # An old modinfo sees a PKCS#7 signature but cannot read who made it.
        "signed": ("signer" in fields or "sig_id" in fields) if fields else None,
        "signer": fields.get("signer") or None,
    }


def is_enrolled(host: Host, signer: str) -> Optional[bool]:
    """Whether the kernel or the firmware knows a key of that name. Only root sees them all."""
    if signer in (host.read("/proc/keys") or ""):
        return True
    enrolled = host.run(["mokutil", "--list-enrolled"])
    if signer in enrolled.stdout:
        return True
    if enrolled.ok and host.is_root:
        return False
    host.could_not_check("module signing key", "Listing the enrolled keys needs root and mokutil.")
    return None


@once
def blacklists(host: Host) -> List[Dict[str, Any]]:
    """The modprobe.d lines that keep a GPU driver from loading."""
    boot = re.search(r"^btime (\d+)", host.read("/proc/stat") or "", re.M)
    pattern = r"^\s*(?:blacklist|install(?=\s+\S+\s+\S*/(?:false|true)\s*$))\s+(nvidia|nouveau|nova\S*)(?:\s|$)"
    return [
        {
            "module": module.replace("-", "_"),
            "path": path,
            "since_boot": bool(boot and os.path.getmtime(host.path(path)) > int(boot.group(1))),
        }
        for path in host.glob("/etc/modprobe.d/*.conf") + host.glob("/usr/lib/modprobe.d/*.conf")
        for module in sorted(set(re.findall(pattern, host.read(path) or "", re.M)))
    ]
