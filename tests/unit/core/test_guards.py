"""Each consent and each checksum: refused without it, and done with it."""

import functools
import hashlib
import json
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver import loading
from ansible_collections.gpufleet.stack.plugins.module_utils.components.jupyter import service as jupyter
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import Result
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem, proof
from ansible_collections.gpufleet.stack.plugins.module_utils.sources import inbox
from ansible_collections.gpufleet.stack.plugins.module_utils.system import slurm as scontrol
from ansible_collections.gpufleet.stack.plugins.module_utils.upgrade import holders, slurm, state
from ansible_collections.gpufleet.stack.plugins.modules import built_product, download, jupyter_service
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin import plugin
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin.offer import offer
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin.plugin_objects import daemon_set
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.kubernetes import drain
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from ansible_collections.gpufleet.stack.plugins.plugin_utils.kubernetes import client
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout import waiting
from unit.fake_node import FakeNode, node_of
from unit.planning import accepted, refused

GOOD = b"the real installer"
ARTIFACT = {"name": "x.run", "url": "https://files.example.org/x.run", "sha256": hashlib.sha256(GOOD).hexdigest()}
OURS = {"/var/lib/gpufleet/ledger.json": json.dumps({"format": 1, "components": {"cuda": {}}})}


def outcome(work):
    try:
        work()
    except Problem as problem:
        return problem.finding["id"]
    return "done"


def waited(attempt, consent):
    """As an action waits, with no time for it."""
    action = SimpleNamespace(variables={"inventory_hostname": "n"}, fact=lambda _name: None)
    return outcome(lambda: waiting.until_empty(action, attempt, 0, consent))


@pytest.mark.parametrize("consent", [False, True])
def test_slurm_jobs_are_cancelled_only_with_consent(monkeypatch, consent):
    ran = []

    def answer(argv, *_more):
        ran.append(argv[0])
        return Result(list(argv), 0, "7 train of alice, RUNNING" * (argv[0] == "squeue" and "scancel" not in ran), "")

    monkeypatch.setattr(scontrol, "run", answer)
    monkeypatch.setattr(state, "remember", lambda _key, value: value)
    assert waited(slurm.drain, consent) == ("done" if consent else "drain-timeout")
    assert ("scancel" in ran) is consent


def test_a_worker_whose_controller_has_gone_ends_no_job(monkeypatch):
    attempts = []
    monkeypatch.setattr(waiting.lease.run_identity, "has_ended", lambda _run: bool(attempts))
    assert waited(lambda kill: attempts.append(kill) or {"jobs": ["7"]}, True) == "drain-interrupted"
    assert attempts == [False]


def drained(pod, consent):
    """How the drain ends, and the eviction that it asked for."""
    asked = []

    def answer(arguments, _stdin, _timeout):
        asked.append(" ".join(arguments))
        node = {"kind": "Node", "metadata": {"name": "n"}, "spec": {"unschedulable": True}}
        return Result(["kubectl"], 0, json.dumps({"kind": "List", "items": [pod if "pods" in arguments else node]}), "")

    kubectl = client.Kubectl(answer, "on cp", False)
    ended = waited(lambda kill: {"jobs": drain.drain(kubectl, "n", kill, consent, [])}, consent)
    return ended, "".join(line for line in asked if "drain" in line.split())


@pytest.mark.parametrize("consent", [False, True])
def test_kubernetes_jobs_and_empty_dirs_go_only_with_consent(consent):
    job = {"kind": "Pod", "metadata": {"name": "train", "namespace": "a"}, "spec": {}}
    ended, eviction = drained(job, consent)
    assert (ended, bool(eviction)) == (("done", True) if consent else ("drain-timeout", False))
    job["metadata"]["ownerReferences"] = [{"kind": "ReplicaSet"}]
    assert ("--delete-emptydir-data" in drained(job, consent)[1]) is consent


@pytest.mark.parametrize("consent", [False, True])
def test_gpu_processes_are_killed_only_with_consent(monkeypatch, tmp_path, consent):
    editing = state.editing
    monkeypatch.setattr(state, "editing", lambda: editing(str(tmp_path / "upgrade.json")))
    monkeypatch.setattr(holders, "is_active", lambda _unit: False)
    monkeypatch.setattr(holders.gpu_settings, "read", list)
    with subprocess.Popen(["sleep", "60"]) as job:
        holder = {"pid": job.pid, "name": "train", "unit": None, "is_agent": False, "in_pod": False}
        monkeypatch.setattr(holders, "_holders", lambda *_pods: [holder] if job.poll() is None else [])
        try:
            assert waited(lambda kill: holders.release([], kill), consent) == ("done" if consent else "drain-timeout")
            assert (job.poll() is not None) is consent
        finally:
            job.kill()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(download, "DOWNLOADS", str(tmp_path / "downloads"))
    (tmp_path / "downloads").mkdir()
    return tmp_path


def sent(cache, content):
    (cache / "inbox/task").mkdir(parents=True)
    (cache / "inbox/task/x.run").write_bytes(content)
    return inbox.Inbox({"id": "task", "owner": 0, "names": []})


@pytest.mark.parametrize("cached", [GOOD, b"tampered"])
def test_a_cached_file_is_used_only_with_the_right_sum(cache, cached):
    (cache / "downloads/x.run").write_bytes(cached)
    assert download.download({"artifact": ARTIFACT}, False, sent(cache, GOOD))["changed"] is (cached != GOOD)
    assert (cache / "downloads/x.run").read_bytes() == GOOD


def test_a_file_from_the_controller_is_checked_too(cache):
    arrived = sent(cache, b"tampered")
    assert outcome(lambda: download.download({"artifact": ARTIFACT}, False, arrived)) == "checksum-mismatch"
    assert list((cache / "downloads").iterdir()) == []


def test_a_built_product_is_checked_before_it_is_unpacked(cache, monkeypatch):
    monkeypatch.setattr(built_product, "Changes", lambda *_arguments: pytest.fail("it went on to unpack"))
    manifest = {"name": "build", "file": "x.run", "sha256": ARTIFACT["sha256"]}
    params, arrived = (
        {"manifest": manifest, "prefix": str(cache / "tree"), "component": "openmpi"},
        sent(cache, b"tampered"),
    )
    assert outcome(lambda: built_product.apply(params, False, arrived)) == "checksum-mismatch"


def test_uninstall_needs_consent():
    node = node_of(driver="580.196.07", files=OURS)
    refused(node, "uninstall-not-allowed", purpose="uninstall")
    assert accepted(node, purpose="uninstall", gpufleet_allow_uninstall=True)["uninstall"]["components"] == ["cuda"]


def test_site_goes_to_an_older_driver_only_with_consent():
    node, older = node_of(driver="580.196.07"), {"nvidia_driver_version": "580.178.04"}
    refused(node, "driver-downgrade", **older)
    assert accepted(node, nvidia_driver_allow_downgrade=True, **older)["driver"]["version"] == "580.178.04"


def test_a_driver_that_cannot_drive_the_gpu_is_repaired_with_an_older_one(tmp_path):
    node = FakeNode(tmp_path, gpus=[{"model": "V100", "bound": None}])
    node.install_driver("595.91.07")
    assert accepted(node.node())["driver"]["version"].startswith("580.")


@pytest.mark.parametrize("consent", [False, True])
def test_a_reboot_is_tried_only_with_consent(play, consent):
    task = {
        "include_role": {"name": "gpufleet.stack.nvidia_driver", "tasks_from": "reboot", "rolespec_validate": False}
    }
    variables = {
        "gpufleet_plan": {"settings": {"gpufleet_allow_reboot": consent, "gpufleet_reboot_timeout": 1}},
        "_nvidia_driver_reboot_reason": {"id": "reboot-required", "message": "The module is stuck."},
    }
    output = play([task], "node", vars=variables).stdout
    assert ("UNREACHABLE" in output, "[reboot-required]" in output) == (consent, not consent), output


def swapped_sides(tasks):
    for task in tasks:
        if task.get("ansible.builtin.include_tasks") == "swap.yml":
            yield task["vars"]["_upgrade_side"]
        yield from swapped_sides(task.get("block", ()))


@pytest.mark.parametrize(("file", "side"), [("drain_to_return.yml", "new"), ("roll_back.yml", "old")])
def test_a_rollback_swaps_to_the_old_driver(file, side):
    assert list(swapped_sides(yaml.safe_load((ROOT / "roles/upgrade/tasks" / file).read_text()))) == [side]


def test_a_burn_in_and_a_recount_need_a_drained_node(monkeypatch):
    for shown, ends in (("State=IDLE", "node-not-drained"), ("State=IDLE+DRAIN", "done")):
        monkeypatch.setattr(scontrol, "run", lambda argv, *_more, shown=shown: Result(list(argv), 0, shown, ""))
        assert outcome(slurm.require_drained) == ends
    node = {"kind": "Node", "metadata": {"name": "n"}, "spec": {}, "status": {"allocatable": {"nvidia.com/gpu": "1"}}}
    kubectl = client.Kubectl(lambda *_call: Result(["kubectl"], 0, json.dumps(node), ""), "on cp", False)
    assert outcome(lambda: drain.require_cordon(kubectl, "n")) == "node-not-drained"
    wanted = ALL.read_settings({"k8s_device_plugin_replicas": 4})
    sliced = offer(node_of(driver="580.196.07"), wanted)
    job = {
        "metadata": {"name": "train", "namespace": "a"},
        "spec": {"containers": [{"resources": {"limits": {"nvidia.com/gpu": 1}}}]},
    }
    for pods, ends in (([job], "node-not-drained"), ([], "done")):
        recount = functools.partial(
            plugin._refuse_recount_under_jobs, node, pods, sliced, daemon_set(sliced, wanted, False, "variable")
        )
        assert outcome(recount) == ends


@pytest.mark.parametrize("ours", [False, True])
def test_jupyters_token_goes_only_to_our_own_server(monkeypatch, ours):
    sent = []
    published = Result([], 0, "127.0.0.1:8888\n", "") if ours else Result([], 1, "", "no such container")
    monkeypatch.setattr(jupyter.commands, "run", lambda *_call: published)
    monkeypatch.setattr(jupyter, "running_fingerprint", lambda _engine: "abc")
    monkeypatch.setattr(jupyter, "stored_token", lambda: "the-token")
    monkeypatch.setattr(jupyter, "status_of", lambda _service, token: sent.append(token) or (200 if token else 403))
    service = {"engine": "podman", "address": "127.0.0.1", "port": 8888}
    assert outcome(lambda: jupyter_service.prove(service, 0)) == ("done" if ours else "jupyter-failed")
    assert ("the-token" in sent) is ours


def test_a_gpu_that_was_busy_after_a_swap_stops_the_node(play):
    busy = {"gpufleet.stack.record": {"result": {"proofs": [proof("host", "GPU-1", "busy", "In use by serve.")]}}}
    output = play([busy, {"gpufleet.stack.require_proofs": {"none": "busy"}}], "node").stdout
    assert "[proof-busy]" in output, output


def test_modules_are_unloaded_from_the_top_of_the_stack(tmp_path):
    for module, above in {
        "nvidia": ["gdrdrv", "nvidia_modeset"],
        "nvidia_modeset": ["nvidia_drm"],
        "gdrdrv": [],
        "nvidia_drm": [],
    }.items():
        for path in ["", *above]:
            (tmp_path / module / "holders" / path).mkdir(parents=True)
    assert loading.stacked_modules(str(tmp_path)) == ["gdrdrv", "nvidia_drm", "nvidia_modeset", "nvidia"]
