# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The order for a TensorFlow wheel that is built from source."""

import re
from typing import Any

from ....module_utils.builds.order import Order
from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import at_least, leading, version_key
from ...core.catalog import Artifact
from ...planner import gpu_limits, orders
from ...planner.draft import Draft
from . import tensorflow_releases
from .sections import Environment
from .tensorflow_releases import Release


def wheel_order(draft: Draft, release: Release, environment: Environment) -> Order:
    settings, source, cuda = draft.settings, release["source"], environment["cuda"]["version"]
    checkouts = [dict(checkout, folder=folder) for folder, checkout in sorted(source["checkouts"].items())]
    bazel, base = _bazel(draft, source), _base(draft, source)
    inputs: dict[str, Any] = {
        "tensorflow": release["version"],
        "commits": {checkout["folder"]: checkout["commit"] for checkout in checkouts},
        "architecture": draft.node.architecture,
        "image": settings["tensorflow_wheel_image"] or _image(draft, base, cuda),
        "python": leading(environment["python"], 2),
        "cuda": leading(cuda, 2),
        "cudnn": environment["cudnn"]["version"],
        "bazel": bazel["sha256"],
        "bazel_flags": settings["tensorflow_wheel_bazel_flags"],
        "configure": _configure(draft, cuda, environment["cudnn"]["version"]),
        "system_packages": [
            _filled(name, environment, "-1+cuda") for name in settings["tensorflow_wheel_system_packages"]
        ],
        "python_packages": settings["tensorflow_wheel_python_packages"],
        "python_packages_without_deps": settings["tensorflow_wheel_python_packages_without_deps"],
    }
    if base.get("setup") and not settings["tensorflow_wheel_image"]:
        inputs["setup"] = _filled(base["setup"], environment, "-1.cuda")
        inputs["configure"] = {**base.get("configure", {}), **inputs["configure"]}
    order = orders.new_order(draft, "tensorflow", "wheel", f"tensorflow-{release['version'].replace('+', '-')}", inputs)
    # Which GPUs and which glibc the wheel must serve is known only once all nodes have asked, so the name omits them.
    order["capabilities"], order["glibc"] = _capabilities(draft, cuda), draft.node.os["glibc"] or base["glibc"]
    order["lock"] = order["name"]
    order["files"] = {"bazel": bazel}
    order["options"] = {
        "sources": checkouts,
        # The toolkit's path is compiled in, and on the nodes /usr/local/cuda may be another release.
        "configure": {"TF_CUDA_PATHS": f"/usr/local/cuda-{leading(cuda, 2)},{inputs['configure']['TF_CUDA_PATHS']}"},
        "engine": None if settings["tensorflow_wheel_engine"] == "auto" else settings["tensorflow_wheel_engine"],
        "engine_planned": draft.wants("containers") and not settings["tensorflow_wheel_build_host"],
        "min_memory_mib": settings["tensorflow_wheel_min_memory_mib"],
        "min_disk_mib": settings["tensorflow_wheel_min_disk_mib"],
        "mib_per_job": max(1, settings["tensorflow_wheel_memory_per_job_mib"]),
    }
    return order


def _bazel(draft: Draft, source: dict[str, Any]) -> Artifact:
    """Not listed for the bundle, which carries the finished environment."""
    architecture = draft.node.architecture
    checked = [version for version in source["bazel"] if draft.catalog.has_trusted_file("bazel", version, architecture)]
    return draft.catalog.artifact("bazel", (checked or source["bazel"])[0], architecture)


def _base(draft: Draft, source: dict[str, Any]) -> dict[str, Any]:
    """The newest image whose wheel the node can load. The glibc of a site's own is read inside it."""
    glibc, images = draft.node.os["glibc"], source["images"]
    fitting = [image for image in images if not glibc or at_least(glibc, image["glibc"])]
    if not fitting and not draft.settings["tensorflow_wheel_image"]:
        raise Problem(
            "tensorflow-build-inputs",
            f"A wheel built in any image of the catalog needs glibc {images[-1]['glibc']}, and the node has {glibc}.",
            fix="Set tensorflow_wheel_image to a CUDA image of the node's own release that has the build tools.",
        )
    return dict((fitting or images)[0])


def _image(draft: Draft, base: dict[str, Any], cuda: str) -> str:
    return str(base["name"]).replace("{cuda}", draft.catalog["cuda_image_tags"].get(leading(cuda, 2), cuda))


def _filled(package: str, environment: Environment, joint: str) -> str:
    """NVIDIA's package versions end in the CUDA that they were built for, which the library's folder also does."""
    built_for = environment["cudnn"]["path"].rpartition("-cuda")[2]
    return package.replace("{cudnn}", f"{environment['cudnn']['version']}{joint}{built_for}*")


def _configure(draft: Draft, cuda: str, cudnn: str) -> dict[str, str]:
    extra = {
        name: str(int(v) if isinstance(v, bool) else v)
        for name, v in draft.settings["tensorflow_wheel_configure"].items()
    }
    if "TF_CUDA_COMPUTE_CAPABILITIES" in extra:
        message = "Give TF_CUDA_COMPUTE_CAPABILITIES as tensorflow_wheel_compute_capabilities, where it is checked."
        raise Problem("setting-invalid", message)
    return {
        "TF_NEED_CUDA": "1",
        "TF_NEED_TENSORRT": "0",
        "TF_CUDA_PATHS": "/usr,/usr/local/cuda",
        "TF_CUDA_VERSION": leading(cuda, 2),
        "TF_CUBLAS_VERSION": leading(cuda, 1),
        "TF_CUDNN_VERSION": leading(cudnn, 1),
        "TF_NCCL_VERSION": "2",
        "TF_ENABLE_XLA": "1",
        "CC_OPT_FLAGS": draft.settings["tensorflow_wheel_cpu_flags"],
        **extra,
    }


def _capabilities(draft: Draft, cuda: str) -> list[str]:
    known = tensorflow_releases.compiler_targets(draft.catalog, cuda)
    wanted = [str(item).strip() for item in draft.settings["tensorflow_wheel_compute_capabilities"]]
    for item in wanted:
        if not re.fullmatch(r"\d+\.\d", item) or (known and item not in known):
            raise Problem(
                "setting-invalid",
                f"tensorflow_wheel_compute_capabilities has {item!r}, which nvcc of CUDA {cuda} does not know.",
                ["It knows " + ", ".join(known)],
            )
    own = [gpu.capability for gpu in gpu_limits.models(draft) if gpu.capability]
    if not wanted and not own:
        raise Problem("setting-invalid", "The GPUs' model is unknown; set tensorflow_wheel_compute_capabilities.")
    return sorted(set(wanted), key=version_key) or tensorflow_releases.targets_for(own, known)
