"""V100 nodes: a real JAX without CUDA, and a stand-in for the PyTorch that only its makers' index has."""

import shutil

import pytest
from lab import examples, training
from lab.training import variant_wheel

APPLY = ["--skip-tags", "verify"]
INDEX = f"{training.CU126}/torch"
VERSION = "/opt/gpufleet/envs/t/run python -c 'import torch.version as v; print(v.__version__)'"


@pytest.fixture(scope="module")
def fleet(lab):
    training.offer_variants(lab)
    lab.vars["gpufleet_components"] = ["driver", "pytorch"]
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
    filelock = next(training.wheels(*training.BESIDE_STAND_INS).glob("filelock*"))
    lab.server.add(f"{training.CU126}/filelock/{filelock.name}", filelock)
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


def test_a_plain_jax_is_a_cpu_build_to_its_proof_and_to_doctor(lab):
    mount = f"--volume={training.environment('3.11', ['jax==0.10.*'])}:/opt/gpufleet/envs/jax:ro"
    lab.node("plain", driver="580.178.04", podman_args=[mount])
    (play,) = examples.needing("jax on a gpu", "plain")
    run = lab.playbook([dict(play, roles=[], tasks=play["tasks"][:1])])
    assert "[framework-cpu-build] JAX 0.10" in run.output and "jax[cuda12]==0.10.*" in run.output, run
    asked = {"gpufleet_python_paths": ["/opt/gpufleet/envs/*"]}
    assert "framework-cpu-build" in lab.playbook("playbooks/doctor.yml", asked, limit="plain").findings("plain")
