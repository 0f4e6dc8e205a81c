"""A stand-in for libnvidia-ml.so.1. nvml.c describes the file that it reads, and labgpu/nvml_view.py writes it."""

from pathlib import Path

from .. import architecture
from ..host import cached, run

SOURCE = Path(__file__).with_name("nvml.c")


def build(version):
    """The library of that driver version, as a file called libnvidia-ml.so.VERSION."""
    name = f"libnvidia-ml.so.{version}"

    def link(folder):
        flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Wl,-soname,libnvidia-ml.so.1"]
        release = [f'-DDRIVER="{version}"', f"-DBRANCH={version.split('.')[0]}"]
        run(architecture.GCC, *flags, *release, "-o", folder / name, SOURCE)

    return cached("nvml", [architecture.NAME, version, Path(__file__), *sorted(SOURCE.parent.glob("*.c"))], link) / name
