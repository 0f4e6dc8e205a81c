"""A stand-in for libnccl.so.2. nccl.c says what it models."""

from pathlib import Path

from .. import architecture
from ..host import cached, run

SOURCE = Path(__file__).with_name("nccl.c")
# Where a node's loader finds it.
PATH = "/usr/lib/libnccl.so.2"


def build():
    def link(folder):
        run(architecture.GCC, "-shared", "-fPIC", "-O2", "-Wall", "-o", folder / "libnccl.so.2", SOURCE, "-ldl")

    return cached("nccl", [architecture.NAME, Path(__file__), SOURCE], link) / "libnccl.so.2"
