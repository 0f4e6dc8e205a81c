"""A fleet that release 1.0.0 installed, taken over by this one. The tests follow it in the order written."""

import json
import shutil

import pytest
from lab import containers, source
from lab.upgrading import NEW, OLD, drained, loaded, variables

FIRST_RELEASE = "cc8839f"
DAEMON_JSON = '{"log-driver": "json-file",\n "max-concurrent-downloads": 7}\n'
LEDGER = "/var/lib/gpufleet/ledger.json"


def start_first_release(lab, playbook, *arguments, **options):
    tree = source.released(FIRST_RELEASE)
    environment = {"ANSIBLE_CONFIG": str(tree / "ansible.cfg"), "ANSIBLE_COLLECTIONS_PATH": str(tree / "collections")}
    return lab.start_playbook(str(tree / playbook), *arguments, env=environment, **options)


@pytest.fixture(scope="module")
def before(lab):
    """What 1.0.0 has left: reports, a lock file, a bundle, ledgers, and an upgrade that was killed in its swap."""
    containers.publish(lab)
    lab.cuda("10.2.89")
    with_docker = containers.node_options("docker", files={"/etc/docker/daemon.json": DAEMON_JSON})
    with_docker["vars"] = {"gpufleet_components": ["driver", "cuda", "containers"]}
    lab.fleet({"used": with_docker, "cut": {}, "sealed": {"isolated": True}})
    lab.vars.update(gpufleet_components=["driver", "cuda"], nvidia_driver_version=OLD, cuda_version="10.2")
    bundle = {"gpufleet_bundle": str(lab.folder / "bundle"), "bundle_controller": False, "bundle_nodes": ["sealed"]}
    start_first_release(lab, "playbooks/doctor.yml", limit="sealed").wait()
    for playbook, given, limit in (("playbooks/bundle.yml", bundle, None), ("site.yml", None, "used,cut")):
        run = start_first_release(lab, playbook, given, limit=limit).wait()
        assert run.rc == 0, run
    assert "history" not in json.loads((lab.report_dir / "nodes/used.json").read_text()), "this was not release 1.0.0"

    cut = lab.nodes["cut"]
    cut.run("nvidia-smi -pl 200")
    cut.set(pause="files")
    run = start_first_release(lab, "playbooks/upgrade.yml", variables(lab, NEW), limit="cut")
    installer = cut.wait_until_paused(run)
    run.kill()
    cut.run(f"kill -9 {installer}")
    cut.set(pause=None)
    lab.vars["nvidia_driver_version"] = OLD
    lab.nodes["used"].run("echo mine > /usr/local/cuda/notes.txt; docker volume create results")
    shutil.copytree(lab.report_dir, lab.folder / "reports-of-1.0")
    return {"lock": json.loads((lab.folder / ".gpufleet.lock").read_text()), "ledger": lab.nodes["used"].read(LEDGER)}


def test_the_reports_open_whole_and_can_be_planned_again(lab, before):
    old = {path.name: path.read_bytes() for path in (lab.report_dir / "nodes").iterdir()}
    run = lab.playbook("playbooks/doctor.yml", limit="cut")
    assert sorted(run.fleet["nodes"]) == ["cut", "sealed", "used"] and run.fleet["skipped"] == [], run
    assert "upgrade-unfinished" in run.findings("cut") or "upgrade-running" in run.findings("cut"), run
    assert (
        run.node("used")["status"] == "healthy"
        and (lab.report_dir / "nodes/used.json").read_bytes() == old["used.json"]
    )
    lab.playbook("playbooks/plan.yml", {"gpufleet_report_dir": str(lab.folder / "reports-of-1.0")})
    planned = json.loads((lab.folder / "reports-of-1.0/plan/fleet.json").read_text())["nodes"]
    assert [planned[name]["plan"]["driver"]["action"] for name in ("used", "sealed")] == ["keep", "install"]


def test_site_installs_nothing_again_and_the_ledger_loses_nothing(lab, before):
    node, stamps = lab.nodes["used"], "stat -c %Y $(modinfo -n nvidia) /usr/local/cuda/bin/nvcc; pidof dockerd"
    was, asked = node.output(stamps), len(lab.server.requests)
    run = lab.playbook("site.yml", limit="used")
    assert run.rc == 0 and {proof["status"] for proof in run.node("used")["proofs"]} == {"passed"}, run
    assert node.output(stamps) == was and not [path for path in lab.server.requests[asked:] if path.endswith(".run")]
    now = json.loads(node.read(LEDGER))["components"]
    for component, sections in json.loads(before["ledger"])["components"].items():
        for section, entries in sections.items():
            assert set(entries) <= set(now[component][section]), (component, section)
    assert lab.playbook("site.yml", limit="used").recap["used"]["changed"] == 0


def test_the_lock_file_gives_a_new_node_what_its_peers_have(lab, before):
    late = lab.node("late", vars={"nvidia_driver_version": "auto", "cuda_version": "auto"})
    run = lab.playbook("site.yml", limit="late")
    assert run.rc == 0 and (loaded(late), run.node("late")["versions"]["cuda"]) == (OLD, "10.2.89"), run
    locked = json.loads((lab.folder / ".gpufleet.lock").read_text())["nodes"]
    assert {name: locked[name] for name in before["lock"]["nodes"]} == before["lock"]["nodes"]


def test_the_unfinished_upgrade_is_finished_with_the_gpus_settings(lab, before):
    node = lab.nodes["cut"]
    run = lab.playbook("playbooks/upgrade.yml", variables(lab, NEW), limit="cut")
    lab.vars["nvidia_driver_version"] = OLD
    assert run.rc == 0 and loaded(node) == NEW and drained(node)[-1] == "return", run
    assert node.output("nvidia-smi --query-gpu=power.limit --format=csv,noheader") == "200.00 W"
    assert not node.succeeds("test -e /var/lib/gpufleet/upgrade.json")


def test_the_bundle_installs_a_node_that_reaches_nothing(lab, before):
    lab.server.stop()
    run = lab.playbook("site.yml", {"gpufleet_bundle": str(lab.folder / "bundle")}, limit="sealed")
    assert run.rc == 0 and loaded(lab.nodes["sealed"]) == OLD, run


def test_uninstall_gives_the_site_its_own_back(lab, before):
    node = lab.nodes["used"]
    run = lab.playbook("playbooks/uninstall.yml", {"gpufleet_allow_uninstall": True}, limit="used")
    assert run.rc == 0 and not node.succeeds("modinfo nvidia"), run
    assert node.read("/etc/docker/daemon.json") == DAEMON_JSON and node.output("docker volume ls -q") == "results"
    assert node.output("find /usr/local/cuda* -type f") == "/usr/local/cuda-10.2/notes.txt"
