"""Programs from conda-forge, for what Debian lacks: other Pythons, and Kubernetes."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from lab.host import cached, run


def micromamba():
    """The machine's own, else conda-forge's."""
    found = shutil.which("micromamba")
    return Path(found) if found else cached("micromamba", [], _install_micromamba) / "env/bin/micromamba"


def _install_micromamba(folder):
    # Importing it starts threads, which no other test should have to live with.
    import rattler

    async def install():
        records = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, folder / "env", cache_dir=folder / "packages", show_progress=False)

    asyncio.run(install())


def create(prefix, *packages):
    with tempfile.TemporaryDirectory() as root:
        places = ["--root-prefix", root, "--prefix", prefix, "--override-channels", "--channel", "conda-forge"]
        run(micromamba(), "create", "--yes", "--no-pyc", *places, *packages)


def python(version):
    """The prefix of a real Python. It works wherever it is mounted."""

    def build(folder):
        create(folder / "env", f"python={version}")
        run(folder / f"env/bin/python{version}", "-m", "compileall", "-q", "-l", folder / f"env/lib/python{version}")

    return cached("python", [version], build) / "env"
