"""The real PyTorch from its lock on two nodes. The tests follow one fleet, in the order written.

No real framework computes on a simulated GPU, so the proofs pass only with the stand-in cpu_as_gpu.
"""

import shutil
from pathlib import Path

import pytest
import yaml
from lab import examples, training
from lab.host import REPO

APPLY, VERIFY = ["--skip-tags", "verify"], "playbooks/verify.yml"
RUN = "/opt/gpufleet/envs/pytorch/run"
SITE = "/opt/gpufleet/envs/pytorch/lib/python3.11/site-packages"


@pytest.fixture(scope="module")
def fleet(lab):
    training.publish_python(lab, *training.PYTORCH)
    nodes = lab.fleet(
        {"first": {"driver": "580.178.04", "gpus": ["A100"] * 2}, "later": {"driver": "580.178.04", "gpus": ["T4"]}}
    )
    lab.vars.update(yaml.safe_load((REPO / "inventories/pytorch.yml").read_text())["gpu_nodes"]["vars"])
    lab.vars.update(gpufleet_build_cache=str(lab.folder / "builds"), pytorch_interface="eth0")
    # The lab serves one release and one Python.
    lab.vars["gpufleet_environments"] = [{"name": "pytorch", "pytorch": "2.14", "python": "3.11"}]
    run = lab.playbook(examples.of_role("pytorch", "first"))
    assert run.rc == 0, run
    # As for a colleague who has only what was committed.
    shutil.rmtree(lab.folder / "builds")
    lab.server.requests.clear()
    run = lab.playbook("site.yml", args=APPLY)
    assert run.rc == 0 and run.recap["first"]["changed"] == 0, run
    shutil.rmtree(lab.folder / "builds")
    return nodes


def proofs(run, name):
    return {(item["name"], item["status"]) for item in run.node(name)["proofs"] if "pytorch" in item["name"]}


def test_the_second_node_gets_the_same_packages_from_the_lock_and_neither_a_toolkit(lab, fleet):
    (lock,) = (lab.folder / ".gpufleet.lock.d").glob("*.pip.txt")
    assert "\ntorch==2.14.1 --hash=sha256:" in lock.read_text() and "\nnvidia_cudnn_cu13==" in lock.read_text()
    assert not [request for request in lab.server.requests if "repodata" in request]
    first, later = (node.output(f"{RUN} python -m pip list --format=freeze") for node in fleet.values())
    assert first == later and not any(node.succeeds("ls -d /usr/local/cuda*") for node in fleet.values())


def test_a_toolkit_on_the_loaders_path_does_not_shadow_the_wheels(fleet):
    node, load = fleet["first"], "python -c 'import ctypes; ctypes.CDLL(\"libcudnn_graph.so.9\").cudnnGetVersion'"
    node.run("mkdir /opt/toolkit; gcc -shared -xc /dev/null -o /opt/toolkit/libcudnn_graph.so.9")
    assert not node.succeeds(f"LD_LIBRARY_PATH=/opt/toolkit /opt/gpufleet/envs/pytorch/bin/{load}")
    assert node.succeeds(f"LD_LIBRARY_PATH=/opt/toolkit {RUN} {load}")


def test_without_a_real_gpu_the_proof_fails_and_no_all_reduce_is_tried(lab, fleet):
    run = lab.playbook(VERIFY)
    assert run.rc != 0 and proofs(run, "first") == proofs(run, "later") == {("pytorch pytorch", "failed")}, run


def test_the_proofs_pass_and_the_ranks_of_both_nodes_meet(lab, fleet):
    for node in fleet.values():
        node.write(f"{SITE}/cpu_as_gpu.py", Path(training.__file__).with_name("cpu_as_gpu.py"))
        node.write(f"{SITE}/zz.pth", "import cpu_as_gpu\n")
    run = lab.playbook("site.yml")
    assert run.rc == 0 and [recap["changed"] for recap in run.recap.values()] == [0, 0], run
    for name in fleet:
        assert proofs(run, name) == {("pytorch pytorch", "passed"), ("pytorch all-reduce", "passed")}
        assert run.node(name)["proofs"][-1]["detail"] == "The sum over 3 GPUs of first, later is right."


def test_a_busy_gpu_gets_no_rank_and_a_firewall_is_named(lab, fleet):
    pid = fleet["first"].hold_gpu(0)
    fleet["later"].run(f"ip route add prohibit {fleet['first'].address}")
    run = lab.playbook(VERIFY, {"pytorch_all_reduce_timeout": 15})
    for name in fleet:
        message = run.findings(name, "error")["pytorch-all-reduce-failed"]["message"]
        assert f"could not meet the others at {fleet['first'].address}:" in message, run
        assert run.node(name)["proofs"][-1]["ranks"] == 2

    run = lab.playbook(VERIFY, limit="later")
    assert ("pytorch all-reduce", "passed") in proofs(run, "later"), run
    assert "across nodes" in run.findings("later", "error")["proof-failed"]["message"]

    run = lab.playbook(VERIFY, {"pytorch_across_nodes": False})
    assert run.rc == 0 and run.node("later")["proofs"][-1]["detail"] == "The sum over 1 GPUs of later is right.", run
    fleet["first"].run(f"kill {pid}")


def test_the_modules_examples(lab, fleet):
    (play,) = examples.needing("pytorch", "later")
    # The lab has no image with PyTorch.
    play["tasks"] = [task for task in play["tasks"] if "image" not in task["name"]]
    (all_reduce,) = [task for task in play["tasks"] if "gpufleet.stack.pytorch_all_reduce" in task]
    all_reduce["register"] = "steps"
    play["tasks"].append({"ansible.builtin.assert": {"that": "steps.results[-1].proofs[0].status == 'passed'"}})
    run = lab.playbook([play])
    assert run.rc == 0, run


def test_upgrade_refuses_a_driver_that_would_break_it(lab, fleet):
    lab.driver("570.211.01")
    run = lab.playbook("playbooks/upgrade.yml", {"nvidia_driver_version": "570.211.01"}, ["--check"], limit="later")
    assert list(run.findings("later", "error")) == ["driver-change-breaks"], run


def test_uninstall_leaves_only_what_people_added(lab, fleet):
    run = lab.playbook("playbooks/uninstall.yml", {"gpufleet_allow_uninstall": True, "uninstall_components": "pytorch"})
    assert run.rc == 0, run
    left = fleet["later"].output("find /opt/gpufleet -type f -not -name '*.pyc' -printf '%f '")
    assert sorted(left.split()) == ["cpu_as_gpu.py", "zz.pth"]
