"""Harm that needs a node of its own to show: a shared home, a service that takes the GPUs, secrets, a user's play."""

import base64
import re

import pytest
import yaml
from lab import containers
from lab.host import REPO
from lab.upgrading import BAD, NEW, OLD, loaded, upgrade

DRIVER = {"gpufleet_components": ["driver"]}
WORKING = {"gpus": ["H100"], "driver": OLD}
KEYS = "/home/trainer/.ssh/authorized_keys"
SERVING = """[Service]
ExecStartPre=/usr/bin/nvidia-modprobe -u -c0
ExecStart=/bin/sh -c 'exec 3</dev/nvidia0 4</dev/nvidiactl 5</dev/nvidia-uvm; exec sleep 86400'
ExecStartPost=/bin/sh -c 'sleep 1; labgpu set {}'
"""


def test_a_service_returns_only_after_the_proof_and_so_cannot_hide_a_bad_driver(own_lab):
    own_lab.driver(BAD, fault="wrong")
    node = own_lab.node("a", **WORKING, files={"/etc/systemd/system/serving.service": SERVING})
    node.run("nvidia-smi -L; systemctl start serving")
    run = upgrade(own_lab, BAD, gpufleet_upgrade_stop_services=["serving"])
    assert "upgrade-rolled-back" in run.findings("a", "error") and loaded(node) == OLD, run
    assert node.succeeds("systemctl is-active serving")


def test_site_finishes_its_own_swap_after_a_kill_and_then_changes_nothing(own_lab):
    node, wanted = own_lab.node("a", **WORKING), DRIVER | {"nvidia_driver_version": NEW}
    node.run("nvidia-smi -pm 1; nvidia-smi -pl 400")
    node.set(pause="files")
    first = own_lab.start_playbook("site.yml", wanted)
    node.wait_until_paused(first)
    first.kill()
    node.set(pause=None)
    run = own_lab.playbook("site.yml", wanted)
    assert run.node("a")["status"] == "healthy" and loaded(node) == NEW, run
    assert node.output("nvidia-smi --query-gpu=power.limit --format=csv,noheader") == "400.00 W"
    assert own_lab.playbook("site.yml", wanted).recap["a"]["changed"] == 0


def test_the_manuals_play_reports_a_failed_proof_and_keeps_the_users_variables(own_lab):
    nodes = own_lab.fleet({name: WORKING | {"cuda": "13.0.2"} for name in ("bad", "good")})
    nodes["bad"].set(gpu=0, fault="wrong")
    section = (REPO / "docs/first-fleet.md").read_text().partition("## Roles in your own playbook")[2]
    (play,) = yaml.safe_load(re.search(r"```yaml\n(.*?)```", section, re.DOTALL)[1])
    alone = own_lab.playbook([play], limit="bad")
    assert alone.rc != 0 and "gpu-wrong-result" in alone.findings("bad", "error"), alone
    own_lab.vars.update(cuda="mine", nvidia_driver="mine", gpu_node="mine")
    kept = "cuda == nvidia_driver == gpu_node == 'mine' and ansible_facts.cuda.default == '13.0.2'"
    both = own_lab.playbook([play | {"tasks": [{"assert": {"that": kept}}]}])
    assert [both.recap[name]["failed"] for name in ("bad", "good")] == [1, 0], both
    assert list(both.findings("bad", "error")) == ["gpu-wrong-result"]
    own_lab.vars["cuda_verison"] = "13.0"
    nodes["good"].log("NVRM: Xid (PCI:0000:1a:00): 79, pid=1, GPU has fallen off the bus.")
    seen = own_lab.playbook("playbooks/doctor.yml")
    assert set(seen.findings("good", "error")) == {"setting-invalid", "gpu-off-bus"}
    assert set(seen.findings("bad", "error")) == {"setting-invalid", "proof-failed"}


def test_no_secret_is_in_the_verbose_log_the_report_or_the_journal(own_lab):
    lab, token = own_lab, "s3cr3tvalue"
    table = '[plugins."io.containerd.grpc.v1.cri".registry.configs."r.example.org".auth]'
    config = f'version = 2\n{table}\npassword = "hunter2"\n'
    containers.publish(lab)
    node = lab.node(
        "a", driver=OLD, **containers.node_options("containerd", files={"/etc/containerd/config.toml": config})
    )
    lab.catalog["cuda"]["12.9.1"]["files"]["x86_64"]["url"] += f"?token={token}"
    lab.catalog["cuda"]["12.8.1"] = {"files": {"x86_64": {"url": f"{lab.server.url}/expired.run?token={token}"}}}
    wanted = {"gpufleet_components": ["cuda", "containers"], "cuda_version": "12.9.1"}
    good = lab.playbook("site.yml", wanted, args=["-vvv", "--diff"])
    expired = lab.playbook("site.yml", wanted | {"cuda_version": "12.8.1"}, args=["-vvv"])
    assert good.rc == 0 and "download-failed" in expired.findings("a"), good
    assert f"token={token}" in lab.server.queries
    said = good.output + expired.output + "".join(path.read_text() for path in lab.report_dir.rglob("*.*"))
    assert token not in said + node.output("journalctl --all") and "hunter2" not in said
    assert not any(b"hunter2" in base64.b64decode(text) for text in re.findall(r'"base64": "([\w+/=]+)"', said))


@pytest.mark.parametrize("shared", [True, False])
def test_uninstall_takes_from_a_shared_home_only_its_own_key(own_lab, shared):
    lab, home = own_lab, own_lab.folder / "home"
    home.mkdir()
    nodes = lab.fleet({name: WORKING | {"podman_args": [f"--volume={home}:/home"] * shared} for name in "ab"})
    for node in nodes.values():
        node.run("useradd -m -u 2000 trainer")
    plan = {
        "settings": {"horovod_user": "trainer", "horovod_ssh_trust": True, "gpufleet_ignore_gpus": []},
        "openmpi": {"interface": None},
    }
    tasks = [
        {"gpufleet.stack.examine": {}},
        {"ansible.builtin.set_fact": {"gpufleet_run": {"plan": plan}, "cacheable": True}},
        *({"gpufleet.stack.mpi_peers": {"step": step}} for step in ("introduce", "write")),
    ]
    assert lab.playbook([{"hosts": "all", "gather_facts": False, "tasks": tasks}], DRIVER).rc == 0
    consent = {"gpufleet_allow_uninstall": True, "uninstall_components": "horovod"}
    assert lab.playbook("playbooks/uninstall.yml", consent, ["--skip-tags", "horovod"]).rc == 0
    assert nodes["a"].read(KEYS).count("gpufleet-mpi") == 2
    assert lab.playbook("playbooks/uninstall.yml", consent, limit="a").rc == 0
    assert [node.read(KEYS).count("gpufleet-mpi") for node in nodes.values()] == ([1, 1] if shared else [0, 2])
    assert lab.playbook("playbooks/uninstall.yml", consent, limit="b").rc == 0
    assert nodes["b"].output("cat /home/trainer/.ssh/*") == ""
