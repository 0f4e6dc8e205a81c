# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What each distribution calls a kernel's packages, and where it keeps those of old kernels."""

import re

from ....module_utils.system.kernel import Kernel
from ...planner.draft import Draft
from .sections import Vault

EL_MODULE_PACKAGES = ("modules", "modules-core", "modules-extra")


def of_release(draft: Draft, release: str) -> list[str]:
    """The kernel and its headers."""
    names = draft.settings["kernel_headers_kernel_packages"]
    if names:
        return [name.replace("{release}", release) for name in names]
    return [_filled(draft, name, release) for name in draft.plan["platform"]["kernel_packages"]]


def twins(draft: Draft, release: str) -> list[str]:
    """That kernel's counterpart of each further package of the running one. They hold drivers of disks and networks."""
    node, running = draft.node, draft.node.kernel["release"]
    if draft.plan["platform"]["family"] == "debian":
        further = [name for name in node.packages if name.endswith("-" + running)]
        return [name.replace(running, release) for name in further if not re.match("linux-(image|headers)-", name)]
    has = [part for part in EL_MODULE_PACKAGES if f"{_el_name(node.kernel)}-{part}" in node.packages]
    return [_filled(draft, f"kernel-{part}-{{release}}", release) for part in has]


def extra_modules(draft: Draft) -> str:
    return _filled(draft, draft.plan["platform"]["extra_modules"], draft.target_kernel)


def headers(draft: Draft) -> list[str]:
    kernel = draft.node.kernel
    if kernel["headers"]:
        return []
    if draft.settings["kernel_headers_packages"]:
        return list(draft.settings["kernel_headers_packages"])
    if draft.plan["platform"]["family"] == "debian":
        return [f"linux-headers-{kernel['release']}"]
    return [f"{_el_name(kernel)}-devel-{kernel['release'].partition('+')[0]}"]


def future_headers(draft: Draft) -> list[str]:
    """Each meta package that brings new kernels has a twin that brings their headers."""
    if draft.plan["platform"]["family"] == "debian":
        metas = [name for name in draft.node.packages if re.fullmatch(r"linux-image-[a-z][a-z0-9.-]*", name)]
        return [name.replace("-image-", "-headers-") for name in metas if not re.search(r"\d\.\d+\.\d|dbg|extra", name)]
    # rpm keeps -devel packages side by side and updates them with the kernel, so having one is enough.
    return []


def matched_headers(draft: Draft) -> list[str]:
    """DKMS asks for headers of each installed kind of kernel. Left to choose, dnf takes the newest, and its kernel."""
    node, names = draft.node, []
    for kind, matched in draft.plan["platform"].get("matched_headers", {}).items():
        version = node.packages.get(f"{kind}-core")
        named = any(f"{matched}-" in name for name in draft.settings["kernel_headers_packages"])
        if version and matched not in node.packages and not named:
            runs = node.kernel["package"] and _el_name(node.kernel) == kind
            release = node.kernel["release"].partition("+")[0] if runs else f"{version}.{node.architecture}"
            names.append(f"{matched}-{release}")
    return names


def vault(draft: Draft, names: list[str]) -> Vault | None:
    """A package's name tells its point release, except for a release's very first kernel."""
    system = draft.node.os
    place, major = draft.catalog.entry("vaults", system["id"] or ""), draft.plan["platform"]["version"]
    files = {}
    for name in names if place else ():
        if found := re.fullmatch(r"kernel-[\w-]*devel[\w.-]*\.el\d+(?:_(\d+))?(?:\.\d+)*\.(x86_64|aarch64)", name):
            point = f"{major}.{found[1]}" if found[1] else system["version"]
            part = "BaseOS" if major == "8" else "AppStream"
            files[name] = place["url"].format(point=point, part=part, architecture=found[2], package=name)
    return {"files": files, "keys": place["keys"].format(major=major)} if files else None


def _filled(draft: Draft, name: str, release: str) -> str:
    """Enterprise Linux has a kernel's kind at the end of its release, as in +64k, but in front in a package's name."""
    if draft.plan["platform"]["family"] == "el" and "+" in release:
        release, _plus, kind = release.partition("+")
        name = name.replace("kernel-", f"kernel-{kind}-", 1)
    return name.replace("{release}", release)


def _el_name(kernel: Kernel) -> str:
    """ELRepo's kernel-ml and kernel-lt look alike in uname; only the package that owns the kernel tells."""
    owner = re.match(r"kernel(-(ml|lt|uek|rt|64k))?(-debug)?\b", kernel["package"] or "")
    return owner.group(0) if owner else "kernel"
