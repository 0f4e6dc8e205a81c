"""The lease, and the readers and writers of an upgrade's steps."""

import os

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver import gpu_settings
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import Result
from ansible_collections.gpufleet.stack.plugins.module_utils.system import slurm as scontrol
from ansible_collections.gpufleet.stack.plugins.module_utils.upgrade import holders, slurm, staging, state
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.kubernetes.drain import is_job
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import run_identity


def owner(name, lease=60):
    return {"id": name, "controller": "ops", "lease": lease}


def test_a_lease_keeps_others_out_until_it_ends_or_is_taken(tmp_path):
    path = str(tmp_path / "upgrade.json")
    state.advance(owner("first"), "claimed", None, None, path)
    assert state.advance(owner("second"), "claimed", None, None, path)["holder"]["id"] == "first"
    assert state.advance(owner("second", -1), "claimed", None, "first", path)["holder"] is None
    assert state.advance(owner("second", -1), "renewed", None, None, path)["lapsed"]
    assert state.advance(owner("third"), "claimed", None, None, path)["holder"] is None
    state.advance(owner("second"), "released", None, None, path)
    assert state.read(path)["owner"]["id"] == "third"


def test_a_run_that_lost_its_lease_takes_no_step_also_when_the_other_has_left(tmp_path):
    path = str(tmp_path / "upgrade.json")
    for name, step, taken in (("first", "claimed", None), ("second", "claimed", "first"), ("second", "released", None)):
        state.advance(owner(name), step, None, taken, path)
    assert state.advance(owner("first"), "swapping", {}, None, path) == {"lost": True}
    assert not os.path.exists(path)


def holder(name, unit=None):
    return {"pid": 7, "name": name, "unit": unit, "is_agent": False, "in_pod": False}


@pytest.mark.parametrize(
    ("active", "jobs"), [("docker.dcgm-exporter", ["train"]), ("slurmd", ["dcgm-exporter", "train"])]
)
def test_an_exporter_in_a_container_is_no_job_if_a_listed_unit_can_stop_it(monkeypatch, active, jobs):
    monkeypatch.setattr(holders, "is_active", lambda unit: unit == active)
    found = holders._jobs([holder("dcgm-exporter"), holder("train")], ["docker.dcgm-exporter", "slurmd"])
    assert [item["name"] for item in found] == jobs


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("IDLE+DRAIN+INVALID_REG\n Reason=Low RealMemory", ["restart slurmd", "RESUME"]),
        ("IDLE+DRAIN\n Reason=gres/gpu count reported lower than configured (0 < 7)", ["RESUME"]),
        ("IDLE+DRAIN\n Reason=bad fan", ["upgrade-left-drained"]),
        ("IDLE+POWER_DOWN\n Reason=gpufleet upgrade", []),
    ],
)
def test_slurm_gets_the_node_back_or_the_report_says_why_not(monkeypatch, shown, expected):
    ran = []

    def answer(argv, *_more):
        ran.append(" ".join(argv))
        text = shown.replace("+INVALID_REG", "") if "systemctl restart slurmd" in ran else shown
        return Result(list(argv), 0, f"State={text}" if "node" in argv else "", "")

    monkeypatch.setattr(slurm, "run", answer)
    monkeypatch.setattr(scontrol, "run", answer)
    monkeypatch.setattr(state, "read", lambda: {"slurm_was_drained": False})
    said = str(slurm.resume()) + "\n".join(ran)
    assert [words for words in ("restart slurmd", "RESUME", "upgrade-left-drained") if words in said] == expected


def test_only_a_run_on_this_machine_is_known_to_have_ended():
    machine, pid, _started = run_identity.this_run().rsplit("/", 2)
    assert not run_identity.has_ended(run_identity.this_run())
    assert run_identity.has_ended(f"{machine}/{pid}/1")
    assert not run_identity.has_ended(f"elsewhere/{pid}/1")


def test_a_mig_layout_keeps_places_and_split_compute_instances():
    instances = "|   0  MIG 3g.20gb           9        2          4:4     |\n|   0  MIG 1g.5gb+me  20   13   0:1 |\n"
    compute = (
        "|   0      2       MIG 1c.3g.20gb       0         0          0:1     |\n"
        "|   0      2       MIG 2c.3g.20gb       1         1          1:2     |\n"
        "|   0     13       MIG 1g.5gb           0*        0          0:1     |\n"
    )
    assert gpu_settings.parse_layout(instances, compute) == [
        {"profile": "20", "start": 0, "compute": ["0"], "whole": True},
        {"profile": "9", "start": 4, "compute": ["0", "1"], "whole": False},
    ]


@pytest.mark.parametrize(
    ("cgroups", "unit"),
    [
        ("0::/system.slice/nvidia-dcgm.service\n", "nvidia-dcgm"),
        ("4:memory:/slurm/job_7\n1:name=systemd:/system.slice/slurmd.service\n", "slurmd"),
        ("0::/system.slice/slurmstepd.scope/job_7/step_0\n", None),
        ("0::/user.slice/user-1000.slice/user@1000.service/app.slice/nvidia-dcgm.service\n", None),
    ],
)
def test_a_process_belongs_to_a_system_service_or_to_none(cgroups, unit):
    assert holders.unit_of(cgroups) == unit


def test_dkms_conf_leaves_no_placeholder():
    template = "V=__VERSION_STRING X='__EXCLUDE_MODULES' I='__IGNORE_CC_MISMATCH' N='__NEW_ONE'\n__DKMS_MODULES"
    text = staging.dkms_conf(template, "440.64.00", ["nvidia", "nvidia-drm", "nvidia-uvm"], ["nvidia-drm"], True)
    assert text.startswith("V=440.64.00 X='nvidia-drm' I='1' N=''\n")
    assert [line for line in text.splitlines() if line.startswith("BUILT")][-1] == 'BUILT_MODULE_NAME[1]="nvidia-uvm"'


@pytest.mark.parametrize(
    ("kind", "restart", "job"),
    [("ReplicaSet", "Always", False), ("DaemonSet", "Always", False), ("Job", "Never", True), (None, "Always", True)],
)
def test_pods_that_would_lose_work_are_waited_for(kind, restart, job):
    pod = {"metadata": {"ownerReferences": [{"kind": kind}] if kind else []}, "spec": {"restartPolicy": restart}}
    assert is_job(pod) is job


@pytest.mark.parametrize(("named", "jobs"), [(["0b1c-22"], 0), (["ffff-22"], 1)])
def test_any_daemon_sets_pod_is_no_job(monkeypatch, named, jobs):
    monkeypatch.setattr(holders.processes, "all_holders", lambda _host: [{"pid": 7, "name": "monitor"}])
    monkeypatch.setattr(holders, "read_text", lambda _path: "0::/kubepods.slice/kubepods-pod0b1c_22.slice/cri-1.scope")
    assert len(holders._jobs(holders._holders(named), [])) == jobs
