# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What building the driver's modules takes: the kernel, its headers, its compiler, DKMS and a signing key."""

import shlex

from ....module_utils.core.findings import Problem, finding
from ....module_utils.core.versions import leading
from ....module_utils.system.kernel import Kernel
from ....module_utils.system.processes import other_holders
from ...core.purpose import Purpose
from ...planner.draft import Draft
from ...planner.parts import ManagedFile, Unavailable
from . import kernel_packages
from .sections import KernelPlan, KernelSwitch, Signing

BOOT_MIB = 200
DKMS_OVERRIDE = "/etc/dkms/nvidia.conf"


def plan_kernel(draft: Draft) -> None:
    driver, node = draft.plan["driver"], draft.node
    builds = driver["action"] in ("install", "rebuild")
    plan: KernelPlan = {
        "release": draft.target_kernel,
        "build": builds or driver["owned"],
        "switch": _switch(draft),
        "compiler": None,
        "compiler_version": None,
        "compiler_packages": [],
        "compiler_is_default": True,
        "ignore_mismatch": False,
        "reason": "nothing has to be built",
        "signing": None,
    }
    wants = draft.need_packages if plan["build"] else draft.missing_packages
    if plan["build"] and not plan["switch"]:
        plan.update(_compiler(draft, builds))
    if plan["build"]:
        plan["signing"] = _signing(draft, builds)
    plan["header_packages"] = wants(kernel_packages.headers(draft)) if not plan["switch"] else []
    plan["future_header_packages"] = wants(kernel_packages.future_headers(draft)) if not plan["switch"] else []
    plan["tool_packages"] = wants(_tool_packages(draft, bool(plan["signing"])))
    plan["vault"] = kernel_packages.vault(draft, plan["header_packages"] + plan["tool_packages"])
    plan["installer_flags"] = _installer_flags(plan["signing"])
    plan["make_default"] = draft.settings["kernel_headers_release"] not in (None, "", node.kernel["next"])
    plan["headers_missing"] = _headers_missing(node.kernel)
    plan["dkms_overrides"] = _dkms_overrides(plan)
    if plan["compiler"] and plan["compiler_is_default"] and DKMS_OVERRIDE in node.ours("driver", "files"):
        plan["dkms_overrides"] = [
            {"path": DKMS_OVERRIDE, "content": "# Managed by gpufleet: the default compiler fits.\n"}
        ]
    draft.plan["kernel"] = plan


def _tool_packages(draft: Draft, signs: bool) -> list[str]:
    names = draft.plan["platform"]["build_packages"] + (["mokutil", "openssl"] if signs else [])
    return (
        names if draft.node.system["tools"].get("dkms") else [*names, "dkms", *kernel_packages.matched_headers(draft)]
    )


def _installer_flags(signing: Signing | None) -> list[str]:
    """From 520 on the installer makes the first build itself, and DKMS signs only what DKMS builds."""
    if not signing:
        return []
    return [f"--module-signing-secret-key={signing['key']}", f"--module-signing-public-key={signing['certificate']}"]


def _dkms_overrides(plan: KernelPlan) -> list[ManagedFile]:
    """DKMS clears CC, so only a whole make command carries the compiler into later rebuilds."""
    if plan["compiler_is_default"] or not plan["compiler"]:
        return []
    # The major version matches, and a point update of that compiler must not stop a later rebuild.
    ignore = " IGNORE_CC_MISMATCH=1"
    # In quotes, make is left alone; otherwise DKMS adds KERNELRELEASE, which NVIDIA's Makefile cannot take.
    command = f"'make' -j$(nproc) CC={shlex.quote(plan['compiler'])}{ignore} KERNEL_UNAME=${{kernelver}} modules"
    content = f'# Managed by gpufleet: {plan["reason"]}.\nMAKE[0]="{command}"\n'
    return [{"path": DKMS_OVERRIDE, "content": content}]


def _headers_missing(kernel: Kernel) -> Unavailable:
    third_party = ".elrepo." in kernel["release"] or not kernel["package"]
    return {
        "id": "kernel-headers-third-party" if third_party else "kernel-headers-missing",
        "message": f"The node's repositories have no headers for its running kernel, {kernel['release']}.",
        "fix": "Name their package in kernel_headers_packages, or update the kernel and reboot first.",
    }


def _switch(draft: Draft) -> KernelSwitch | None:
    """The site's own kernel is installed and booted first; the node is then planned again."""
    node, release = draft.node, draft.target_kernel
    if release == node.kernel["release"]:
        return None
    needs = f"The node runs kernel {node.kernel['release']}, and kernel_headers_release asks for {release}"
    if draft.purpose is Purpose.SITE:
        if node.schedulers:
            raise Problem("upgrade-required", f"{needs} on a {node.schedulers[0].title()} member.")
        if holders := other_holders(node.driver["holders"] or ()):
            raise Problem("gpu-in-use", f"{needs}, while processes are using the GPUs.", holders)
    if node.kernel["secure_boot"] and ".elrepo." in release:
        message = f"{needs}. ELRepo does not sign its kernels, so with Secure Boot on it would not boot."
        raise Problem("secure-boot-untrusted", message, fix="Choose a signed kernel, or turn Secure Boot off.")
    there = next((kernel for kernel in node.kernel["installed"] or () if kernel["release"] == release), None)
    whole = there and there["headers"]
    packages = [] if whole else draft.need_packages(kernel_packages.of_release(draft, release))
    twins = draft.may_need_packages(kernel_packages.twins(draft, release))
    if not there:
        draft.need_space("/boot", BOOT_MIB)
    reboots = draft.purpose is Purpose.SITE or (
        draft.purpose is Purpose.UPGRADE and not draft.settings["gpufleet_upgrade_stage_only"]
    )
    if reboots and not draft.settings["gpufleet_allow_reboot"]:
        raise Problem("reboot-required", f"{needs}.", fix="Set gpufleet_allow_reboot to true.")
    draft.will(f"boot kernel {release}")
    missing: Unavailable = {
        "message": f"The node's repositories do not have kernel {release} with its headers.",
        "fix": "List its packages, as names, files or addresses, in kernel_headers_kernel_packages.",
    }
    return {"packages": packages, "optional_packages": twins, "missing": missing}


def _compiler(draft: Draft, builds: bool) -> KernelPlan:
    """The compiler that built the kernel, or one of its major version."""
    node, platform = draft.node, draft.plan["platform"]
    family, version = node.kernel["compiler"], node.kernel["compiler_version"]
    default = node.system.get("default_compiler")
    if not version:
        return {"reason": "the kernel does not name its compiler, so the default one is used"}
    major, why = leading(version, 1), f"the kernel was built with {family} {version}"
    same = [cc for cc in node.system["compilers"] if cc["family"] == family and leading(cc["version"], 1) == major]
    same.sort(key=lambda cc: leading(cc["version"], 2) != leading(version, 2))
    if same:
        is_default = default is not None and same[0]["version"] == default["version"] and default["family"] == family
        return {
            "compiler": same[0]["path"],
            "compiler_version": same[0]["version"],
            "compiler_is_default": is_default,
            "ignore_mismatch": leading(same[0]["version"], 2) != leading(version, 2),
            "reason": why,
        }
    # A compiler that is yet to be installed may differ in its minor version, which old installers would refuse.
    coming: KernelPlan = {"compiler_version": major, "ignore_mismatch": True, "reason": why}
    if family == "gcc" and int(major) == platform["default_gcc"] and not default:
        return {**coming, "compiler": "/usr/bin/gcc"}
    has = f"{default['family']} {default['version']}" if default else f"gcc {platform['default_gcc']}"
    differs = f"The kernel was built with {family} {version}, but the node's compiler is {has}"
    if family == "gcc" and int(major) in platform["packaged_gcc"]:
        packages = draft.need_packages(name.format(major=major) for name in platform["compiler_packages"])
        path = platform["compiler_path"].format(major=major)
        missing: Unavailable = {
            "id": "compiler-mismatch",
            "message": f"{differs}, and its repositories lack gcc {major}.",
        }
        return {
            **coming,
            "compiler": path,
            "compiler_packages": packages,
            "compiler_is_default": False,
            "compiler_missing": missing,
        }
    problem = Problem(
        "compiler-mismatch",
        f"{differs}, and {platform['name']} has no package of {family} {major}.",
        fix=f"Install {family} {major} as /usr/bin/{family}-{major}, or boot a kernel that was built with {has}.",
    )
    if builds:
        raise problem
    draft.findings.append({**problem.finding, "severity": "warning"})
    return {}


def _signing(draft: Draft, builds: bool) -> Signing | None:
    kernel, key = draft.node.kernel, draft.settings["nvidia_driver_signing_key"]
    enforced = bool(kernel["secure_boot"] or kernel["signature_enforced"])
    if key and key != "generate" and not draft.settings["nvidia_driver_signing_certificate"]:
        raise Problem("setting-invalid", "nvidia_driver_signing_key needs nvidia_driver_signing_certificate too.")
    if key:
        files = draft.plan["platform"]["signing"]
        return {"key": files["key"], "certificate": files["certificate"], "enforced": enforced}
    if enforced and builds:
        how = "Secure Boot is on" if kernel["secure_boot"] else "The kernel enforces module signatures"
        draft.findings.append(
            finding(
                "secure-boot-untrusted",
                f"{how}, and no key is set to sign the driver with.",
                fix="Set nvidia_driver_signing_key to generate, or to your own key with its "
                "nvidia_driver_signing_certificate. The next run says how to enrol it, if it is not enrolled.",
                severity="error",
            )
        )
    return None
