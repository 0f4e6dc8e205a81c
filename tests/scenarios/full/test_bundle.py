"""doctor, bundle and site for a node that can reach nothing but the controller."""

import json
import shutil
import subprocess
import sys
import tarfile

import pytest
from lab import containers, images

PLATFORM = "debian-12-x86_64"


def make_bundle(lab, folder, **variables):
    """Afterwards the download server and the builder are gone."""
    doctor = lab.playbook("playbooks/doctor.yml")
    assert doctor.fleet, doctor
    wanted = {"gpufleet_bundle": str(folder), "bundle_builders": {PLATFORM: "builder"}, **variables}
    builder = lab.nodes["builder"]
    before = builder.snapshot("/etc /var/lib/apt /var/lib/dpkg /var/cache/apt /var/tmp")
    made = lab.playbook("playbooks/bundle.yml", wanted)
    assert made.rc == 0, made
    assert builder.snapshot("/etc /var/lib/apt /var/lib/dpkg /var/cache/apt /var/tmp") == before
    builder.remove()
    lab.server.stop()
    return {"gpufleet_bundle": str(folder)}


def assert_proved(run, name):
    assert run.rc == 0, run
    proofs = run.node(name)["proofs"]
    assert {proof["status"] for proof in proofs} == {"passed"} and len({proof["name"] for proof in proofs}) == 3, proofs


@pytest.fixture(scope="module")
def sealed(lab):
    """The node has Docker and the build tools; the full test below starts without them."""
    containers.publish(lab)
    builder = {"groups": ["builders"], "files": {"/etc/apt/sources.list": ""}}
    options = {"isolated": True, "headers": "missing", **containers.node_options("docker")}
    node = lab.fleet({"sealed": options, "builder": builder})["sealed"]
    return node, make_bundle(lab, lab.folder / "bundle", bundle_controller=False)


def test_what_is_missing_or_changed_is_listed_before_any_change(lab, sealed):
    node, _variables = sealed
    spoilt = shutil.copytree(lab.folder / "bundle", lab.folder / "spoilt")
    installer = next(spoilt.glob("files/*/NVIDIA-*.run"))
    installer.write_bytes(installer.read_bytes()[:-1] + b"?")
    next(spoilt.glob("packages/*/libnvidia-container1_*")).unlink()
    before = node.snapshot()
    run = lab.playbook("site.yml", {"gpufleet_bundle": str(spoilt), "nvidia_container_toolkit_version": "1.19.1"})
    errors = run.findings("sealed", "error")
    assert set(errors) == {"bundle-changed", "bundle-incomplete"}, run
    assert errors["bundle-changed"]["evidence"] == [str(installer.relative_to(spoilt))]
    missing = "\n".join(errors["bundle-incomplete"]["evidence"])
    assert "libnvidia-container1_1.20.0" in missing and "package nvidia-container-toolkit=1.19.1" in missing
    assert node.snapshot() == before


def test_a_node_that_reaches_nothing_converges_from_the_bundle(lab, sealed):
    node, variables = sealed
    assert_proved(lab.playbook("site.yml", variables), "sealed")
    assert node.output("find /etc/apt /var/cache/gpufleet -name 'gpufleet-*' -o -name inbox") == ""
    again = lab.playbook("site.yml", variables)
    assert again.rc == 0 and again.recap["sealed"]["changed"] == 0, again


def test_uninstalling_leaves_the_sites_engine_as_it_was(lab, sealed):
    node, variables = sealed
    node.run("docker volume create results && test -e /etc/docker/daemon.json")
    run = lab.playbook("playbooks/uninstall.yml", {**variables, "gpufleet_allow_uninstall": True})
    assert (run.rc, set(run.findings("sealed", "warning"))) == (0, {"driver-missing", "runtime-not-registered"}), run
    assert "nvidia" not in node.output("docker info --format '{{json .Runtimes}}'")
    assert node.output("docker volume ls -q; docker images -q") == "results"
    leftovers = "find /etc /opt /usr/local /var/{lib,cache,backups} /run/cdi -maxdepth 4 | grep -E 'gpufleet|nvidia'"
    assert node.run(leftovers, check=False).stdout == ""


def test_a_bare_node_and_a_new_controller_need_only_the_bundle(own_lab, tmp_path):
    lab, folder = own_lab, tmp_path / "bundle"
    containers.publish(lab)
    options = {"isolated": True, "headers": "missing", **containers.node_options(base=images.bare())}
    node = lab.fleet({"bare": options, "builder": {"groups": ["builders"], "image": images.bare()}})["bare"]
    before = node.output("dpkg-query -W -f '${Package}\\n'")
    variables = make_bundle(lab, folder)
    assert json.loads((folder / "manifest.json").read_text())["format"] == 1

    tools, offline = tmp_path / "venv/bin", ["--no-index", "--find-links", folder / "controller/wheels"]
    (collection,) = folder.glob("controller/gpufleet-stack-*.tar.gz")
    for command in (
        [sys.executable, "-m", "venv", tools.parent],
        [tools / "pip", "install", *offline, "--requirement", folder / "controller/requirements.txt"],
        [tools / "ansible-galaxy", "collection", "install", "--offline", "-p", tmp_path / "installed", collection],
    ):
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True, cwd=tmp_path)
    with tarfile.open(collection) as archive:
        assert "playbooks/site.yml" in archive.getnames()
    inside = {"program": tools / "ansible-playbook", "env": {"ANSIBLE_COLLECTIONS_PATH": str(tmp_path / "installed")}}
    assert_proved(lab.playbook("gpufleet.stack.site", variables, timeout=3600, **inside), "bare")

    node.run("docker volume create results")
    removed = lab.playbook("gpufleet.stack.uninstall", {"gpufleet_allow_uninstall": True}, **inside)
    assert removed.rc == 0, removed
    assert node.output("dpkg-query -W -f '${db:Status-Status} ${Package}\\n' | sed -n 's/^installed //p'") == before
    assert node.succeeds("test -d /var/lib/docker/volumes/results")
