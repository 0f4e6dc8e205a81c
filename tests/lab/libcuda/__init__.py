"""A stand-in for libcuda.so.1 that interprets PTX on the CPU. devices.c describes the state file that it reads."""

from pathlib import Path

from .. import architecture
from ..host import cached, run

SOURCES = sorted(Path(__file__).parent.glob("*.[ch]"))


def build(version):
    """The library of that driver version, as a file called libcuda.so.VERSION."""
    name = f"libcuda.so.{version}"

    def link(folder):
        (folder / "version.c").write_text(f'const char library_version[] = "{version}";\n')
        # The function that tells MIG instances apart came with driver 470.
        newer = [] if int(version.split(".")[0]) < 470 else ["-Wl,--defsym=cuDeviceGetUuid_v2=instance_uuid"]
        objects = sorted(cached("libcuda-objects", [architecture.NAME, *SOURCES], _compile).glob("*.o"))
        flags = ["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", *newer]
        run(architecture.GCC, *flags, "-o", folder / name, folder / "version.c", *objects, "-lm")

    return cached("libcuda", [architecture.NAME, version, Path(__file__), *SOURCES], link) / name


def _compile(folder):
    sources = [path for path in SOURCES if path.suffix == ".c"]
    run(architecture.GCC, "-c", "-O2", "-fPIC", "-Wall", "-Wextra", "-ffp-contract=off", *sources, cwd=folder)
