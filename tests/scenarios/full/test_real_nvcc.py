"""The catalog's limits and the proof's program, against NVIDIA's real nvcc from conda-forge. No GPU runs it."""

import re

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.versions import at_least
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import compiled
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from lab import conda, images
from lab.host import cached, podman
from lab.steps import run_steps

PARTS = [
    "nvcc-tools",
    "nvcc-impl",
    "nvcc-dev_linux-64",
    "cudart-dev_linux-64",
    "cudart-static_linux-64",
    "cccl_linux-64",
]
PARTS += ["nvvm-tools", "nvvm-impl", "crt-tools", "crt-dev_linux-64"]
# The suite, its glibc, its default gcc, and an older one.
SYSTEMS = [("bookworm", "2.36", 12, 11), ("trixie", "2.41", 14, 13)]


def toolkit(release):
    """With the links that the runfile's layout has."""

    def build(folder):
        conda.create(folder / "cuda", "--no-deps", *(f"cuda-{part}={release}" for part in PARTS))
        (folder / "cuda/targets/x86_64-linux/nvvm").symlink_to("../../nvvm")

    return cached("nvcc", [release, PARTS], build) / "cuda"


def compiles(image, release):
    argv = compiled._command({"path": "/cuda", "targets": ["7.5", "9.0"]})
    script = 'cat >proof.cu && exec "$@"'
    mount = f"--volume={toolkit(release)}:/cuda:O"
    done = podman(
        "run",
        "--rm",
        "-i",
        "--network=none",
        mount,
        image,
        "sh",
        "-c",
        script,
        "sh",
        *argv,
        input=compiled.SOURCE,
        check=False,
    )
    return done.returncode == 0, done.stderr


@pytest.mark.parametrize("release", ["12.4", "12.9", "13.0"])
@pytest.mark.parametrize(("suite", "glibc", "gcc", "older"), SYSTEMS)
def test_the_catalog_knows_where_nvcc_compiles(release, suite, glibc, gcc, older):
    image = images.derive("compilers", base=images.debian(suite), packages=["g++", f"g++-{older}"])
    limits = Catalog().entry("cuda", release + ".0")
    worked, said = compiles(image, release)
    assert worked == (gcc <= limits["max_gcc"] and at_least(limits["max_glibc"], glibc)), said
    assert ("unsupported GNU version" in said) == (gcc > limits["max_gcc"])


def test_nvcc_uses_the_compiler_that_it_was_given_for_every_step_unless_told_otherwise(own_lab):
    image = images.derive("older-compiler", packages=["g++-11"])
    node = own_lab.node("a", image=image, podman_args=[f"--volume={toolkit('12.9')}:/cuda:O"])
    step = {"gpufleet.stack.cuda_compiler": {"path": "/cuda", "gcc": "/usr/bin/gcc-11"}}
    done = run_steps(own_lab, {"first": step, "again": step})["a"]
    assert (done["first"]["changed"], done["again"]["changed"]) == (True, False)
    node.write("/root/proof.cu", compiled.SOURCE)
    for flags, major in (("", "11"), ("-ccbin /usr/bin/g++-12", "12")):
        said = node.output(f"/cuda/bin/nvcc -v -DCOUNT=1 {flags} proof.cu 2>&1 && readelf -p .comment a.out")
        assert set(re.findall(r"(?:gnu_version=|GCC: \(Debian )(\d\d)", said)) == {major}
