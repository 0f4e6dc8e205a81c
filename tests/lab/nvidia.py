"""Stand-ins for NVIDIA's downloads. Each function is cheap and returns the path of a cached file."""

import hashlib
import importlib
import importlib.util
import io
import json
import re
import zipfile

from lab import architecture, nvml, packages
from lab.host import FILES
from lab.labgpu.commands import launcher
from lab.labgpu.cuda_installer import newest_gcc
from lab.labgpu.installer_files import PROGRAMS
from lab.labgpu.state import numbers
from lab.labgpu.views import PARAMETERS
from lab.packages import Link, shared_library

DKMS_CONF = """\
PACKAGE_NAME="nvidia"
PACKAGE_VERSION="__VERSION_STRING"
AUTOINSTALL="yes"
MAKE[0]="'make' -j__JOBS NV_EXCLUDE_BUILD_MODULES='__EXCLUDE_MODULES' KERNEL_UNAME=${kernelver} modules"
__DKMS_MODULES
"""
DEPENDS = {
    "nvidia": [],
    "nvidia-uvm": ["nvidia"],
    "nvidia-modeset": ["nvidia"],
    "nvidia-drm": ["nvidia-modeset"],
    "nvidia-peermem": ["nvidia"],
}


def _self_extracting(name, wrapper, version, files):
    payload = packages.tar({**files, "stand-in.json": json.dumps({"version": version})}, "gz")
    script = (FILES / wrapper).read_text()
    values = {"VERSION": version, "LINES": script.count("\n") + 1, "MD5": hashlib.md5(payload).hexdigest()}
    values["ARCH"] = architecture.NAME
    for key, value in values.items():
        script = script.replace(f"@{key}@", str(value))
    return packages.stored(name, script.encode() + payload)


def module_sources(version, flavor, fault=None):
    """The files of a `kernel` or `kernel-open` tree."""
    names = [name for name in DEPENDS if name != "nvidia-peermem" or numbers(version) >= (470,)]
    makefile = (FILES / "driver.mk").read_text().replace("@MODULES@", " ".join(names))
    files = {"Makefile": makefile.replace("@BRANCH@", version.split(".")[0]), "dkms.conf": DKMS_CONF}
    for name in names:
        symbol = name.replace("-", "_") + "_entry"
        needed = [other.replace("-", "_") + "_entry" for other in DEPENDS[name]]
        lines = [
            "#include <linux/module.h>",
            f'MODULE_VERSION("{version}");',
            f'MODULE_LICENSE("{"Dual MIT/GPL" if flavor == "open" else "NVIDIA"}");',
            f'MODULE_INFO(depends, "{",".join(DEPENDS[name])}");',
            *(f"extern int {other}(void);" for other in needed),
            f"int {symbol}(void) {{ return {' + '.join(f'{other}()' for other in needed) or 0}; }}",
            f"EXPORT_SYMBOL({symbol});",
        ]
        lines += [f'MODULE_INFO(parmtype, "NVreg_{parameter}:int");' for parameter in PARAMETERS if name == "nvidia"]
        if fault and name == "nvidia":
            lines.append(
                "#error this release does not compile" if fault == "build" else f'MODULE_INFO(lab_fault, "{fault}");'
            )
        files[f"{name}.c"] = "\n".join(lines) + "\n"
    return files


def _libcuda(version):
    if importlib.util.find_spec("lab.libcuda") is None:
        return shared_library("libcuda.so.1")
    return importlib.import_module("lab.libcuda").build(version)


def driver_files(version, fault=None):
    """What a driver's .run unpacks to."""
    files = {name: launcher(name) for name in PROGRAMS}
    files[f"libnvidia-ml.so.{version}"] = nvml.build(version)
    files[f"libcuda.so.{version}"] = _libcuda(version)
    files[".manifest"] = f"NVIDIA Accelerated Graphics Driver for Linux-{architecture.NAME}\n{version}\n \n"
    files[".manifest"] += " ".join(name[:-2] for name in module_sources(version, "") if name.endswith(".c")) + "\n"
    files["stand-in.json"] = json.dumps({"version": version})
    trees = {"kernel": numbers(version) < (620,), "kernel-open": numbers(version) >= (515,)}
    for tree in (tree for tree, present in trees.items() if present):
        sources = module_sources(version, "open" if tree == "kernel-open" else "proprietary", fault)
        files.update({f"{tree}/{name}": content for name, content in sources.items()})
    return files


def driver(version, fault=None):
    """A driver's .run. A bad release's fault is "build", "load" or, when computing, "wrong", "crash" or "hang"."""
    return _self_extracting(
        f"NVIDIA-Linux-{architecture.NAME}-{version}.run", "driver-wrapper.sh", version, driver_files(version, fault)
    )


def _library(folder, name, version):
    soname = f"{name}.so.{version.split('.')[0]}"
    return {
        f"{folder}/{name}.so.{version}": shared_library(soname),
        f"{folder}/{soname}": Link(f"{name}.so.{version}"),
        f"{folder}/{name}.so": Link(soname),
    }


def _nvcc(version):
    release = numbers(version)[:2]
    values = {"VERSION": version, "RELEASE": "{}.{}".format(*release), "GCC": newest_gcc(release)}
    values["GLIBC"] = 40 if release < (13, 0) else 41 if release < (13, 2) else 99
    return re.sub(r"@(\w+)@", lambda found: str(values[found[1]]), (FILES / "nvcc").read_text())


def toolkit_files(version):
    major, minor = numbers(version)[:2]
    target = f"targets/{architecture.CUDA}-linux"
    files = {
        "bin/nvcc": _nvcc(version),
        f"{target}/include/cuda.h": f"#define CUDA_VERSION {major * 1000 + minor * 10}\n",
        f"{target}/lib/stubs/libcuda.so": shared_library("libcuda.so.1"),
        **_library(f"{target}/lib", "libcudart", version),
        "include": Link(f"{target}/include"),
        "lib64": Link(f"{target}/lib"),
    }
    if (major, minor) >= (11, 1):
        files["version.json"] = json.dumps({"cuda": {"name": "CUDA SDK", "version": version}}, indent=3)
    else:
        files["version.txt"] = f"CUDA Version {version}\n"
    return files


def cuda(version):
    """A CUDA runfile."""
    files = {f"toolkit/{name}": content for name, content in toolkit_files(version).items()}
    files["cuda-installer"] = launcher("cuda-installer")
    return _self_extracting(f"cuda_{version}_linux.run", "cuda-wrapper.sh", version, files)


def _defines(prefix, names, version):
    return "".join(f"#define {prefix}_{name} {part}\n" for name, part in zip(names, version.split("."), strict=False))


def cudnn(version, cuda_major="12"):
    """A cuDNN archive: NVIDIA's redistributable layout from 8 on, the old cuda/ one before."""
    defines = _defines("CUDNN", ("MAJOR", "MINOR", "PATCHLEVEL"), version)
    short = ".".join(version.split(".")[:3])
    if numbers(version) < (8,):
        files = {"cuda/include/cudnn.h": defines, **_library("cuda/lib64", "libcudnn", short)}
        return packages.stored(f"cudnn-{cuda_major}-linux-x64-v{version}.tgz", packages.tar(files, "gz"))
    root = f"cudnn-linux-x86_64-{version}_cuda{cuda_major}-archive"
    files = {
        f"{root}/include/cudnn.h": '#include "cudnn_version.h"\n',
        f"{root}/include/cudnn_version.h": defines,
        f"{root}/LICENSE": "stand-in\n",
        **_library(f"{root}/lib", "libcudnn", short),
    }
    return packages.stored(f"{root}.tar.xz", packages.tar(files, "xz"))


def nccl(version, cuda_release="12.9"):
    """An NCCL archive."""
    root = f"nccl_{version}-1+cuda{cuda_release}_x86_64"
    files = {
        f"{root}/include/nccl.h": _defines("NCCL", ("MAJOR", "MINOR", "PATCH"), version),
        f"{root}/LICENSE.txt": "stand-in\n",
        **_library(f"{root}/lib", "libnccl", version),
    }
    return packages.stored(f"{root}.txz", packages.tar(files, "xz"))


def nccl_wheel(version, cuda_major="12"):
    """NCCL as a wheel, which has the library under its soname only."""
    files = {
        "nvidia/nccl/include/nccl.h": _defines("NCCL", ("MAJOR", "MINOR", "PATCH"), version),
        "nvidia/nccl/lib/libnccl.so.2": shared_library("libnccl.so.2"),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(zipfile.ZipInfo(name), packages.as_bytes(content))
    return packages.stored(f"nvidia_nccl_cu{cuda_major}-{version}-py3-none-any.whl", buffer.getvalue())
