# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A gcc that both Horovod's sources and the environment's nvcc accept, and a CMake that fits."""

from typing import Any, NamedTuple

from ....module_utils.core.versions import leading
from ...planner.draft import Draft
from ..cuda.compiling import glibc_is_too_new
from ..environments.sections import Environment

# For C++17, which TensorFlow's headers use from 2.10 on.
OLDEST_GCC = 8
CMAKE = "cmake>=3.13,<4"


class Tools(NamedTuple):
    variables: dict[str, str]
    packages: list[str]
    from_conda: list[str]


def choose(draft: Draft, release: dict[str, Any], environment: Environment, operations: str) -> Tools:
    platform, cuda = draft.plan["platform"], leading(environment["cuda"]["version"], 2)
    has_cmake = "HOROVOD_CMAKE" in draft.settings["horovod_build_variables"]
    cmake = [CMAKE] if platform["name"] in release.get("unfit_cmake", ()) and not has_cmake else []
    if draft.settings["horovod_compiler"]:
        return Tools(_variables(draft.settings["horovod_compiler"]), [], cmake)
    toolkits = [entry for name, entry in draft.catalog["cuda"].items() if leading(name, 2) == cuda]
    limits = [release] + (toolkits if operations != "none" else [])
    newest = min((item["max_gcc"] for item in limits if item.get("max_gcc")), default=platform["default_gcc"])
    major = max((major for major in platform["packaged_gcc"] if major <= newest), default=None)
    default_fits = min(OLDEST_GCC, newest) <= platform["default_gcc"] <= newest
    if any(glibc_is_too_new(draft, item) for item in limits) or not (default_fits or major):
        # It comes with the headers of an old glibc, which every nvcc accepts.
        return Tools({}, [], [f"gxx_impl_linux-64={newest}", "sysroot_linux-64=2.17", CMAKE])
    if default_fits:
        return Tools({}, [], cmake)
    packages = [name.format(major=major) for name in platform["cxx_packages"]]
    return Tools(_variables(platform["compiler_path"].format(major=major)), packages, cmake)


def _variables(gcc: str) -> dict[str, str]:
    cxx = "g++".join(gcc.rsplit("gcc", 1))
    return {"CC": gcc, "CXX": cxx, "CUDAHOSTCXX": cxx}
