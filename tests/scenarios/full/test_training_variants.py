"""V100 nodes: the real JAX, and a stand-in for the PyTorch that only its makers' index has."""

import shutil

import pytest
from lab import examples, training
from lab.training import variant_wheel

APPLY = ["--skip-tags", "verify"]
INDEX = "https://download.pytorch.org/whl/cu126/torch"
CU126 = "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90"
VERSION = "/opt/gpufleet/envs/t/run python -c 'import torch.version as v; print(v.__version__)'"


@pytest.fixture(scope="module")
def fleet(lab):
    training.publish_python(lab, "3.11", ["filelock", "numpy"])
    own = variant_wheel.wheel(lab.folder, "2.14.1+cu126", "12.6", CU126)
    lab.server.add(f"{INDEX}/{own.name}", own)
    # pip would prefer this one, if it saw both indexes.
    usual = variant_wheel.wheel(lab.folder, "2.14.2", "13.0", "sm_75 sm_80")
    lab.server.add(training.address_of(usual), usual)
    lab.vars.update(
        gpufleet_components=["driver", "pytorch"],
        gpufleet_environments=[{"name": "t", "pytorch": "auto", "python": "3.11"}],
        gpufleet_build_cache=str(lab.folder / "builds"),
    )
    return lab.fleet({name: {"driver": "580.178.04"} for name in ("first", "later")})


def test_the_variant_comes_from_its_own_index_at_first_and_from_the_lock(lab, fleet):
    for name, node in fleet.items():
        run = lab.playbook("site.yml", args=APPLY, limit=name)
        assert run.rc == 0 and node.output(VERSION) == "2.14.1+cu126", run
        shutil.rmtree(lab.folder / "builds")


def test_one_that_fails_its_proof_does_not_take_the_place_of_the_one_in_use(lab, fleet):
    before = fleet["first"].output("readlink /opt/gpufleet/envs/t")
    other = [{"name": "t", "pytorch": "auto", "packages": ["filelock"]}]
    run = lab.playbook("site.yml", {"gpufleet_environments": other}, APPLY, limit="first")
    assert "t stays as it was" in run.findings("first", "error")["framework-check-failed"]["message"], run
    assert fleet["first"].output("readlink /opt/gpufleet/envs/t") == before


def test_an_index_that_serves_another_build_under_the_name_is_caught(lab, fleet):
    wrong = variant_wheel.wheel(lab.folder, "2.13.0+cu126", None, "")
    lab.server.add(f"{INDEX}/{wrong.name}", wrong)
    other = [{"name": "u", "pytorch": "2.13", "python": "3.11"}]
    run = lab.playbook("site.yml", {"gpufleet_environments": other}, APPLY, limit="first")
    assert "not the variant cu126" in run.findings("first", "error")["environment-build-failed"]["message"], run


def test_doctor_reads_a_users_environment_and_its_command_mends_it(lab, fleet):
    node, home = fleet["later"], "/home/ann b/.venv"
    node.run(f"/opt/gpufleet/envs/t/bin/python -m venv '{home}'; mkdir -p /home/bob/.venv")
    node.write("/etc/pip.conf", f"[global]\ntrusted-host = {lab.gateway}\n")
    for name, text in variant_wheel.files("2.14.2", "13.0", "sm_75 sm_80").items():
        node.write(f"/tmp/files/{name}", text)
    node.write("/tmp/files/torch-2.14.2.dist-info/RECORD", "torch/version.py,,\ntorch-2.14.2.dist-info/RECORD,,\n")
    node.write("/tmp/files/planted.pth", "import os; os.system('touch /tmp/planted')\n")
    node.run(f"cp -r /tmp/files/. '{home}/lib/python3.11/site-packages'; touch /home/bob/.venv/pyvenv.cfg")
    filelock = next(training.wheels("3.11", ["filelock", "numpy"]).glob("filelock*"))
    lab.server.add(f"{INDEX.removesuffix('torch')}filelock/{filelock.name}", filelock)
    asked = {
        "gpufleet_python_paths": "/home/*/.venv",
        "pytorch_index_url": f"{lab.server.url}/download.pytorch.org/whl",
    }

    run = lab.playbook("playbooks/doctor.yml", asked, limit="later")
    fault = run.findings("later", "warning")["framework-gpu-not-covered"]
    assert home in fault["message"] and not node.succeeds("test -e /tmp/planted"), run
    assert "/home/bob/.venv" in run.findings("later", "warning")["not-checked"]["message"]

    node.run(fault["fix"].removeprefix("Run: "))
    assert "framework-gpu-not-covered" not in lab.playbook("playbooks/doctor.yml", asked, limit="later").findings(
        "later"
    )


def test_the_real_jax_gets_a_cudnn_that_knows_the_v100_and_its_faults_are_told_apart(lab, fleet):
    node, jax = fleet["first"], {"gpufleet_environments": [{"name": "jax", "jax": "auto", "python": "3.11"}]}
    training.publish_python(lab, *training.JAX)
    run = lab.playbook(examples.of_role("jax", "first"), jax)
    assert run.rc == 0, run
    shutil.rmtree(lab.folder / "builds")
    assert "nvidia-cudnn-cu12<=9.10.2.21" in node.read("/opt/gpufleet/envs/jax/constraints.txt")
    node.run("/opt/gpufleet/envs/jax/run pip uninstall --yes jax-cuda12-plugin jax-cuda12-pjrt")

    run = lab.playbook("playbooks/verify.yml", jax | {"gpufleet_components": ["jax"]}, limit="first")
    assert "'jax[cuda12]==0.10.*'" in run.findings("first", "error")["framework-cpu-build"]["fix"], run
    (play,) = examples.needing("jax on a gpu", "first")
    run = lab.playbook([dict(play, roles=[], tasks=play["tasks"][:1])])
    assert "[framework-cpu-build] JAX 0.10" in run.output and "'jax[cuda12]==0.10.*'" in run.output, run
