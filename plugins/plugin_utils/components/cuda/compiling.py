# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What nvcc needs of a node in order to compile: a g++ that it accepts, and a glibc whose headers it knows."""

from typing import Any

from ....module_utils.core.findings import finding
from ....module_utils.core.versions import at_least, leading, version_key
from ...core.purpose import Purpose
from ...planner import gpu_limits
from ...planner.draft import Draft
from .sections import HostCompiler, Toolkit


def glibc_is_too_new(draft: Draft, limits: dict[str, Any]) -> bool:
    glibc, newest = draft.node.os["glibc"], limits.get("max_glibc")
    return bool(glibc and newest and not at_least(newest, glibc))


def plan_compiling(draft: Draft, toolkit: Toolkit, limits: dict[str, Any]) -> None:
    """Another tool's toolkit may be there only to run programs, so this is asked of ours alone."""
    if not toolkit["install"] and toolkit["path"] not in draft.node.ours("cuda", "trees"):
        return
    if toolkit["install"] and draft.purpose is Purpose.VERIFY:
        return
    if glibc_is_too_new(draft, limits):
        message = (
            f"nvcc of CUDA {toolkit['version']} cannot compile here: its headers clash with those of glibc after "
            f"{limits['max_glibc']}, and the node has glibc {draft.node.os['glibc']}."
        )
        draft.findings.append(finding("cuda-glibc-too-new", message))
    # A toolkit's fault is no reason to roll a driver back.
    elif _has_compiler(draft, toolkit, limits.get("max_gcc")) and draft.purpose is not Purpose.UPGRADE:
        draft.plan["proved_toolkits"].append({"path": toolkit["path"], "targets": _targets(draft, toolkit["version"])})


def _has_compiler(draft: Draft, toolkit: Toolkit, newest: int | None) -> bool:
    platform, default = draft.plan["platform"], draft.node.system.get("default_compiler")
    gcc = int(leading(default["version"], 1)) if default else platform["default_gcc"]
    if not newest or gcc <= newest:
        if not toolkit["install"] and (packages := draft.need_packages(platform["toolkit_packages"])):
            draft.plan["host_compilers"].append(HostCompiler(toolkit=toolkit["path"], packages=packages, gcc=None))
            draft.will(f"give CUDA {toolkit['version']} its compiler back")
        return True
    major = max((major for major in platform["packaged_gcc"] if major <= newest), default=None)
    too_new = f"nvcc of CUDA {toolkit['version']} accepts gcc up to {newest}, and the node's default is {gcc}"
    if major is None:
        draft.findings.append(
            finding("cuda-compiler-too-new", f"{too_new}. {platform['name']} packages none that fits.")
        )
        return False
    path = platform["compiler_path"].format(major=major)
    packages = draft.need_packages(name.format(major=major) for name in platform["cxx_packages"])
    if packages or toolkit["install"] or draft.node.cuda.get("compilers", {}).get(toolkit["path"]) != path:
        draft.plan["host_compilers"].append(HostCompiler(toolkit=toolkit["path"], packages=packages, gcc=path))
        draft.will(f"give CUDA {toolkit['version']} g++ {major}")
    return True


def _targets(draft: Draft, version: str) -> list[str]:
    """Each GPU's capability, or for a GPU that is newer than the toolkit the nearest below it."""
    known = sorted(str(draft.catalog["cuda_targets"].get(leading(version, 2), "")).split(), key=version_key)
    capabilities = {gpu.capability for gpu in gpu_limits.models(draft) if gpu.capability}
    nearest = {next((name for name in reversed(known) if at_least(have, name)), have) for have in capabilities}
    return sorted(nearest or known[-1:])
