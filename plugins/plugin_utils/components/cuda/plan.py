# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which CUDA toolkits a node gets, which is its default, and the cuDNN and NCCL that fit."""

from typing import Any

from ....module_utils.components.cuda.facts import FoundToolkit
from ....module_utils.components.cuda.on_path import DEFAULT_LINK
from ....module_utils.core.findings import Finding, Problem, finding
from ....module_utils.core.versions import at_least, belongs_to, leading
from ...core.catalog import nearest_release
from ...core.settings import version_text
from ...planner import gpu_limits
from ...planner.draft import Draft
from . import compiling
from .sections import CudaPlan, Library, PlannedLibrary, Toolkit

# Upper estimates by major version, from the largest runfile (5.4 GB); it unpacks and installs at about twice that.
DOWNLOAD_MIB = {9: 2000, 10: 2800, 11: 4400}
LARGEST_DOWNLOAD_MIB = 5900
LIBRARY_DOWNLOAD_MIB, LIBRARY_INSTALLED_MIB = 1500, 4000
FURTHER_WORK = ("missing_toolkits", "missing_libraries", "host_compilers", "modulefiles")


def plan_cuda(draft: Draft) -> None:
    wanted = cuda_version_text(draft, "cuda_version", draft.settings["cuda_version"])
    if wanted != "auto":
        default = require_toolkit(draft, wanted, "asked for")
    else:
        default = _sites_default(draft) or require_toolkit(draft, *_automatic(draft))
    for extra in draft.settings["cuda_extra_versions"]:
        require_toolkit(draft, cuda_version_text(draft, "cuda_extra_versions", extra), "asked for")
    # Those that later components ask for only have to run their programs.
    for toolkit in draft.plan["toolkits"]:
        compiling.plan_compiling(draft, toolkit, _entry(draft, toolkit["version"]))
    libraries = {}
    for name in ("cudnn", "nccl"):
        setting = f"cuda_{name}_version"
        if draft.settings[setting]:
            version = version_text(setting, draft.settings[setting], draft.catalog.versions(name))
            libraries[name] = require_library(draft, name, version, default)
    moves = draft.node.cuda["default_path"] != default["path"]
    if moves:
        draft.will(f"make CUDA {default['version']} the default")
    managed = moves or default["install"] or draft.node.is_ours("cuda") or bool(libraries)
    draft.plan["cuda"] = CudaPlan(
        version=default["version"],
        path=default["path"],
        reason=default["reason"],
        managed=managed,
        cudnn=libraries.get("cudnn"),
        nccl=libraries.get("nccl"),
        library_paths=[library["path"] for library in libraries.values()],
    )


def roles_at_work(draft: Draft) -> list[str]:
    """In any doubt the role runs, and its modules look."""
    cuda, found = draft.plan["cuda"], draft.node.cuda
    is_settled = (
        cuda
        and (cuda["path"], cuda["library_paths"]) == (found["default_path"], [])
        and found.get("on_path")
        and draft.settings["cuda_on_path"]
        and not any(draft.plan[work] for work in FURTHER_WORK)
    )
    return ["cuda"] if draft.plan["toolkits"] and not is_settled else []


def mends(draft: Draft, _fault: Finding) -> bool:
    """The rules look at the default toolkit beside the driver, so one of the two has to change."""
    cuda, driver = draft.plan["cuda"], draft.plan["driver"] or {}
    return bool(cuda) and (cuda["path"] != draft.node.cuda["default_path"] or driver.get("action") == "install")


def cuda_version_text(draft: Draft, name: str, value: Any) -> str:
    """An unquoted 12.10 arrives as 12.1, whether or not the catalog knows a 12.10 yet."""
    tenth = [f"{int(value)}.{minor}" for minor in (1, 10)] if isinstance(value, float) else []
    return version_text(name, value, draft.catalog.versions("cuda") + tenth)


def require_toolkit(draft: Draft, wanted: str, reason: str, through_ptx: bool = False) -> Toolkit:
    """Have a toolkit (12, 12.9 or 12.9.1) installed beside any others, or refuse with what does not fit."""
    for toolkit in draft.plan["toolkits"]:
        if belongs_to(toolkit["version"], wanted):
            return toolkit
    toolkit = installed(draft, wanted) or _to_install(draft, wanted)
    if any(other["path"] == toolkit["path"] for other in draft.plan["toolkits"]):
        raise Problem(
            "setting-invalid", f"Two updates of CUDA {leading(wanted, 2)} are asked for; they share a folder."
        )
    _check_fit(draft, toolkit["version"], toolkit["install"], through_ptx)
    _warn(draft, toolkit)
    if toolkit["install"]:
        toolkit["artifact"] = draft.need_file("cuda", toolkit["version"])
        toolkit["packages"] = draft.need_packages(draft.plan["platform"]["toolkit_packages"])
        size = DOWNLOAD_MIB.get(int(leading(toolkit["version"], 1)), LARGEST_DOWNLOAD_MIB)
        draft.need_download_space(toolkit["artifact"], size)
        draft.need_space("/var/cache", 2 * size)
        draft.need_space("/usr/local", 2 * size)
        draft.will(f"install CUDA {toolkit['version']}")
        draft.plan["missing_toolkits"].append(toolkit)
    toolkit["reason"] = reason
    draft.plan["toolkits"].append(toolkit)
    return toolkit


def require_library(draft: Draft, name: str, wanted: str, toolkit: Toolkit) -> Library:
    """Have cudnn or nccl in a folder of its own, in the newest build that fits the toolkit and the GPUs."""
    builds = draft.catalog.versions(name)
    named = [build for build in builds if wanted == "auto" or belongs_to(build, wanted)]
    if not named:
        raise Problem("version-unknown", f"{name} {wanted} is not in the catalog.", [", ".join(builds)])
    built_for = [
        build
        for build in named
        if any(belongs_to(toolkit["version"], cuda) for cuda in draft.catalog.entry(name, build)["cuda"])
        and draft.catalog.file(name, build, draft.node.architecture)
    ]
    if not built_for:
        message = f"The catalog has no {name} {wanted} for CUDA {toolkit['version']} on {draft.node.architecture}."
        raise Problem("version-unknown", message, [", ".join(named)])
    fitting = [build for build in built_for if not _uncovered_gpu(draft, name, build)]
    if not fitting:
        message = f"{name} {built_for[0]} no longer supports {_uncovered_gpu(draft, name, built_for[0])}."
        raise Problem("cuda-unsupported-gpu", message, fix=f"Choose an older {name}, or auto.")
    paths = {build: f"/opt/gpufleet/{name}-{build.replace('+', '-')}" for build in fitting}
    present = [build for build in fitting if paths[build] in (draft.node.cuda.get("libraries") or ())]
    build = (present or fitting)[0]
    library: Library = {"name": name, "version": build.partition("+")[0], "path": paths[build], "install": not present}
    if all(other["path"] != library["path"] for other in draft.plan["libraries"]):
        artifact = None if present else draft.need_file(name, build)
        packages = [] if present else draft.need_packages(draft.plan["platform"]["archive_packages"])
        planned: PlannedLibrary = {**library, "artifact": artifact, "packages": packages}
        draft.plan["libraries"].append(planned)
        if artifact:
            draft.plan["missing_libraries"].append(planned)
            draft.need_download_space(artifact, LIBRARY_DOWNLOAD_MIB)
            draft.need_space("/opt", LIBRARY_INSTALLED_MIB)
            draft.will(f"install {name} {library['version']}")
    return library


def _sites_default(draft: Draft) -> Toolkit | None:
    """People's builds and jobs depend on the default that the site chose, so only cuda_version moves it."""
    facts, node = draft.node.cuda, draft.node
    path = facts.get("default_link") or facts["default_path"]
    if not path or (path in node.ours("cuda", "trees") and DEFAULT_LINK in node.ours("cuda", "files")):
        return None
    fix = "Set cuda_version to the release that is to take its place, or leave the component cuda out."
    if not facts["default"]:
        raise Problem("cuda-folder-taken", f"{DEFAULT_LINK} leads to {path}, which is no toolkit we know.", fix=fix)
    try:
        return require_toolkit(draft, leading(facts["default"], 2), "it is the site's default, so it is kept", True)
    except Problem as problem:
        found = problem.finding
        raise Problem(found["id"], f"{found['message']} It is the node's default.", found["evidence"], fix) from None


def _automatic(draft: Draft) -> tuple[str, str]:
    default = draft.node.cuda["default"]
    present = [default] if default else []
    present += [toolkit["version"] for toolkit in reversed(draft.node.cuda["toolkits"]) if toolkit["version"]]
    for version in present:
        if _fits(draft, version, False):
            return leading(version, 2), "it is installed and fits, so it is kept"
    pinned = draft.pins.get("cuda")
    if pinned and draft.catalog.entry("cuda", pinned) and _fits(draft, pinned, True):
        return pinned, "pinned by the lock file"
    trusted = [
        v for v in draft.catalog.versions("cuda") if draft.catalog.has_trusted_file("cuda", v, draft.node.architecture)
    ]
    fitting = [version for version in trusted if _fits(draft, version, True)]
    if not fitting:
        raise Problem(
            "cuda-unsupported-gpu", "No CUDA in the catalog fits this node's GPUs, driver and glibc together."
        )
    best = min(
        fitting, key=lambda v: (compiling.glibc_is_too_new(draft, _entry(draft, v)), bool(_driver_shortfall(draft, v)))
    )
    return best, "the newest with a checksum that the GPUs, the driver and glibc support"


def installed(draft: Draft, wanted: str) -> Toolkit | None:
    """nvcc and version.txt give a build number, not the update, so such a toolkit stands for any update."""
    for found in sorted(draft.node.cuda["toolkits"], key=lambda item: item["path"] != draft.node.cuda["default_path"]):
        version = found["version"] or ""
        exact = bool(draft.catalog.entry("cuda", version))
        if belongs_to(version, wanted) or (
            not exact and leading(version, 2) == leading(wanted, 2) and _known(draft, wanted)
        ):
            shown = version if exact or not draft.catalog.entry("cuda", wanted) else wanted
            return Toolkit(version=shown, path=found["path"], reason="", install=False, artifact=None, packages=[])
    return None


def _known(draft: Draft, wanted: str) -> list[str]:
    return [version for version in draft.catalog.versions("cuda") if belongs_to(version, wanted)]


def _to_install(draft: Draft, wanted: str) -> Toolkit:
    known = _known(draft, wanted)
    if not known:
        releases = list(draft.catalog["cuda_targets"])
        message = f"CUDA {wanted} is not in the catalog; {nearest_release(wanted, releases)}."
        raise Problem("version-unknown", message, ["Releases: " + ", ".join(releases)])
    trusted = [v for v in known if draft.catalog.has_trusted_file("cuda", v, draft.node.architecture)]
    pinned = [version for version in known if version == draft.pins.get("cuda")]
    version = (pinned or [v for v in trusted if _fits(draft, v, True)] or trusted or known)[0]
    path = f"/usr/local/cuda-{leading(version, 2)}"
    for found in draft.node.cuda["toolkits"]:
        if found["path"] == path:
            _refuse_unsafe_replacement(draft, found, version)
            draft.will(f"replace our files of CUDA {found['version']} in {path}")
    return Toolkit(version=version, path=path, reason="", install=True, artifact=None, packages=[])


def _refuse_unsafe_replacement(draft: Draft, found: FoundToolkit, version: str) -> None:
    replaces = f"CUDA {version} would replace {found['version']} in {found['path']}"
    if found["path"] not in draft.node.ours("cuda", "trees"):
        fix = f"Ask for {leading(version, 2)}, which keeps it, or remove it with the tool that installed it."
        raise Problem("cuda-folder-taken", f"{replaces}, which gpufleet did not install.", fix=fix)
    if holders := draft.node.gpu_users:
        raise Problem("gpu-in-use", f"{replaces}, while processes are using the GPUs.", holders)


def _entry(draft: Draft, version: str) -> dict[str, Any]:
    """For a toolkit whose update is unknown, the first update of its release."""
    if draft.catalog.entry("cuda", version):
        return draft.catalog.entry("cuda", version)
    same_release = _known(draft, leading(version, 2))
    return draft.catalog.entry("cuda", same_release[-1]) if same_release else {}


def _driver_shortfall(draft: Draft, version: str) -> str | None:
    """The driver that gives all of this toolkit's features, if the planned one is older."""
    driver, needed = draft.plan["driver"], _entry(draft, version).get("min_driver")
    return needed if driver and needed and not at_least(driver["version"], needed) else None


def _check_fit(draft: Draft, version: str, installing: bool, through_ptx: bool = False) -> None:
    gpu_limits.check_toolkit(gpu_limits.models(draft), version, draft.catalog, through_ptx)
    entry, needed = _entry(draft, version), _driver_shortfall(draft, version)
    floor = entry.get("min_driver_compatible")
    if needed and not (floor and at_least(draft.plan["driver"]["version"], floor)):
        partly = f" (or {floor}, with fewer features)" if floor and floor != needed else ""
        raise Problem(
            "driver-too-old-for-cuda",
            f"CUDA {version} needs driver {needed}{partly}, and the node's is {draft.plan['driver']['version']}.",
            fix=f"Set nvidia_driver_version to {needed} or newer, or choose an older CUDA.",
        )
    glibc, oldest = draft.node.os["glibc"], entry.get("min_glibc")
    if installing and glibc and oldest and not at_least(glibc, oldest):
        raise Problem("glibc-too-old", f"CUDA {version} needs glibc {oldest}, and the node has {glibc}.")


def _fits(draft: Draft, version: str, installing: bool) -> bool:
    try:
        _check_fit(draft, version, installing)
    except Problem:
        return False
    return True


def _warn(draft: Draft, toolkit: Toolkit) -> None:
    version = toolkit["version"]
    if needed := _driver_shortfall(draft, version):
        message = f"CUDA {version} runs on this driver without its newest features and PTX; those need driver {needed}."
        draft.findings.append(finding("driver-too-old-for-cuda", message, severity="warning"))


def _uncovered_gpu(draft: Draft, name: str, build: str) -> str | None:
    oldest = draft.catalog.entry(name, build).get("min_capability", "0")
    too_old = [gpu for gpu in gpu_limits.models(draft) if gpu.capability and not at_least(gpu.capability, oldest)]
    return too_old[0].name if too_old else None
