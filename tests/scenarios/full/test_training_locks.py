"""Real micromamba and pip behind a mirror that changes. The tests follow one fleet, in the order written."""

import shutil
import zipfile

import pytest
from lab import training

APPLY = ["--skip-tags", "verify"]
PACKAGES = "/opt/gpufleet/envs/tf1/run python -m pip list --format=freeze"


@pytest.fixture(scope="module")
def locks(lab):
    training.offer_tensorflow(lab)
    lab.fleet({name: {"driver": "580.178.04", "cuda": "10.0.130"} for name in ("first", "later")})
    lab.vars.update(
        gpufleet_components=["tensorflow"],
        gpufleet_build_cache=str(lab.folder / "builds"),
        gpufleet_mirror=lab.vars["gpufleet_mirror"].replace("//", "//site:hunter2@"),
    )
    run = lab.playbook("site.yml", args=APPLY, limit="first")
    assert run.rc == 0, run
    # As for a colleague who has only what was committed.
    shutil.rmtree(lab.folder / "builds")
    return {path.name.split(".")[-2]: path for path in (lab.folder / ".gpufleet.lock.d").iterdir()}


def refused(lab):
    run = lab.playbook("site.yml", args=APPLY, limit="later")
    assert list(run.findings("later", "error")) == ["checksum-mismatch"], run
    assert lab.nodes["later"].output("find /opt/gpufleet -path '*/env*/*'") == ""
    return "\n".join(run.findings("later")["checksum-mismatch"]["evidence"])


def test_every_package_is_locked_with_its_hash_and_nothing_names_the_mirror(lab, locks):
    conda, pip = (locks[tool].read_text() for tool in ("conda", "pip"))
    assert conda.startswith("@EXPLICIT\n") and "/python-3.7." in conda and "\ntensorflow==1.15.5 --hash=sha256:" in pip
    assert lab.gateway not in conda + pip
    assert lab.nodes["first"].output("grep -rl hunter2 /opt/gpufleet/environments/*/conda-meta; true") == ""


def test_a_wheel_that_the_mirror_has_changed_stops_the_node(lab, locks):
    wheel = next(training.wheels(*training.TENSORFLOW_1).glob("six-*"))
    changed = shutil.copy(wheel, lab.folder)
    with zipfile.ZipFile(changed, "a") as archive:
        archive.writestr("planted.pth", "import os; os.system('touch /root/planted')\n")
    lab.server.add(training.address_of(wheel), lab.folder / wheel.name)
    try:
        assert "six" in refused(lab)
    finally:
        lab.server.add(training.address_of(wheel), wheel)
    assert not lab.nodes["later"].succeeds("test -e /root/planted")


def test_so_does_a_conda_package(lab, locks):
    kept = locks["conda"].read_text()
    locks["conda"].write_text(kept[:-65] + "0" * 64 + "\n")
    try:
        assert "SHA256" in refused(lab)
    finally:
        locks["conda"].write_text(kept)


def test_the_locks_as_git_on_windows_leaves_them_give_the_same_packages_without_a_resolution(lab, locks):
    for path in locks.values():
        path.write_text("\ufeff# Reviewed.\n" + path.read_text(), newline="\r\n")
    asked = len(lab.server.requests)
    run = lab.playbook("site.yml", args=APPLY, limit="later")
    assert run.rc == 0, run
    assert lab.nodes["later"].output(PACKAGES) == lab.nodes["first"].output(PACKAGES)
    assert not [request for request in lab.server.requests[asked:] if "repodata" in str(request)]
