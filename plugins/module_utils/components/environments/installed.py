# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which builds of PyTorch, JAX and TensorFlow an environment holds, from its files alone. Nothing of it is run."""

import contextlib
import os
import re
import stat
from typing import BinaryIO, Dict, Iterator, List, Optional

from ...core.typed import TypedDict

BLOCK_BYTES = 4 << 20
# PyTorch's own is about 30 MiB. With debugging information it is far larger, but that comes last.
MOST_LIBRARY_BYTES = 128 << 20
# What torch.cuda.get_arch_list() splits. A name that stands alone may be some other string of the library.
_TARGETS = re.compile(rb"sm_\d{2,3}[af]?(?: (?:sm|compute)_\d{2,3}[af]?){1,40}(?=\0)")
_METADATA = re.compile(r"(\w+)-([\w.+!]+?)(?:-py[\d.]+)?\.(?:dist|egg)-info")


class Build(TypedDict):
    framework: str
    version: str
    python: str
    has_pip: bool
    # Why it can use no GPU at all, as a clause.
    cpu_only: Optional[str]
    # The CUDA that it was built for, and the GPUs that it has code for, where its files say.
    cuda: Optional[str]
    targets: Optional[List[str]]


class NotReadableError(Exception):
    """The environment cannot be judged."""


class Site:
    """A folder of packages."""

    def __init__(self, prefix: str, folder: str) -> None:
        self.prefix, self.folder, self.names = prefix, folder, os.listdir(folder)
        self.versions: Dict[str, List[str]] = {}
        for named in filter(None, map(_METADATA.fullmatch, self.names)):
            self.versions.setdefault(named.group(1).lower(), []).append(named.group(2))

    def version(self, package: str, folder: Optional[str] = None) -> Optional[str]:
        """None if it is not installed. An installer writes a package's record last, and pip moves the old one to ~."""
        versions, folder = set(self.versions.get(package, ())), folder or package
        if not versions and folder not in self.names and "~" + folder[1:] not in self.names:
            return None
        record = os.path.join(self.folder, "{0}-{1}.dist-info".format(package, "".join(versions)))
        unrecorded = os.path.isdir(record) and not {"RECORD", "INSTALLER"} & set(os.listdir(record))
        if len(versions) != 1 or folder not in self.names or unrecorded:
            raise NotReadableError("its {0} is half installed".format(package))
        return versions.pop()

    def names_in(self, *parts: str) -> List[str]:
        return _names_in(os.path.join(self.folder, *parts))

    def build(self, framework: str, version: str, cuda: Optional[str], cpu_only: Optional[str]) -> Build:
        return {
            "framework": framework,
            "version": version,
            "python": re.sub(r"[a-z]", "", os.path.basename(os.path.dirname(self.folder))),
            "has_pip": "pip" in self.names,
            "cpu_only": cpu_only,
            "cuda": cuda,
            "targets": None,
        }


def sites(prefix: str) -> List[str]:
    """conda links lib/python3.1 to lib/python3.10."""
    lib = os.path.join(prefix, "lib")
    pythons = [os.path.join(lib, name) for name in _names_in(lib) if re.fullmatch(r"python3\.\d+t?", name)]
    return [
        os.path.join(python, name)
        for python in pythons
        if not os.path.islink(python)
        for name in _names_in(python)
        if name in ("site-packages", "dist-packages")
    ]


def builds(prefix: str) -> List[Build]:
    """Raises OSError or NotReadableError, so that nothing unread is taken for good."""
    folders = sites(prefix)
    if not folders:
        raise NotReadableError("it has no lib/python3.N/site-packages")
    found = [read(Site(prefix, folder)) for folder in folders for read in (_pytorch, _jax, _tensorflow)]
    return [build for build in found if build]


def _pytorch(site: Site) -> Optional[Build]:
    """The package's metadata has the version without its variant."""
    if not site.version("torch"):
        return None
    with _plain_file(os.path.join(site.folder, "torch/version.py")) as stream:
        text = stream.read(1 << 16).decode("utf-8", "replace")
    values = dict(re.findall(r"""^(__version__|cuda)\b[^=\n]*= *['"]?([\w.+-]{1,60})""", text, re.MULTILINE))
    needed = ["libtorch_python.so"] + ["libtorch_cuda.so"] * (values.get("cuda") != "None")
    if len(values) < 2 or not set(needed) <= set(site.names_in("torch/lib")):
        raise NotReadableError("its torch is half installed")
    if values["cuda"] == "None":
        return site.build("pytorch", values["__version__"], None, "it is a build without CUDA")
    build = site.build("pytorch", values["__version__"], values["cuda"], None)
    build["targets"] = _targets(os.path.join(site.folder, "torch/lib/libtorch_python.so"))
    return build


def _targets(library: str) -> Optional[List[str]]:
    with _plain_file(library) as stream:
        block = b""
        for _turn in range(MOST_LIBRARY_BYTES // BLOCK_BYTES):
            more = stream.read(BLOCK_BYTES)
            block = block[-1024:] + more
            found = _TARGETS.search(block)
            if found or not more:
                return found.group().decode().split() if found else None
    return None


def _jax(site: Site) -> Optional[Build]:
    version = site.version("jax")
    if not version:
        return None
    jaxlib = site.version("jaxlib")
    if not jaxlib:
        raise NotReadableError("its jax has no jaxlib")
    # Before there were plugins, jaxlib itself had the CUDA, and said so in its version or in conda's name for it.
    own = [jaxlib] + [name for name in _names_in(site.prefix + "/conda-meta") if name.startswith("jaxlib-")]
    majors = re.findall(r"(?:xla_|[+-])cuda(1\d)", " ".join(site.names_in("jax_plugins") + own))
    plugins = {name: found[0] for name, found in site.versions.items() if re.fullmatch(r"jax_cuda\d+_plugin", name)}
    if plugins and not majors:
        raise NotReadableError("its CUDA plugin for jax is half installed")
    if not majors:
        return site.build("jax", version, None, "it has no CUDA plugin")
    stale = "its CUDA plugin is {0}, and jaxlib is {1}".format(", ".join(plugins.values()), jaxlib)
    return site.build("jax", version, max(majors), stale if plugins and jaxlib not in plugins.values() else None)


def _tensorflow(site: Site) -> Optional[Build]:
    packages = ("nvidia_tensorflow", "tensorflow_gpu", "tensorflow", "tf_nightly", "tensorflow_cpu")
    package = next((name for name in packages if name in site.versions), "tensorflow")
    version = site.version(package, "tensorflow")
    if not version:
        return None
    libraries = site.names_in("nvidia/cuda_runtime/lib") + _names_in(site.prefix + "/lib")
    own_cuda = re.search(r"libcudart\.so\.(\d+)", " ".join(libraries))
    cpu_only = "it is the package tensorflow-cpu" if package == "tensorflow_cpu" else None
    return site.build("tensorflow", version, own_cuda.group(1) if own_cuda else None, cpu_only)


def _names_in(folder: str) -> List[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


@contextlib.contextmanager
def _plain_file(path: str) -> Iterator[BinaryIO]:
    """The path is a user's, and may lead to a pipe or a device, which must not even be opened."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise NotReadableError("{0} is not a plain file".format(os.path.basename(path)))
    with open(path, "rb") as stream:
        yield stream
