# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""TensorFlow's wheel, compiled in a throwaway container that sees only the build's own folders."""

import glob
import os
import shutil
from typing import Any, Dict, List, Mapping, Optional, Sequence

from ...builds.job import Job, memory_mib, parallel_jobs
from ...builds.pip import PRINT_INDEX, Pip, index_variables, names_its_source
from ...core import commands
from ...core.deleting import delete
from ...core.findings import Problem
from ...core.ledger import CACHE_DIR
from ...core.versions import at_least, belongs_to, leading
from ...sources.mirror import mirrored

INPUTS = "tensorflow-build-inputs"
FAILED = "tensorflow-build-failed"
# Shared by every build on this host, and checked by Bazel against the checksums in the sources.
BAZEL_DOWNLOADS = CACHE_DIR + "/bazel-downloads"
CHECKOUT = "/build/tensorflow"
TARGET = "tensorflow/tools/pip_package"
# Printed as three words: Python, glibc and setuptools.
VERSIONS = (
    "import os, platform, setuptools;"
    "print(platform.python_version(), os.confstr('CS_GNU_LIBC_VERSION').split()[1], setuptools.__version__)"
)


class Container:
    """Nothing is committed from it, and the proxy is given to each command by name, so no image holds a password."""

    def __init__(self, job: Job, engine: str, environment: Mapping[str, str]) -> None:
        self.job, self.engine, self.environment = job, engine, dict(environment)
        self.name = "gpufleet-" + job.name

    def start(self, image: str) -> None:
        self.remove()
        mounts = {self.job.work: "/build", self.job.cache: "/cache", BAZEL_DOWNLOADS: "/downloads"}
        argv = [self.engine, "run", "--detach", "--pull=never", "--name", self.name, "--entrypoint", "sleep"]
        # podman's own limit of 2048 tasks is too few for Bazel on a large host.
        argv += ["--pids-limit=0"] if self.engine == "podman" else []
        for folder, inside in sorted(mounts.items()):
            os.makedirs(folder, exist_ok=True)
            argv += ["--volume", "{0}:{1}:z".format(folder, inside)]
        self.job.step("start the container", argv + [image, "infinity"], INPUTS)

    def step(self, title: str, argv: Sequence[str], kind: str = INPUTS, cwd: str = "/build") -> None:
        self.job.step(title, self._inside(argv, cwd), kind, self.environment)

    def ask(self, argv: Sequence[str]) -> str:
        return self.job.ask(self._inside(argv, "/build"), INPUTS, self.environment)

    def _inside(self, argv: Sequence[str], cwd: str) -> List[str]:
        names = [word for name in sorted(self.environment) for word in ("--env", name)]
        return [self.engine, "exec", "--workdir", cwd] + names + [self.name] + list(argv)

    def remove(self) -> None:
        commands.run([self.engine, "kill", self.name], 60)
        commands.run([self.engine, "rm", "--force", self.name], 120)


def find_engine(wanted: Optional[str]) -> Optional[str]:
    return next((name for name in ([wanted] if wanted else ["podman", "docker"]) if commands.which(name)), None)


def check_host(job: Job, order: Dict[str, Any]) -> None:
    """Refuse a host on which the compile would fail after hours."""
    options = order["options"]
    if os.uname().machine != order["inputs"]["architecture"]:
        raise Problem(INPUTS, "The build host is not an {0} machine.".format(order["inputs"]["architecture"]))
    if not options["engine_planned"] and not find_engine(options["engine"]):
        fix = "Install one there, or add containers to gpufleet_components and leave tensorflow_wheel_build_host unset."
        raise Problem(INPUTS, "The build host has neither podman nor Docker.", fix=fix)
    if memory_mib() < options["min_memory_mib"]:
        message = "The build host has {0} MiB of memory, and TensorFlow's build needs {1} MiB."
        raise Problem("build-memory", message.format(memory_mib(), options["min_memory_mib"]))
    folder = job.folder
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    free = shutil.disk_usage(folder).free >> 20
    # An earlier try has taken its share of the space already.
    if free < options["min_disk_mib"] and not os.path.isdir(os.path.join(job.cache, "bazel")):
        message = "The build host has {0} MiB free in {1}, and TensorFlow's build needs {2} MiB."
        raise Problem("disk-space", message.format(free, folder, options["min_disk_mib"]))


def build(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> Dict[str, Any]:
    inputs = order["inputs"]
    container = Container(job, find_engine(order["options"]["engine"]) or "podman", network["environment"])
    try:
        container.start(order["options"]["image"])
        lock = _install_tools(container, order, network)
        glibc = _check_image(container, order)
        for source in order["options"]["sources"]:
            _check_out(container, dict(source, url=mirrored(source["url"], network["mirror"])))
        _configure(container, order)
        wheel = _compile(container, order)
    finally:
        container.remove()
    manifest = {"name": order["name"], "inputs": inputs, "capabilities": order["capabilities"], "glibc": glibc}
    return job.keep(wheel, dict(manifest, lock={"pip": lock} if lock else {}))


def _install_tools(container: Container, order: Dict[str, Any], network: Dict[str, Any]) -> str:
    """Returns the lock of the Python packages."""
    inputs = order["inputs"]
    container.environment["DEBIAN_FRONTEND"] = "noninteractive"
    if inputs.get("setup"):
        container.step("system packages", ["bash", "-ec", inputs["setup"]])
    elif inputs["system_packages"]:
        install = ["apt-get", "install", "--yes", "--no-install-recommends", "--allow-change-held-packages"]
        container.step("package lists", ["apt-get", "update"])
        container.step("system packages", install + ["--allow-downgrades"] + inputs["system_packages"])
    container.environment.update(index_variables(network, lambda: container.ask(["python", "-c", PRINT_INDEX])))
    pip = Pip(lambda title, words: container.step(title, ["python", "-m", "pip"] + words), container.job.work, "/build")
    lists: Any = (([], inputs["python_packages"]), (["--no-deps"], inputs["python_packages_without_deps"]))
    own = [name for _flags, wanted in lists for name in wanted if names_its_source(name)]
    lock = order["locked"].get("pip") or pip.resolve([flags + wanted for flags, wanted in lists if wanted], own)
    pip.install(lock, own)
    shutil.copyfile(order["paths"]["bazel"], os.path.join(container.job.work, "bazel-installer.sh"))
    container.step("Bazel", ["bash", "bazel-installer.sh"])
    return lock


def _check_image(container: Container, order: Dict[str, Any]) -> str:
    """What would otherwise fail after the compile: at packaging, or on the nodes. Returns the image's glibc."""
    python, glibc, setuptools = container.ask(["python", "-c", VERSIONS]).split()
    nvcc = container.ask(["/usr/local/cuda/bin/nvcc", "--version"])
    faults = image_faults(order, python, glibc, setuptools, nvcc)
    if faults:
        raise Problem(INPUTS, "The image {0} cannot build this wheel.".format(order["inputs"]["image"]), faults)
    container.step("packaging tools", ["python", "-c", "import keras_preprocessing, numpy, setupnovernormalize, wheel"])
    return glibc


def image_faults(order: Dict[str, Any], python: str, glibc: str, setuptools: str, nvcc: str) -> List[str]:
    inputs, faults = order["inputs"], []
    if not belongs_to(python, inputs["python"]):
        faults.append("Its Python is {0}, and the environment's is {1}.".format(python, inputs["python"]))
    if not at_least(order["glibc"], glibc):
        faults.append("Its glibc is {0}, and a node has only {1}.".format(glibc, order["glibc"]))
    if at_least(setuptools, "71"):
        faults.append("Its setuptools is {0}; packaging needs one below 71.".format(setuptools))
    if "release {0},".format(leading(inputs["cuda"], 2)) not in nvcc:
        faults.append("Its nvcc is not that of CUDA {0}: {1}".format(inputs["cuda"], " ".join(nvcc.splitlines()[-2:])))
    return faults


def _check_out(container: Container, source: Dict[str, str]) -> None:
    clone = ["git", "clone", "--depth", "1", "--branch", source["ref"], "--", source["url"], source["folder"]]
    container.step("get " + source["folder"], clone, "download-failed")
    commit = container.ask(["git", "-C", source["folder"], "rev-parse", "HEAD"])
    if commit != source["commit"]:
        message = "{0} at {1} is the commit {2}, not {3}."
        raise Problem("checksum-mismatch", message.format(source["folder"], source["ref"], commit, source["commit"]))
    # Its settings hold the address, which may hold a mirror's password.
    container.step("forget the address", ["git", "-C", source["folder"], "remote", "remove", "origin"])
    delete(os.path.join(container.job.work, source["folder"], ".git", "logs"))


def _configure(container: Container, order: Dict[str, Any]) -> None:
    capabilities = ",".join(order["capabilities"])
    container.environment.update(order["inputs"]["configure"], TF_CUDA_COMPUTE_CAPABILITIES=capabilities)
    container.environment.update(order["options"]["configure"])
    container.step("configure", ["./configure"], cwd=CHECKOUT)
    # On an entry that it dislikes, configure falls back to its default list and still succeeds.
    if capabilities not in container.ask(["cat", CHECKOUT + "/.tf_configure.bazelrc"]):
        raise Problem(INPUTS, "TensorFlow's configure did not accept the compute capabilities " + capabilities + ".")


def _compile(container: Container, order: Dict[str, Any]) -> str:
    jobs = parallel_jobs(order["options"]["mib_per_job"])
    bazel = ["bazel", "--output_user_root=/cache/bazel", "build", "--repository_cache=/downloads", "--curses=no"]
    bazel += ["--distdir=/downloads/by-hand"] if os.path.isdir(BAZEL_DOWNLOADS + "/by-hand") else []
    bazel += ["--jobs={0}".format(jobs)] + order["inputs"]["bazel_flags"] + [TARGET + ":build_pip_package"]
    container.step("downloads and analysis", bazel + ["--nobuild"], INPUTS, CHECKOUT)
    container.step("compile", bazel, FAILED, CHECKOUT)
    package = [
        "bazel-bin/{0}/build_pip_package".format(TARGET),
        "/build/wheel",
        "--gpu",
        "--project_name",
        "tensorflow",
    ]
    container.step("package", package, FAILED, CHECKOUT)
    wheels = glob.glob(os.path.join(container.job.work, "wheel", "tensorflow-*.whl"))
    if len(wheels) != 1:
        raise Problem(FAILED, "Packaging made {0} wheels, not one.".format(len(wheels)), [container.job.log])
    return wheels[0]
