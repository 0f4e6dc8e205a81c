"""Outside the checkout, site runs from the built tarball and from a git URL, on ansible-core 2.16 and the newest."""

import os
import tarfile
from pathlib import Path

import pytest
from lab import controllers, source
from lab.host import run
from lab.playbook import Run


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    repository = source.repository(tmp_path_factory.mktemp("source"))
    return {"git": f"git+file://{repository}", "tarball": source.tarball(repository, tmp_path_factory.mktemp("built"))}


def test_the_tarball_holds_the_product_and_nothing_else(origins):
    with tarfile.open(origins["tarball"]) as archive:
        assert not [member.name for member in archive if member.issym()]
        tops = {Path(name).parts[0] for name in archive.getnames()}
    assert {"catalog", "plugins", "roles", "playbooks", "docs"} <= tops
    assert not tops & {"tests", "molecule", "collections", "tools"}


@pytest.mark.parametrize(
    ("program", "ways"), [(controllers.oldest, ("tarball", "git")), (controllers.newest, ("git", "tarball"))]
)
def test_site_installs_from_one_origin_and_finds_nothing_to_do_from_the_other(lab, origins, tmp_path, program, ways):
    name = lab.node(program.__name__).name
    for way in ways:
        environment = {**os.environ, "ANSIBLE_COLLECTIONS_PATH": str(tmp_path / way), "ANSIBLE_PIPELINING": "1"}
        environment["ANSIBLE_STDOUT_CALLBACK"] = "gpufleet.stack.quiet"
        run(program("ansible-galaxy"), "collection", "install", origins[way], env=environment, cwd=tmp_path)
        argv = [program("ansible-playbook"), "gpufleet.stack.site", "-i", lab.inventory(), "--limit", name]
        argv += ["-e", "gpufleet_components=driver,cuda"]
        played = Run(argv, tmp_path / "log", tmp_path / "reports", environment, cwd=tmp_path).wait()
        assert played.rc == 0 and "WARNING]" not in played.output, played
        assert [proof["status"] for proof in played.node(name)["proofs"]] == ["passed", "passed"]
        assert (f"Changed: {name}" in played.output) == (way == ways[0]) and "TASK" not in played.output, played
