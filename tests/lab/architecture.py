"""The nodes' processor: this machine's, or the one that GPUFLEET_LAB_ARCH names, which QEMU then emulates."""

import os
import platform

from lab.host import LabError

NAME = os.environ.get("GPUFLEET_LAB_ARCH") or platform.machine()
# Debian's and podman's name for it, and NVIDIA's in the CUDA toolkit.
SPELLINGS = {"x86_64": ("amd64", "x86_64"), "aarch64": ("arm64", "sbsa")}
if NAME not in SPELLINGS:
    raise LabError(f"The lab's nodes are {' or '.join(SPELLINGS)}, not {NAME}.")

DEBIAN, CUDA = SPELLINGS[NAME]
EMULATED = platform.machine() != NAME
GCC = f"{NAME}-linux-gnu-gcc" if EMULATED else "gcc"
