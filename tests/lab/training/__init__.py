"""Real conda packages, wheels and sources for the training roles, served by the lab as a site's mirror would."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from pip._internal.models.index import PyPI

from lab import images, nvidia
from lab.conda import micromamba
from lab.host import CACHE, REPO, LabError, cached, debian_mirror, digest, private_apt, run
from lab.training import variant_wheel

OPENMPI = "4.1.4"
# Only what Horovod over TCP needs, unoptimised: it shortens the build.
LEAN_OPENMPI = [
    "--disable-mpi-fortran",
    "--disable-oshmem",
    "--disable-io-romio",
    "--disable-io-ompio",
    "--enable-mca-no-build=op-avx,coll-han,coll-adapt,coll-sm,coll-monitoring,osc,topo-treematch,vprotocol,pml-v",
    "CFLAGS=-O0",
]
FOR_HOROVOD = ["cloudpickle", "packaging", "psutil", "pyyaml", "setuptools", "wheel"]
# TensorFlow 1.15's GPU package is four times the size, and no more use on a simulated GPU.
TENSORFLOW_1 = ("3.7", ["tensorflow==1.15.5", "protobuf<4", *FOR_HOROVOD])
TENSORFLOW_2 = ("3.9", ["tensorflow==2.9.3", "numpy<2", *FOR_HOROVOD])
PYTORCH = ("3.11", ["torch==2.14.1", "numpy"])
JAX = ("3.11", ["jax[cuda12]==0.10.*", "numpy", "nvidia-cudnn-cu12<=9.10.2.21"])
BESIDE_STAND_INS = ("3.11", ["filelock", "numpy"])
CU126 = "https://download.pytorch.org/whl/cu126"
# Less optimisation and no debugging information shorten Horovod's build.
CCACHE = r"""
for name in cc gcc g++; do ln -s /usr/bin/ccache /usr/local/bin/$name; done
printf '#!/bin/sh\nexec ccache /usr/bin/c++ "$@" -O1 -g0\n' >/usr/local/bin/c++
chmod +x /usr/local/bin/c++
printf 'cache_dir=/var/cache/ccache\nbase_dir=/\nhash_dir=false\n' >/etc/ccache.conf
"""


def python(version):
    return from_conda(f"python={version}", "pip")


def from_conda(*wanted):
    """A folder with a real conda environment, `env`, and the channel that holds its packages, `channel`."""

    def build(folder):
        with tempfile.TemporaryDirectory() as root:
            create = [micromamba(), "create", "--yes", "--json", "--root-prefix", root, "--prefix", folder / "env"]
            said = run(*create, "--override-channels", "--channel", "conda-forge", *wanted)
            fetched = json.loads(said.stdout)["actions"]["FETCH"]
            for subdir in ("linux-64", "noarch"):
                _write_channel(folder / "channel" / subdir, [r for r in fetched if r["subdir"] == subdir], Path(root))
        (folder / "address").write_text(fetched[0]["url"].rsplit("/", 2)[0])

    return cached("conda-python", [name.removeprefix("python=") for name in wanted if name != "pip"], build)


def _write_channel(folder, records, root):
    folder.mkdir(parents=True)
    index = {"packages": {}, "packages.conda": {}}
    for record in records:
        shutil.copy(next(root.rglob(record["fn"])), folder)
        section = "packages.conda" if record["fn"].endswith(".conda") else "packages"
        index[section][record["fn"]] = {key: value for key, value in record.items() if key not in ("url", "channel")}
    (folder / "repodata.json").write_text(json.dumps(index))


def wheels(version, requirements):
    def build(folder):
        run(python(version) / "env/bin/python", "-m", "pip", "wheel", "--quiet", "--wheel-dir", folder, *requirements)

    return cached("wheels", [version, requirements], build)


def environment(version, requirements):
    """An environment that someone has made by hand."""

    def build(folder):
        run("cp", "-a", f"{python(version)}/env/.", folder)
        offline = ["--no-index", "--find-links", wheels(version, requirements)]
        run(folder / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", *offline, *requirements)

    return cached("environment", [version, requirements], build)


def publish_python(lab, version, requirements):
    """Add a Python to the lab's conda channel, and these requirements to its index for pip."""
    lab.publish("micromamba", "2.3.3", micromamba())
    publish_channel(lab, python(version))
    for wheel in wheels(version, requirements).iterdir():
        lab.server.add(address_of(wheel), wheel)


def address_of(wheel):
    project = re.sub(r"[_.]+", "-", wheel.name.split("-")[0]).lower()
    return f"{PyPI.simple_url}/{project}/{wheel.name}"


def publish_channel(lab, source):
    address = (source / "address").read_text()
    for path in (source / "channel").glob("*/*"):
        url = f"{address}/{path.parent.name}/{path.name}"
        if path.name != "repodata.json":
            lab.server.add(url, path)
            continue
        index, served = json.loads(path.read_text()), lab.server.path(url)
        for section, records in (json.loads(served.read_text()) if served.exists() else {}).items():
            index[section].update(records)
        lab.server.add(url, json.dumps(index))


def publish_cuda(lab, cuda, cudnn=None, nccl=None):
    """Stand-ins for a toolkit, and for the catalog's builds of cuDNN and NCCL with these names."""
    lab.cuda(cuda)
    for name, build in (("cudnn", cudnn), ("nccl", nccl)):
        if build:
            file = getattr(nvidia, name)(*build.split("+cuda"))
            lab.publish(name, build, file, name=file.name)


def offer_openmpi(lab):
    """The products stay in the lab's cache, so the long builds run again only when their code or inputs change."""
    lab.publish("openmpi", OPENMPI, openmpi_source())
    builders = [REPO / f"plugins/module_utils/components/{name}/build.py" for name in ("openmpi", "horovod")]
    lab.vars.update(openmpi_version=OPENMPI, openmpi_configure_flags=LEAN_OPENMPI)
    lab.vars["gpufleet_build_cache"] = str(CACHE / f"training-builds-{digest(*builders)}")


def offer_tensorflow(lab):
    publish_python(lab, *TENSORFLOW_1)
    publish_cuda(lab, "10.0.130", "7.6.5.32+cuda10.0")
    lab.catalog["tensorflow"] = {"1.15": {"package": "tensorflow"}}
    lab.vars["gpufleet_environments"] = [{"name": "tf1", "tensorflow": "1.15.5"}]


def offer_horovod(lab):
    offer_tensorflow(lab)
    offer_openmpi(lab)
    lab.server.add("https://pypi/horovod-0.28.1.tar.gz", horovod_source())
    # The limit that CUDA 11.3's nvcc sets. Debian 12 packages no such gcc, so it comes from conda-forge.
    lab.catalog["horovod"] = {"0.28.1": {"max_gcc": 10}}
    publish_channel(lab, from_conda("gxx_impl_linux-64=10", "sysroot_linux-64=2.17", "cmake>=3.13,<4"))
    lab.vars["horovod_gpu_operations"] = "none"


def offer_variants(lab):
    """Stand-ins for PyTorch's cu126, and for a later one on the usual index, which pip would prefer if it saw both."""
    publish_python(lab, *BESIDE_STAND_INS)
    own = variant_wheel.wheel(lab.folder, "2.14.1+cu126", "12.6", "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90")
    lab.server.add(f"{CU126}/torch/{own.name}", own)
    usual = variant_wheel.wheel(lab.folder, "2.14.2", "13.0", "sm_75 sm_80")
    lab.server.add(address_of(usual), usual)
    lab.vars["gpufleet_environments"] = [{"name": "t", "pytorch": "auto", "python": "3.11"}]
    lab.vars["gpufleet_build_cache"] = str(lab.folder / "builds")


def openmpi_source():
    """Open MPI's own release archive, from Debian's source package."""

    def build(folder):
        with tempfile.TemporaryDirectory() as state:
            apt = private_apt(Path(state), f"deb-src {debian_mirror()} bookworm main")
            run(*apt, "source", "--tar-only", "--download-only", "openmpi", cwd=state)
            found = list(Path(state).glob(f"openmpi_{OPENMPI}.orig.tar.*"))
            if not found:
                raise LabError(f"Debian 12's source package is no longer Open MPI {OPENMPI}")
            shutil.copy(found[0], folder)

    return next(cached("openmpi-source", [OPENMPI], build).iterdir())


def horovod_source():
    """Horovod's real source archive; the product checks it against the shipped catalog."""

    def build(folder):
        download = ["download", "--quiet", "--no-deps", "--no-build-isolation", "--dest", folder, "horovod==0.28.1"]
        run(python(TENSORFLOW_1[0]) / "env/bin/python", "-m", "pip", *download)

    return next(cached("horovod-source", ["0.28.1"], build).iterdir())


def builder_options():
    """Arguments for Lab.node(): the compilers are there already, behind a ccache that outlives the lab."""
    (CACHE / "ccache").mkdir(parents=True, exist_ok=True)
    tools = images.derive("training", packages=["bzip2", "ccache", "cmake", "git", "unzip", "zlib1g-dev"])
    image = images.derive("training-ccache", base=tools, script=CCACHE)
    return {"image": image, "podman_args": [f"--volume={CACHE / 'ccache'}:/var/cache/ccache"]}
